// Battle of the Ballads: who has the floor, the square of tiles, and each side's progress.
import { h } from "../lib/dom.js";
import { note } from "../lib/draft.js";
import { icon } from "../lib/icons.js";
import { capitalise } from "../lib/words.js";
import { claimControls, pickCards } from "./ballads/claiming.js";
import { advice, rules } from "./ballads/coach.js";
import { card, tile } from "./ballads/pieces.js";
import { square } from "./ballads/square.js";
import { teams } from "./ballads/teams.js";
import { recolour, startFixing, tileControls } from "./ballads/turning.js";

export { buzzerHint } from "./ballads/coach.js";
export const unit = "tile";
export const buzzes = true;
export const scoreboard = false;
export const secretPictures = true;
export const deadLabel = "False claim";
export const headline = advice;

export function status({ state, view }) {
  const round = state.rounds.at(-1)?.number ?? 0;
  return `${capitalise(view.level)} · round ${view.reward || state.over ? round : round + 1}`;
}

export function face(shows) {
  const [kind, colour] = shows[0].split("-");
  return kind === "tile" ? tile(colour) : h("span.bd-hand", { "aria-hidden": true }, shows.map(card));
}

function cameraNote({ view, state }) {
  if (view.camera !== "searching" || state.over) return null;
  const text = "Looking for the tiles. Lay them face down, five by five, with the middle empty.";
  return h("p.notice.warn", { key: "searching" }, icon("camera"), h("span", text));
}

export function board(ctx) {
  const table = h(".bd-board", { key: "table" }, square(ctx), teams(ctx));
  return [cameraNote(ctx), table, ctx.role !== "tv" && rules(ctx)];
}

export const controls = (ctx) => tileControls(ctx) || (!ctx.view.reward && claimControls(ctx));

export function question(ctx, { detail }) {
  const { claim_of: seat, trouble, at, colour } = detail;
  const button = (label, onclick) => h("button", { key: label, onclick }, label);
  if (seat) return button("Other cards…", () => pickCards(ctx, seat));
  if (trouble === "fifth") return button("Correct another tile", () => startFixing(ctx));
  if (trouble !== "changed" && trouble !== "differs") return null;
  return button(`It is ${colour}: correct the record`, () => recolour(ctx, at, colour));
}

export function tools(ctx) {
  const claim = { label: "Tap in a claim", icon: "cards", run: () => note(ctx, { claiming: true }) };
  const fix = { label: "Correct a tile", icon: "sliders", run: () => startFixing(ctx) };
  return ctx.state.over ? [] : [...(ctx.view.reward ? [] : [claim]), fix];
}
