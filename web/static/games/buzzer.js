// Buzzer rounds: who has the floor, and the host's verdict under one thumb.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { lastRound } from "../lib/maybe.js";
import { onDemand } from "../lib/on-demand.js";
import { points } from "../lib/sums.js";
import { list, ordinal, plural } from "../lib/words.js";
import { ranking } from "../table/ranking.js";
import { seatTags } from "../table/scores.js";
import { changeScore, worthChoice, worthOf, writtenRound } from "./buzzer/points.js";

export const guide = onDemand(() => import("./buzzer/guide.js"), "guide");
export const buzzes = true;
export const pictureStays = true;
export const camera = false;
export const scoreboard = false;
export const hint = "Wait for the host to open the round. A press before then is a false start.";

const NEXT_NAMED = 3;
const TICKING_S = 3;

const roundOf = (state) => lastRound(state) + 1;

export const status = ({ state, view }) =>
  `Round ${roundOf(state)}${view.to === null ? "" : ` · first to ${points(view.to)}`}`;

export const switches = ({ state }) =>
  state.options.teams ? { joining: "Teams join and name themselves" } : {};

export const tools = () => [{ label: "Written round", icon: "cards", run: writtenRound }];

export function board(ctx) {
  const onPick = ctx.host && !ctx.state.over ? (seat) => changeScore(ctx, seat) : null;
  return ranking(ctx, { note: (seat) => seatTags(ctx, seat), onPick });
}

export function sound({ view, paused }, before) {
  const left = view.seconds_left;
  if (paused || left === null || !(left < before.view.seconds_left)) return null;
  return left === 0 ? "timeUp" : left <= TICKING_S ? "tick" : null;
}

function countdown({ state, view }) {
  const left = view.seconds_left;
  if (left === null || state.paused) return null;
  const props = { role: "timer", "aria-label": "Seconds left", class: left === 0 && "out" };
  return h("span.countdown", props, left);
}

export function headline(ctx) {
  const { state, view } = ctx;
  if (!view.open) return null;
  const [floor, ...waiting] = view.queue.map(ctx.name);
  const wrong = view.buzzed.filter((seat) => !view.queue.includes(seat));
  const cost = view.penalty ? `, and loses ${plural(view.penalty, "point")}` : "";
  const more = waiting.length - NEXT_NAMED;
  const next = more > 0 ? [...waiting.slice(0, NEXT_NAMED), `${more} more`] : waiting;
  const text = [
    wrong.length && `${ctx.name(wrong.at(-1))} is wrong${cost}.`,
    waiting.length && `Next: ${list(next)}.`,
  ];
  const shown = { text: text.filter(Boolean).join(" "), tellsNews: true };
  const worth = view.worth === 1 ? "" : ` · ${plural(view.worth, "point")}`;
  if (floor) {
    const eyebrow = view.seconds_left === 0 && !state.paused ? "Time is up" : "Your answer, please";
    return {
      ...shown,
      tone: "floor",
      eyebrow: eyebrow + worth,
      title: floor,
      corner: countdown(ctx),
    };
  }
  const title = wrong.length === state.players.length ? "Nobody is left" : "Buzz now!";
  return { ...shown, tone: "go", eyebrow: `Round ${roundOf(state)} is open${worth}`, title };
}

export function seatNote({ view }, seat) {
  const place = view.queue.indexOf(seat);
  if (place === 0) return h("span.tag.good", "Answering");
  if (place > 0) return h("span.tag", `${ordinal(place + 1)} in line`);
  return view.buzzed.includes(seat) && h("span.tag.bad", "Wrong");
}

export function buzzerHint({ view, seat }) {
  if (!view.open) return "Wait for the round to open";
  if (view.queue[0] === seat) return "Your answer, please!";
  if (view.queue.includes(seat)) return null;
  return view.buzzed.includes(seat) ? "Wait for the next round" : "The round is open";
}

export function controls(ctx) {
  if (!ctx.host) return null;
  const { state, view } = ctx;
  // Others may buzz while the host's thumb comes down. The verdict holds if the floor is the same.
  const still = (now) =>
    now.id === state.id && roundOf(now) === roundOf(state) && now.view.queue[0] === view.queue[0];
  const button = (move, style, name, label, disabled, fields) => {
    const onclick = () => ctx.move({ move, ...fields }, { still });
    return h(
      "button.big",
      { key: move, class: style, onclick, disabled },
      name && icon(name),
      label,
    );
  };
  if (!view.open) {
    const fields = worthOf(ctx) === 1 ? {} : { worth: worthOf(ctx) };
    return [worthChoice(ctx), button("open", "primary", "play", "Open the round", false, fields)];
  }
  const nobody = view.queue.length === 0;
  return h(
    ".verdicts",
    button("wrong", "danger", "cross", "Wrong", nobody),
    button("pass", "", null, "Pass"),
    button("right", "good", "check", "Right", nobody),
  );
}
