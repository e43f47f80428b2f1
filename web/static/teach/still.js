// What lies over a frozen picture: somewhere to tap, the cards found, and the cards taught.
import { at, nudged, pointOf } from "../camera/viewer.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";

const SAME_CARD = 0.04;

export const newStill = (answer) => ({ ...answer, cursor: [0.5, 0.5], taught: new Map() });

export function stillOverlay(still, onPoint, draw) {
  const taught = [...still.taught.values()];
  const isTaught = ([x, y]) => taught.some(([tx, ty]) => Math.hypot(x - tx, y - ty) < SAME_CARD);

  function onkeydown(event) {
    still.cursor = nudged(still.cursor, event) ?? still.cursor;
    draw();
  }

  // A click with no pointer behind it comes from the keyboard, which aims with the cursor.
  const onclick = (event) => onPoint(event.detail ? pointOf(event) : still.cursor);
  const label = "Teach the card at the cursor. The arrow keys move it.";
  return [
    h("button.target", { "aria-label": label, onclick, onkeydown }, h("span.marker.cursor", { style: at(still.cursor) })),
    still.cards.map(
      ({ centre }, index) =>
        !isTaught(centre) &&
        h("button.marker.found", {
          key: index,
          "aria-label": `Teach card ${index + 1}`,
          style: at(centre),
          onclick: () => onPoint(centre),
        }),
    ),
    taught.map((point) => h("span.marker.done", { style: at(point) }, icon("check"))),
  ];
}
