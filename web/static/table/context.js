// The one live object that every part of the page draws from: the state, who is looking, and
// the game's own page module.
import { ApiError, get } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { maybe } from "../lib/maybe.js";
import { onDemand, reloadWhenReachable } from "../lib/on-demand.js";
import { follow } from "../lib/stream.js";
import { refreshSheets } from "../lib/ui.js";
import { commands } from "./commands.js";
import { tell } from "./tell.js";

const GENERIC_GAME = {
  unit: "point",
  deadLabel: "False start",
  buzzes: false,
  scoreboard: true,
  camera: true,
};
const RETRY_MS = 1000;
const offerSignIn = onDemand(() => import("../lib/signed-out.js"), "offerSignIn");

async function loadGame(name) {
  const files = byId("main").dataset.gameFiles.split(" ");
  const href = `/static/games/${name}.css`;
  if (files.includes(`${name}.css`) && !document.querySelector(`link[href="${href}"]`)) {
    document.head.append(h("link", { rel: "stylesheet", href }));
  }
  if (!files.includes(`${name}.js`)) return null;
  const module = await import(`../games/${name}.js`).catch(reloadWhenReachable);
  return { ...GENERIC_GAME, ...module };
}

/** Follow the table, calling `draw(ctx)` whenever there is something new to show. */
export function connect(draw, { tv = false } = {}) {
  const ctx = {
    state: null,
    game: GENERIC_GAME,
    generic: true,
    host: false,
    seat: null,
    stale: false,
    local: {},
    get view() {
      return ctx.state.view;
    },
    get role() {
      return tv ? "tv" : ctx.host ? "host" : ctx.seat ? "player" : "spectator";
    },
    name: (seat) => ctx.state.players[seat - 1],
    refresh() {
      if (!ctx.state) return;
      document.body.dataset.game = ctx.state.game || "";
      draw(ctx);
      refreshSheets();
    },
    /** Call after this browser signs in or out, or takes or leaves a seat. */
    rejoin: () => stream.reconnect(),
  };

  let queue = Promise.resolve();
  let me = { host: false, seat: null };

  async function prepare(state, first) {
    const before = ctx.state;
    const seatsChanged = maybe(before).id !== state.id || String(before.phones) !== String(state.phones);
    if (!tv && (first || seatsChanged)) me = await get("/api/me");
    if (maybe(before).game !== state.game) {
      const game = await loadGame(state.game);
      Object.assign(ctx, { game: game || { ...GENERIC_GAME, buzzes: true }, generic: !game });
    }
    if (maybe(before).id !== state.id) ctx.local = {};
  }

  async function accept(state, first) {
    // A command's answer can overtake the stream.
    if (!first && state.rev < maybe(ctx.state).rev) return;
    await prepare(state, first || !ctx.state);
    const before = ctx.state;
    ctx.state = state;
    if (ctx.host && !me.host) offerSignIn({ insist: true }).then((back) => back && ctx.rejoin());
    ctx.host = me.host;
    ctx.seat = me.seat <= state.players.length ? me.seat : null;
    ctx.refresh();
    if (before) tell(ctx, before);
  }

  function recover(error) {
    if (error instanceof ApiError) setTimeout(ctx.rejoin, RETRY_MS);
    else reportError(error);
  }

  function receive(state, first = false) {
    queue = queue.then(() => accept(state, first)).catch(recover);
    return queue;
  }

  const stream = follow(receive, (stale) => {
    ctx.stale = stale;
    ctx.refresh();
  });
  /** Show the state that came as a command's answer, unless the stream has brought it already. */
  ctx.receive = (state) => {
    // It is compared in its turn, since a later state with the same rev may be waiting ahead of it.
    queue = queue.then(() => state.rev > ctx.state.rev && accept(state, false)).catch(recover);
    return queue;
  };
  return Object.assign(ctx, commands(ctx, ctx.receive));
}
