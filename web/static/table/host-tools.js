// What the host's menu offers for every game.
import { h } from "../lib/dom.js";
import { onDemand } from "../lib/on-demand.js";
import { player, seatsOf } from "../lib/people.js";
import { sheet, toast } from "../lib/ui.js";
import { duration } from "../lib/words.js";
import { endGame } from "./ending.js";
import { openPlayers, startGame } from "./sheets.js";

const HEAD_STARTS_MS = [0, 100, 250, 500, 750, 1000, 1500, 2000];
const askResult = onDemand(() => import("../history/result.js"), "recordResult");

function seatRows(ctx, seats, control) {
  const row = (seat) => h("li.seat-row", { key: seat }, player(ctx.state, seat), control(seat));
  return h("ul.list", seats.map(row));
}

function headStarts(ctx) {
  const control = (seat) => {
    const now = ctx.state.head_starts[seat - 1] ?? 0;
    const choices = [...new Set([...HEAD_STARTS_MS, now])].sort((a, b) => a - b);
    const onchange = (event) =>
      ctx.act(
        { action: "head-start", seat, ms: Number(event.currentTarget.value) },
        { rev: false },
      );
    return h(
      "select",
      { "aria-label": `Head start for ${ctx.name(seat)}`, value: now, onchange },
      choices.map((ms) => h("option", { key: ms, value: ms }, ms ? duration(ms) : "None")),
    );
  };
  return sheet("Head starts", () => [
    h("p.muted", "A press counts as this much earlier than it was made. Everyone can see it."),
    seatRows(ctx, seatsOf(ctx.state), control),
  ]);
}

/** A game with no page module of its own can still be played, a move at a time. */
function typeMove(ctx) {
  return sheet("Enter a move", ({ close }) => {
    async function onsubmit(event) {
      event.preventDefault();
      let move;
      try {
        move = JSON.parse(new FormData(event.currentTarget).get("move"));
      } catch {
        return toast('A move is JSON, such as {"move": "pass"}.', "bad");
      }
      return (await ctx.move(move)) && close();
    }
    const field = h("input", { name: "move", value: '{"move": ""}', autocapitalize: "off" });
    const label = h("label.field", "The move, as in a record", field);
    return h("form.stack", { onsubmit }, label, h("button.primary", "Record it"));
  });
}

async function recordResult(ctx) {
  if (!(await askResult())) return;
  toast("The result is in the history.", "good");
  ctx.local.evening = null;
  ctx.refresh();
}

export function hostTools(ctx) {
  const playing = ctx.state.game && !ctx.state.over;
  const duringPlay = () => [
    ...(ctx.game.tools?.(ctx) ?? []),
    ctx.generic && { label: "Enter a move", icon: "plus", run: typeMove },
    ctx.game.buzzes && { label: "Head starts", icon: "clock", run: headStarts },
    { label: "End the game", icon: "flag", run: endGame },
  ];
  const who = ctx.state.options.teams ? "Teams" : "Players";
  return [
    ctx.state.game && { label: who, icon: "person", run: openPlayers },
    ...(playing ? duringPlay() : []),
    ...(ctx.game.repairs?.(ctx) ?? []),
    { label: "New game", icon: "play", run: startGame },
    { label: "Record a result", icon: "trophy", run: recordResult },
  ];
}
