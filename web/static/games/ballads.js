// Battle of the Ballads: who has the floor, the square of tiles, and each side's progress.
import { layoutNote } from "../lib/coaching.js";
import { h } from "../lib/dom.js";
import { onDemand } from "../lib/on-demand.js";
import { capitalise, list } from "../lib/words.js";
import { beginClaim, claimControls, pickCards } from "./ballads/claiming.js";
import { advice } from "./ballads/coach.js";
import { fixTiles, recolour } from "./ballads/fixing.js";
import { card, nameOf } from "./ballads/pieces.js";
import { square } from "./ballads/square.js";
import { teams } from "./ballads/teams.js";
import { tileControls } from "./ballads/turning.js";

const LAYOUT = "Looking for the tiles. Lay them face down, five by five, with the middle empty.";

export { buzzerHint } from "./ballads/coach.js";
export const unit = "tile";
export const buzzes = true;
export const scoreboard = false;
export const secretPictures = true;
export const deadLabel = "False claim";
export const headline = advice;
export const guide = onDemand(() => import("./ballads/guide.js"), "guide");

export function status({ state, view }) {
  const score = ({ name, seats }) => `${name.split(" ").at(-1)} ${state.scores[seats[0] - 1]}`;
  const race = view.teams[0].name ? view.teams.map(score).join(", ") : "first to four tiles";
  return `${capitalise(view.level)} · ${race}`;
}

/** Beside a seated player's name. */
export function standing({ state, view }, seat) {
  const { needs } = view.teams.find((team) => team.seats.includes(seat));
  return `${state.scores[seat - 1]} of ${needs} tiles`;
}

/** A claim's three cards. A tile's answers are the shell's own colour keys. */
export const face = (shows) =>
  shows.length > 1 && h("span.bd-hand", { "aria-hidden": true }, shows.map(card));

export const nameCards = (shows) => list(shows.map(nameOf));

export function board(ctx) {
  const table = h(".bd-board", { key: "table" }, square(ctx), teams(ctx));
  return [layoutNote(ctx, LAYOUT), table];
}

export const controls = (ctx) => (ctx.view.reward ? tileControls(ctx) : claimControls(ctx));

export function question(ctx, { detail }) {
  const { claim_of: seat, trouble, at, colour } = detail;
  const button = (label, onclick) => h("button", { key: label, onclick }, label);
  if (seat) return button("Other cards…", () => pickCards(ctx, seat));
  if (trouble === "fifth") return button("Correct another tile", () => fixTiles(ctx));
  if (trouble !== "changed" && trouble !== "differs") return null;
  return [
    button(`It is ${colour}: correct the record`, () => recolour(ctx, at, colour)),
    button("Two tiles were swapped…", () => fixTiles(ctx)),
  ];
}

export function tools({ state, view }) {
  return state.paused || view.reward ? [] : [{ label: "Tap in a claim", icon: "cards", run: beginClaim }];
}

export const repairs = () => [{ label: "Correct a tile", icon: "sliders", run: fixTiles }];
