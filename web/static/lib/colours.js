// No colour is shown without its name or its symbol.
import { h } from "./dom.js";
import { capitalise } from "./words.js";

const SYMBOLS = {
  white: "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18m0 4a5 5 0 1 1 0 10 5 5 0 0 1 0-10",
  yellow: "m12 2 3 7 7 .6-5.4 4.8L18.2 22 12 18l-6.2 4 1.6-7.6L2 9.6 9 9z",
  orange: "M12 3 22 20H2z",
  red: "M12 21 4 13C-1 7 7 0 12 7c5-7 13 0 8 6z",
  green: "M4 20C2 8 10 3 21 3c0 12-5 19-17 17",
  blue: "M4 4h16v16H4z",
  purple: "m12 1 10 11-10 11L2 12z",
  pink: "M9 3h6v6h6v6h-6v6H9v-6H3V9h6z",
};

export const isColour = (name) => Object.hasOwn(SYMBOLS, name);

export function symbol(colour) {
  const shape = h("path", { d: SYMBOLS[colour] });
  return h("svg.symbol", { viewBox: "0 0 24 24", "aria-hidden": true }, shape);
}

/** A square of the colour with its symbol. */
export function swatch(colour) {
  return h(
    "span.swatch",
    { "data-colour": colour, role: "img", "aria-label": colour },
    symbol(colour),
  );
}

/** The colour with its symbol and its name. Any other label gives a plain chip. */
export function chip(name, label = capitalise(name)) {
  if (!isColour(name)) return h("span.chip", label);
  return h("span.chip", { "data-colour": name }, symbol(name), label);
}

export function colourKey(colour, props = {}, label = capitalise(colour)) {
  const named = { type: "button", key: colour, "data-colour": colour, ...props };
  return h("button.colour-key", named, symbol(colour), h("span", label));
}
