// The host's camera page.
import { get, post } from "../lib/api.js";
import { byId, h, render } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { follow } from "../lib/stream.js";
import { attempt } from "../lib/ui.js";
import { plural } from "../lib/words.js";
import { BACK, face } from "./face.js";
import { placeEditor } from "./places.js";
import { sourcePicker } from "./source.js";
import { watchCamera } from "./viewer.js";

let status = null;
let decks = [];

const camera = watchCamera((latest) => {
  status = latest;
  draw();
});
const places = placeEditor(draw, () => status?.bumped && acceptPosition());
const sourcePanel = sourcePicker(draw, camera.refresh);

function acceptPosition() {
  attempt(post("/api/camera/steady", {})).then(camera.refresh);
}

function spot({ region }) {
  if (!region) return null;
  const [left, top, right, bottom] = region;
  return h(".spot", { style: { "--left": left, "--top": top, "--right": right, "--bottom": bottom } });
}

function verdict() {
  const { cards, advice, trouble } = status;
  if (trouble) return null;
  const unsure = cards.filter((card) => !card.sure).length;
  if (!cards.length) return h("p.notice", icon("cards"), "No cards in view. Lay a few out to try it.");
  if (unsure) return h("p.notice.warn", icon("warning"), `${plural(cards.length, "card")} in view, ${unsure} unsure.`);
  const praise = advice.length ? "" : " The picture is good.";
  return h("p.notice.good", icon("check"), `${plural(cards.length, "card")} read.${praise}`);
}

function notices() {
  return [
    status.bumped &&
      h(
        ".notice.bad",
        icon("warning"),
        h("span.grow", "The camera has moved. Are the places still right?"),
        h("button", { onclick: acceptPosition }, "They are"),
      ),
    verdict(),
    [...new Set(status.advice.map(({ text }) => text))].map((text) =>
      h("p.notice.warn", { key: text }, icon("warning"), text),
    ),
  ];
}

function readingPanel() {
  const preview = (game) => attempt(post("/api/camera/preview", { game })).then(camera.refresh);
  const option = ({ game, title }) =>
    h("button", { key: game, "aria-pressed": game === status.game, onclick: () => preview(game) }, title);
  const faceUp = status.cards.filter(({ shows }) => shows[0] !== BACK).sort((a, b) => a.centre[0] - b.centre[0]);
  const reading = ({ shows, sure }) => h("li", face(shows), !sure && h("span.tag.warn", "Unsure"));
  return [
    h("h2", "Reading"),
    faceUp.length > 0 && h("ul.readings.row", { "aria-label": "The cards, from left to right" }, faceUp.map(reading)),
    !status.playing && h(".row.fill", { role: "group", "aria-label": "Read the cards of" }, decks.map(option)),
    h("p.muted", "If your cards are misread or unsure in good light, a minute of teaching mends it."),
    h("a.button", { href: "/teach" }, icon("cards"), "Teach a deck"),
  ];
}

function draw() {
  if (!status) return;
  render(byId("overlay"), status.advice.map(spot), places.overlay());
  render(byId("advice"), notices());
  render(byId("places"), places.panel());
  render(byId("source"), sourcePanel(status));
  render(byId("reading"), readingPanel());
}

follow((state) => {
  places.set(state.places);
  draw();
});
decks = (await attempt(get("/api/decks"))) ?? [];
draw();
