// Rookie: whose turn it is and what they may do, the nine piles, and everyone's discard piles.
import { layoutNote } from "../lib/coaching.js";
import { h } from "../lib/dom.js";
import { onDemand } from "../lib/on-demand.js";
import { plural } from "../lib/words.js";
import { card } from "./rookie/cards.js";
import { advice } from "./rookie/coach.js";
import { askWhoseTurn, notTheirTurn } from "./rookie/missed.js";
import { owedControls } from "./rookie/owed.js";
import { mayTurn, piles, turnControls } from "./rookie/piles.js";
import { seats, spotlight } from "./rookie/seats.js";

const LAYOUT = "Looking for the nine piles. Deal them face down in a square, with gaps between.";
const CONFETTI = 28;
const CONFETTI_COLOURS = ["red", "yellow", "green", "blue", "pink"];

export { seatNote } from "./rookie/seats.js";
export const unit = "point";
export const secretPictures = true;
export const secretCards = true;
// A phone lists the scores with the discard piles. A TV has them down its side.
export const scoreboard = document.body.classList.contains("tv");
export const headline = advice;
export const guide = onDemand(() => import("./rookie/guide.js"), "guide");
export const face = ([kind]) => card(kind);

export function status({ view }) {
  const mode = { standard: "", team: "Teams · ", kids: "Kids · " }[view.mode];
  return `${mode}${plural(view.left / 2, "pair")} to find`;
}

function confetti({ view, state }) {
  if (!view.event || view.event.kind !== "rookie") return null;
  const piece = (_, at) =>
    h("i", {
      "data-colour": CONFETTI_COLOURS[at % CONFETTI_COLOURS.length],
      style: { "--across": (at + 0.5) / CONFETTI, "--late": ((at * 11) % CONFETTI) / CONFETTI },
    });
  const props = { key: `confetti ${state.moves}`, "aria-hidden": true };
  return h(".rk-confetti", props, Array.from({ length: CONFETTI }, piece));
}

export function board(ctx) {
  const tv = ctx.role === "tv";
  if (ctx.state.over) return tv ? null : seats(ctx);
  const table = h(".rk-board", { key: "table" }, piles(ctx), tv ? spotlight(ctx) : seats(ctx));
  return [layoutNote(ctx, LAYOUT), table, confetti(ctx)];
}

const mayAct = (ctx) => ctx.host || ctx.seat === ctx.view.actor;

export function controls(ctx) {
  if (!ctx.view.owed) return mayTurn(ctx) && (turnControls(ctx) || notTheirTurn(ctx));
  const asked = ctx.state.questions.some(({ detail }) => detail.owed || detail.whose);
  return mayAct(ctx) && !asked && owedControls(ctx);
}

export function question(ctx, { detail }) {
  if (detail.owed && ctx.view.owed) {
    const waiting = `${plural(ctx.view.queued, "card")} turned since. The referee remembers.`;
    return [owedControls(ctx), h("p.small.muted", waiting)];
  }
  return detail.tap && h("p.small.muted", "Or tap the pile of a card that the camera missed.");
}

export function tools(ctx) {
  const { view, state } = ctx;
  const midTry = !view.open && view.piles.some((pile) => pile.shows);
  const skip = { label: "Skip this turn", icon: "next", run: () => ctx.move({ move: "skip" }) };
  const whose = { label: "Whose turn is it?", icon: "person", run: askWhoseTurn };
  return state.over ? [] : [...(view.owed || midTry ? [] : [skip]), whose];
}
