// How to play, under the same headings in every game.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { sheet } from "../lib/ui.js";

const PARTS = [
  ["deal", "The deal"],
  ["play", "Playing"],
  ["right", "What counts as right"],
  ["wrong", "Penalties"],
  ["win", "How to win"],
];

export async function openGuide(ctx) {
  const { id } = ctx.state;
  const guide = await ctx.game.guide(ctx);
  if (!guide) return undefined;
  const paragraph = (part) => (typeof part === "string" ? h("p", part) : part);
  const section = ([key, title]) =>
    guide[key] &&
    h("section.guide.stack.tight", { key }, h("h3", title), [guide[key]].flat().map(paragraph));
  return sheet("How to play", ({ close }) => (ctx.state.id === id ? PARTS.map(section) : close()));
}

export function guideButton(ctx) {
  const props = { key: "guide", "aria-label": "How to play", onclick: () => openGuide(ctx) };
  return ctx.game.guide && ctx.state.game && h("button.quiet.round", props, icon("help"));
}
