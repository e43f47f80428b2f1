// Help that a game puts round its board.
import { h } from "./dom.js";
import { icon } from "./icons.js";

/** The rules in brief. It stays open, or shut, until `key` changes. */
export function howToPlay(key, steps, ...more) {
  const list = h("ol", steps.map((step) => h("li", step)));
  const props = { key: `rules ${key}`, keep: true };
  return h("details.panel.how-to-play", props, h("summary", "How to play"), list, more);
}

/** How to lay out the table, for as long as the view's `camera` is "searching". */
export function layoutNote({ state, view }, text) {
  if (view.camera !== "searching" || state.over) return null;
  return h("p.notice.warn", { key: "searching" }, icon("camera"), h("span", text));
}
