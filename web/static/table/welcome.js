// Before the first game.
import { h } from "../lib/dom.js";
import { joinCode } from "./join.js";

export function welcome(ctx) {
  const text = ctx.host
    ? "Pick a game and say who is playing. Everyone else can scan the code to follow and to buzz."
    : "The game will appear here as soon as the host starts it.";
  return [
    h(
      "section.headline.won",
      h("h2", h("span.eyebrow", "Welcome"), " ", h("span.title", "The table is ready")),
      h("p.why", text),
    ),
    h("section.invite.panel", joinCode(ctx)),
  ];
}
