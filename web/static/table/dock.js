// Everything that is tapped in play, under the thumb. The buzzer is last, so it never moves.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { sentence } from "../lib/people.js";
import { questions } from "./questions.js";
import { ownSeat, pickSeat, seatingLabel } from "./seat.js";
import { seatingControls } from "./seating.js";
import { openMenu, signIn, startGame } from "./sheets.js";
import { standIns } from "./stand-ins.js";

function big(label, name, onclick, primary = true) {
  return h("button.big", { key: label, class: primary && "primary", onclick }, icon(name), label);
}

function toolbar(ctx) {
  const { paused, over, undo } = ctx.state;
  const tool = (label, name, onclick) =>
    h("button", { key: name === "play" ? "pause" : name, onclick }, icon(name), label);
  const pause = () => ctx.act({ action: paused ? "resume" : "pause" }, { rev: false });
  return h(
    ".toolbar",
    h(
      "button.undo",
      { key: "undo", onclick: ctx.undo, disabled: !undo },
      icon("undo"),
      h("span", "Undo", undo && [" ", h("small", sentence(ctx.state, undo.label))]),
    ),
    !over && tool(paused ? "Resume" : "Pause", paused ? "play" : "pause", pause),
    tool("More", "menu", () => openMenu(ctx)),
  );
}

function afterTheGame(ctx) {
  return h(
    ".row.fill.after",
    big("Rematch", "undo", ctx.rematch),
    big("New game", "play", () => startGame(ctx), false),
  );
}

export function dock(ctx) {
  const { state, host, seat } = ctx;
  if (!state.game) {
    return host
      ? big("Start a game", "play", () => startGame(ctx))
      : big("I’m the host", "key", () => signIn(ctx));
  }
  if (!host && !seat) {
    return !state.over && big(seatingLabel(state), "person", () => pickSeat(ctx));
  }
  const controls = () => (state.seating ? host && seatingControls(ctx) : ctx.game.controls?.(ctx));
  return [
    h(
      ".dock-scroll.stack.tight",
      questions(ctx),
      !state.over && !state.paused && h(".controls.stack.tight", controls()),
      !state.seating && standIns(ctx),
    ),
    host && [state.over && afterTheGame(ctx), toolbar(ctx)],
    seat && ownSeat(ctx),
  ];
}
