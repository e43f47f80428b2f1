// Each side's tiles so far, and its players: their chips, who deals and who sits out.
import { swatch, symbol } from "../../lib/colours.js";
import { h } from "../../lib/dom.js";
import { seatTags } from "../../table/scores.js";
import { tile } from "./pieces.js";

const PIPS = [0, 1, 2, 3];

function member(ctx, seat) {
  const { view, state } = ctx;
  return h(
    "li.bd-member",
    { key: seat },
    h("span.player", swatch(view.chips[seat - 1]), h("bdi.name", ctx.name(seat))),
    !state.over && seat === view.dealer && h("span.tag", "Deals"),
    !state.over && seat === view.sits_out && h("span.tag.warn", "Sits out"),
    seatTags(ctx, seat, { headStart: ctx.role !== "tv" }),
  );
}

function progress({ colour, up }) {
  const pip = (at) => (at < up ? tile(colour) : h("span.bd-pip", { key: at }, symbol(colour)));
  const props = { key: colour, role: "img", "aria-label": `${up} of ${PIPS.length} ${colour}` };
  return h(".bd-pips", props, PIPS.map(pip));
}

function team(ctx, { name, seats, tiles, needs }) {
  const score = h("p.bd-score", h("strong", ctx.state.scores[seats[0] - 1]), ` of ${needs}`);
  return h(
    ".bd-team",
    { key: seats[0], class: !name && "alone" },
    name && h("h3", name),
    h(
      "ul",
      seats.map((seat) => member(ctx, seat)),
    ),
    h(".bd-progress", tiles.map(progress)),
    score,
  );
}

export function teams(ctx) {
  return h(
    "section.bd-teams.panel",
    h("h2.visually-hidden", "Tiles face up"),
    ctx.view.teams.map((one) => team(ctx, one)),
  );
}
