// Players by name and seat. A name is isolated, so that a right-to-left one reorders nothing.
import { h } from "./dom.js";

export const seatsOf = (state) => state.players.map((_, index) => index + 1);

export const seatBadge = (seat) => h("span.seat-badge", { "aria-hidden": true }, seat);

export function player(state, seat) {
  return h("span.player", seatBadge(seat), h("bdi.name", state.players[seat - 1]));
}

/** One button a seat. `chosen`, if given (null for none yet), makes them a choice that stays. */
export function seatButtons(state, onPick, { seats = seatsOf(state), chosen } = {}) {
  const button = (seat) => {
    const pressed = chosen === undefined ? null : chosen === seat;
    const props = { type: "button", key: seat, "aria-pressed": pressed, onclick: () => onPick(seat) };
    return h("button", props, player(state, seat));
  };
  return h(".seat-buttons", seats.map(button));
}
