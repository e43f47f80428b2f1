// Keep score: a grid of rounds by players, the standings and a chart.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { onDemand } from "../lib/on-demand.js";
import { seatsOf } from "../lib/people.js";
import { points } from "../lib/sums.js";
import { list, plural } from "../lib/words.js";
import { endGame } from "../table/ending.js";
import { byRank, ranking } from "../table/ranking.js";
import { nextCell, rowName } from "./scores/cells.js";
import { chart, chartKey, legend } from "./scores/chart.js";
import { enter, unsaved } from "./scores/entering.js";
import { grid } from "./scores/grid.js";

export const guide = onDemand(() => import("./scores/guide.js"), "guide");
export const camera = false;
export const scoreboard = false;

const TV_COLUMNS = 6;
const LEADERS_NAMED = 3;

export const switches = () => ({ "own-cells": "Players may fill in their own scores" });

export function status({ view }) {
  const target = view.to === null ? "" : ` · to ${points(view.to)}`;
  return `${view.lowest_wins ? "Lowest" : "Highest"} total wins${target}`;
}

function lead({ state, name }) {
  const score = (seat) => state.scores[seat - 1];
  const [first, second] = byRank(state);
  if (!second) return { eyebrow: name(first), title: plural(score(first), "point") };
  const leaders = seatsOf(state).filter((seat) => state.ranks[seat - 1] === 1);
  if (leaders.length > 1) {
    const title = leaders.length > LEADERS_NAMED ? "A tie" : list(leaders.map(name));
    return { eyebrow: `Level on ${points(score(first))}`, title };
  }
  const gap = Math.abs(score(first) - score(second));
  return { eyebrow: `Leading by ${points(gap)}`, title: name(first) };
}

export function headline(ctx) {
  const { view } = ctx;
  if (view.cells.every((row) => row.every((cell) => cell === null))) {
    return { tone: "calm", eyebrow: "New game", title: "Ready to play" };
  }
  const who =
    view.reached.length > 1
      ? `${view.reached.length} players have`
      : `${ctx.name(view.reached[0])} has`;
  const text = view.reached.length > 0 && `${who} reached ${points(view.to)}.`;
  return { tone: "won", ...lead(ctx), text };
}

const standings = (ctx) => ranking(ctx, { note: (seat) => chartKey(ctx, seat) });
const gridFitsTv = ({ state }) => state.players.length <= TV_COLUMNS;

export function board(ctx) {
  if (ctx.role === "tv") return gridFitsTv(ctx) ? [grid(ctx), chart(ctx)] : ranking(ctx);
  return [unsaved(ctx), grid(ctx), chart(ctx), ctx.state.players.length > 1 && standings(ctx)];
}

export const aside = (ctx) => (gridFitsTv(ctx) ? standings(ctx) : [chart(ctx), legend(ctx)]);

export function controls(ctx) {
  const next = nextCell(ctx);
  const big = (key, name, label, onclick, primary) =>
    h("button.big", { key, class: primary && "primary", onclick }, icon(name), label);
  const finishing = ctx.host && (ctx.view.reached.length > 0 || (next && next.afterNamedRows));
  const label = next && h("span.name", `Score ${rowName(ctx, next.round)}`);
  return [
    finishing && big("end", "flag", "Finish the game", () => endGame(ctx), true),
    next && big("score", "plus", label, () => enter(ctx, next), !finishing),
  ];
}
