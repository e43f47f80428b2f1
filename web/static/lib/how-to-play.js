// A game's rules in brief, folded away under its board.
import { h } from "./dom.js";

/** It stays open, or shut, until `key` changes. */
export function howToPlay(key, steps, ...more) {
  const list = h("ol", steps.map((step) => h("li", step)));
  const props = { key: `rules ${key}`, keep: true };
  return h("details.panel.how-to-play", props, h("summary", "How to play"), list, more);
}
