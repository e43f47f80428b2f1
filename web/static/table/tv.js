// The page for a screen across the room. Everything fits, and nothing needs a tap.
import { byId, h, render } from "../lib/dom.js";
import { connect } from "./context.js";
import { photoFinish } from "./finish.js";
import { header } from "./header.js";
import { headline } from "./headline.js";
import { joinCode } from "./join.js";
import { scores } from "./scores.js";
import { setSounds, soundsOn } from "./sounds.js";
import { welcome } from "./welcome.js";

const LANES = 4;

function game(ctx) {
  const board = ctx.game.board?.(ctx);
  return [
    h(".stage.stack", headline(ctx), h(".board.stack", { key: ctx.state.id }, board ?? scores(ctx))),
    h(".side.stack", board && scores(ctx), photoFinish(ctx, LANES), h(".invite.panel", joinCode(ctx))),
  ];
}

function draw(ctx) {
  const onclick = () => {
    setSounds(!soundsOn());
    ctx.refresh();
  };
  const sounds = h("button.quiet", { onclick }, soundsOn() ? "Turn sounds off" : "Turn sounds on");
  render(byId("top"), header(ctx, sounds));
  render(byId("main"), ctx.state.game ? game(ctx) : welcome(ctx));
}

connect(draw, { tv: true });
