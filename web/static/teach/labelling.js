// Asking the host what one card shows.
import { BACK, CELLS, labelName } from "../camera/face.js";
import { colourKey, isColour, symbol } from "../lib/colours.js";
import { h } from "../lib/dom.js";
import { sheet } from "../lib/ui.js";

/** Resolves with one label or nine cells, or with nothing if the host closes it. */
export function askWhatItShows(deck, closeUp, guess) {
  const picture = () => h("img.close-up", { src: closeUp, alt: "The card that you tapped" });
  const ask = deck.kind === "grid" ? askCells : askLabel;
  return sheet("What does it show?", ask(deck.labels, picture, guess ?? []));
}

const backButton = (close) => h("button", { key: BACK, onclick: () => close([BACK]) }, "It is face down");

function askLabel(labels, picture) {
  return ({ close }) => {
    const key = (label) => {
      const onclick = () => close([label]);
      return isColour(label) ? colourKey(label, { onclick }) : h("button", { onclick }, labelName(label));
    };
    return [picture(), h(".grid.keys", labels.map(key)), backButton(close)];
  };
}

function askCells(labels, picture, guess) {
  const cells = Array.from({ length: CELLS }, (_, at) => (labels.includes(guess[at]) ? guess[at] : null));
  const hint = cells.every(Boolean)
    ? "Check each cell against the real card. To change one, tap it and then its colour."
    : "Tap each cell's colour in turn, row by row.";
  let current = 0;

  return ({ close, refresh }) => {
    const moveTo = (at) => {
      current = at;
      refresh();
    };
    const paint = (colour) => {
      cells[current] = colour;
      moveTo((current + 1) % CELLS);
    };
    const cell = (colour, at) =>
      h(
        "button.cell",
        {
          key: at,
          "data-colour": colour,
          "aria-label": `Cell ${at + 1}: ${colour ?? "not set"}`,
          "aria-current": at === current,
          onclick: () => moveTo(at),
        },
        colour ? symbol(colour) : "?",
      );
    return [
      h(".side-by-side", picture(), h(".cells", cells.map(cell))),
      h("p.small.muted", hint),
      h(".grid.keys", labels.map((colour) => colourKey(colour, { onclick: () => paint(colour) }))),
      h(
        ".row.fill",
        backButton(close),
        h("button.primary", { key: "add", disabled: !cells.every(Boolean), onclick: () => close(cells) }, "Add card"),
      ),
    ];
  };
}
