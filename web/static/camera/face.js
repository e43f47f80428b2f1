// A card's reading, small.
import { swatch } from "../lib/colours.js";
import { h } from "../lib/dom.js";
import { capitalise } from "../lib/words.js";

export const BACK = "back";
export const CELLS = 9;

export const labelName = (label) => capitalise(label.replaceAll("-", " "));

export function face(shows) {
  return shows.length === CELLS ? h(".face-cells", shows.map(swatch)) : h("span.face-label", labelName(shows[0]));
}
