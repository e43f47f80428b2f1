// The latest rounds, each of which opens its replay.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { sentence } from "../lib/people.js";
import { openReplay } from "./replay.js";

const AT_FIRST = 4;

export function rounds(ctx) {
  const all = [...ctx.state.rounds].reverse();
  if (!all.length) return null;
  const shown = ctx.local.allRounds ? all : all.slice(0, AT_FIRST);
  const row = ({ number, why }) =>
    h(
      "li",
      { key: number },
      h(
        "button.round-row",
        { onclick: () => openReplay(ctx, number) },
        h("span.number", h("span.visually-hidden", "Replay round "), number),
        h("span.grow", sentence(ctx.state, why)),
        icon("next"),
      ),
    );
  function toggle() {
    ctx.local.allRounds = !ctx.local.allRounds;
    ctx.refresh();
  }
  return h(
    "section.rounds.panel.stack.tight",
    h("h2.eyebrow", "Instant replay"),
    h("ul.list", shown.map(row)),
    all.length > AT_FIRST &&
      h(
        "button.quiet",
        { onclick: toggle },
        ctx.local.allRounds ? "Fewer rounds" : "Earlier rounds",
      ),
  );
}
