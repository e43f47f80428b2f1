// The latest rounds, each of which opens its replay.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { sentence } from "../lib/people.js";
import { attempt } from "../lib/ui.js";
import { openReplay } from "./sheets.js";

const AT_FIRST = 4;
const ROUNDS_A_PAGE = 50;

const pageOf = (number) => Math.ceil(number / ROUNDS_A_PAGE);

/** The state has only the latest rounds, so the history gives those before them. */
async function loadEarlier(ctx, downTo) {
  const { id, rev } = ctx.state;
  const earlier = (ctx.local.earlier = { rounds: [], ...ctx.local.earlier, rev, downTo });
  const pages = [];
  for (let page = pageOf(downTo); page <= pageOf(ctx.state.rounds[0].number); page++) {
    pages.push(get(`/api/games/${id}?page=${page}`));
  }
  const loaded = await attempt(Promise.all(pages));
  if (loaded) earlier.rounds = loaded.flatMap((game) => game.rounds);
  ctx.refresh();
}

export function rounds(ctx) {
  const { state, local } = ctx;
  if (!state.rounds.length) return null;
  const oldest = state.rounds[0].number;
  if (local.earlier && local.earlier.rev !== state.rev) loadEarlier(ctx, local.earlier.downTo);
  const earlier = local.earlier?.rounds.filter(({ number }) => number < oldest) ?? [];
  const all = [...earlier, ...state.rounds].reverse();
  const shown = local.allRounds ? all : all.slice(0, AT_FIRST);
  const before = all.at(-1).number - 1;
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
    Object.assign(local, { allRounds: !local.allRounds, earlier: null });
    ctx.refresh();
  }
  return h(
    "section.rounds.panel.stack.tight",
    h("h2.eyebrow", "Instant replay"),
    h("ul.list", shown.map(row)),
    local.allRounds &&
      before > 0 &&
      h("button.quiet", { key: "earlier", onclick: () => loadEarlier(ctx, before) }, "Earlier rounds"),
    all.length > AT_FIRST &&
      h(
        "button.quiet",
        { key: "toggle", onclick: toggle },
        ctx.local.allRounds ? "Fewer rounds" : "Earlier rounds",
      ),
  );
}
