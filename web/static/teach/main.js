// The host's teaching page: freeze a picture, tap each card, say what it shows, save.
import { BACK } from "../camera/face.js";
import { watchCamera } from "../camera/viewer.js";
import { get, post, request } from "../lib/api.js";
import { byId, h, render } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { follow } from "../lib/stream.js";
import { announce, attempt, confirm, toast } from "../lib/ui.js";
import { deckPanel } from "./deck.js";
import { draftPanel, missingWords } from "./draft.js";
import { askWhatItShows } from "./labelling.js";
import { newStill, stillOverlay } from "./still.js";

let decks = (await attempt(get("/api/decks"))) ?? [];
let status = null;
let table = {};
let game = null;
let draft = null;
let still = null;
let adding = false;
let busy = false;
let asked = 0;

const camera = watchCamera((latest) => {
  status = latest;
  if (!game) chooseGame(decks.find((each) => each.game === location.hash.slice(1))?.game ?? status.game);
  draw();
});

// Cards laid out for teaching must not be taken for moves, and in a memory game a frozen
// picture would be the host's crib. So a game is paused for as long as one is shown.
const inPlay = () => table.game && !table.over && !table.paused && !table.demo;

follow((state) => {
  table = state;
  if (still && inPlay()) thaw();
  else draw();
});

const deck = () => decks.find((each) => each.game === game);

/** One thing at a time, so that a double tap acts once. */
const alone = (work) => async (...values) => {
  if (busy) return;
  busy = true;
  try {
    await attempt(work(...values));
  } finally {
    busy = false;
    draw();
  }
};

async function loadDraft() {
  const turn = ++asked;
  const latest = await attempt(get(`/api/drafts/${game}?add=${adding}`));
  if (turn === asked && latest) draft = latest;
  draw();
}

function chooseGame(name) {
  [game, draft] = [name, null];
  if (!deck()) return;
  adding = false;
  history.replaceState(null, "", `#${game}`);
  thaw();
  loadDraft();
  if (!status.playing) attempt(post("/api/camera/preview", { game }));
}

const freeze = alone(async () => {
  still = newStill(await post("/api/stills", { game }));
  camera.hold(`/api/stills/${still.picture}`);
});

function thaw() {
  still = null;
  camera.hold(null);
  draw();
}

const teachCardAt = alone(async (point) => {
  const { picture, taught } = still;
  const where = `x=${point[0]}&y=${point[1]}`;
  const guess = await get(`/api/stills/${picture}/card?${where}`);
  const shows = await askWhatItShows(deck(), `/api/stills/${picture}?${where}`, guess.shows);
  if (!shows) return;
  const example = await post(`/api/drafts/${game}/examples`, { picture, point, shows });
  taught.set(example.id, point);
  draft.examples.push(example);
  announce("Card taught.");
  loadDraft();
});

async function remove(id) {
  if (await attempt(request("DELETE", `/api/drafts/${game}/examples/${id}`))) still?.taught.delete(id);
  await loadDraft();
}

function setAdding(value) {
  adding = value;
  loadDraft();
}

async function change(work, message) {
  const latest = await attempt(work);
  if (!latest) return false;
  decks = latest;
  toast(message, "good");
  await loadDraft();
  return true;
}

const save = alone(async () => {
  await loadDraft();
  const missing = draft.missing.filter((label) => label !== BACK);
  const doubts = [...draft.warnings, missing.length ? `It has not been taught ${missingWords(missing)}.` : ""];
  const text = doubts.join(" ").trim();
  if (text && !(await confirm("Save it as it is?", text, "Save anyway"))) return;
  const saved = post(`/api/drafts/${game}/save`, { add: adding });
  if (!(await change(saved, "Saved. The camera reads this deck now."))) return;
  thaw();
  scrollTo(0, 0);
});

function step() {
  if (still) return "Tap a card, and say what it shows.";
  if (status.trouble) return "Teaching needs a picture from the camera.";
  if (inPlay()) return "A game is on. Pause it first, so that your cards are not taken for moves.";
  const cards = deck().kind === "grid" ? "a few cards with every colour" : "one card of each kind";
  return `Lay out ${cards}, apart, and one face down. Then freeze the picture.`;
}

function shutter() {
  if (still) return h("button", { key: "shutter", onclick: thaw }, icon("camera"), "Take another picture");
  if (status.trouble) return h("a.button.primary", { href: "/camera" }, "Set up the camera");
  const act = (action) => () => attempt(post("/api/actions", { action }));
  if (inPlay()) return h("button.primary", { key: "pause", onclick: act("pause") }, icon("pause"), "Pause the game");
  return [
    h("button.primary", { key: "shutter", onclick: freeze }, icon("camera"), "Freeze the picture"),
    table.paused && h("button", { key: "resume", onclick: act("resume") }, icon("play"), "Resume the game"),
  ];
}

function draw() {
  if (!deck() || !draft || !status) return;
  const option = (each) =>
    h("button", { key: each.game, "aria-pressed": each.game === game, onclick: () => chooseGame(each.game) }, each.title);
  render(byId("games"), decks.map(option));
  render(byId("step"), step());
  render(byId("overlay"), still && stillOverlay(still, teachCardAt, draw));
  render(byId("shutter"), shutter());
  render(byId("draft"), draftPanel(deck(), draft, { adding, setAdding, remove, save }));
  render(byId("deck"), deckPanel(deck(), change));
}
