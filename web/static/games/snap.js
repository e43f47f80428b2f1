// Snap: the last call, and the cards that it was judged on. No other card is ever shown.
import { h } from "../lib/dom.js";
import { onDemand } from "../lib/on-demand.js";
import { points } from "../lib/sums.js";
import { face, nameCards } from "./snap/face.js";

export { face, nameCards };
export const buzzes = true;
export const pictureStays = true;
export const hint = "The buzzers are live. Press to call.";

const CALL_FOR = { host: "Press to call", pair: "Call a pair", jack: "Call a jack", five: "Call exactly five" };

export const guide = onDemand(() => import("./snap/guide.js"), "guide");
export const target = ({ view }) => view.to;
export const status = ({ state, view }) =>
  CALL_FOR[state.options.rule] + (view.to === null ? "" : ` · first to ${points(view.to)}`);

export const tools = () => [
  { label: "Enter a call", icon: "check", run: onDemand(() => import("./snap/by-hand.js"), "byHand") },
];

export function buzzerHint({ state, view }) {
  return view.calling ? null : CALL_FOR[state.options.rule];
}

export function headline({ state, view, name }) {
  if (view.calling) return { tone: "floor", eyebrow: "First to call", title: name(view.calling), pictured: false };
  if (!view.last) return null;
  const { why, hands } = state.rounds.at(-1);
  const { seat, right } = view.last;
  return { tone: right ? "won" : "calm", eyebrow: right ? "Right" : "Wrong call", title: name(seat), text: why, hands };
}

export function board({ view }) {
  if (view.calling || !view.last || !view.last.cards.length) return null;
  const card = (label, key) => h("li", { key }, face([label]), h("span.visually-hidden", nameCards([label])));
  return h(
    "section.snap-judged.panel.stack.tight",
    h("h2.eyebrow", "The cards at that call"),
    h("ul", { class: view.last.cards.length > 4 && "many" }, view.last.cards.map(card)),
  );
}
