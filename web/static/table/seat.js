// Taking a seat, and the buzzer that a seated phone becomes.
import { buzz, joinAs, keepClock, leaveSeat, takeSeat } from "../lib/buzzer.js";
import { colourKey, isColour } from "../lib/colours.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { isSittingOut, player, seatsOf } from "../lib/people.js";
import { attempt, sheet } from "../lib/ui.js";
import { capitalise, duration, ordinal } from "../lib/words.js";
import { onPress } from "./pressing.js";
import { blockedLabel, standing } from "./scores.js";
import { askName } from "./sheets.js";

const mayNameTeam = (state) => state.options.teams && state.switches.joining && !state.over;
const isUnnamed = (state, seat) => state.players[seat - 1] === `Team ${seat}`;

export const seatingLabel = (state) => (state.options.teams ? "Join a team" : "Take a seat");

async function nameTeam(ctx) {
  const use = (name) => attempt(joinAs(name));
  const asked = { title: "Name your team", label: "Team name", verb: "Join", use };
  if (await askName(ctx, asked)) ctx.rejoin();
}

export function pickSeat(ctx) {
  const { teams } = ctx.state.options;
  return sheet(teams ? "Which is your team?" : "Which player are you?", ({ close }) => {
    const { state } = ctx;
    function startTeam() {
      close();
      nameTeam(ctx);
    }
    async function take(seat) {
      await takeSeat(seat);
      close();
      ctx.rejoin();
    }
    const button = (seat) => {
      const taken = !teams && state.phones.includes(seat) && seat !== ctx.seat;
      const props = { key: seat, disabled: taken, onclick: () => attempt(take(seat)) };
      return h("button.seat-choice", props, player(state, seat), taken && h("span.tag", "Taken"));
    };
    return [
      mayNameTeam(state) &&
        h("button.primary.big", { onclick: startTeam }, icon("plus"), "Start a new team"),
      h(".stack.tight", seatsOf(state).map(button)),
      !teams &&
        state.phones.length > 0 &&
        h("p.muted.small", "The host can free a seat that is taken."),
    ];
  });
}

export async function leave(ctx) {
  await attempt(leaveSeat());
  ctx.rejoin();
}

function hint(ctx) {
  const { state, seat } = ctx;
  const place = state.buzzes.findIndex((press) => press.seat === seat);
  if (state.paused) return "Paused";
  if (state.seating) return state.seating.seat === seat ? "Put a card down" : "Wait for your turn";
  if (isSittingOut(state, seat)) return "You are sitting out";
  const blocked = blockedLabel(ctx, seat);
  if (blocked) return `${blocked}!`;
  const own = ctx.game.buzzerHint?.(ctx);
  if (own || place < 0) return own;
  const { ms } = state.buzzes[place];
  if (place === 0) return "You pressed first";
  return `You were ${ordinal(place + 1)}${ms === null ? "" : `, ${duration(ms)} behind`}`;
}

function keys(ctx) {
  const pressing = (call) =>
    onPress((event) => {
      attempt(buzz(event, call));
      if (navigator.userActivation?.hasBeenActive) navigator.vibrate?.(25);
    });
  const key = (call) =>
    isColour(call)
      ? colourKey(call, pressing(call))
      : h("button.call-key", { key: call, ...pressing(call) }, icon("bolt"), capitalise(call));
  const { calls } = ctx.state;
  if (calls.length) return h(".call-keys", { role: "group", "aria-label": "Call" }, calls.map(key));
  return h("button.buzzer", pressing(), "Buzz");
}

export function ownSeat(ctx) {
  const { state, seat } = ctx;
  const live = ctx.game.buzzes && !state.over;
  const stands = ctx.game.standing?.(ctx, seat) ?? standing(ctx, seat);
  const idle = state.paused || state.seating || isSittingOut(state, seat);
  if (live) keepClock();
  return h(
    ".own-seat.stack.tight",
    h(".standing", player(state, seat), h("span.muted", stands)),
    mayNameTeam(state) &&
      isUnnamed(state, seat) &&
      h("button.naming", { onclick: () => nameTeam(ctx) }, "Name your team"),
    live && [h("p.hint", { role: "status" }, hint(ctx)), !idle && keys(ctx)],
  );
}
