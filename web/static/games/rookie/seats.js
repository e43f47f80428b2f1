// Everyone's discard piles and points, partners together.
import { h } from "../../lib/dom.js";
import { icon } from "../../lib/icons.js";
import { player, seatsOf } from "../../lib/people.js";
import { plural } from "../../lib/words.js";
import { card } from "./cards.js";

function seatRow(ctx, seat) {
  const { state, view } = ctx;
  const { tops, secured, unsecured } = view.seats[seat - 1];
  const playing = !state.over && seat === view.actor;
  const discards = view.mode !== "kids" && !state.over;
  return h(
    "li.rk-seat",
    { key: seat, "aria-current": playing ? "true" : null },
    h(
      ".rk-who",
      h(".rk-name", player(state, seat), ctx.seat === seat && h("span.tag.accent", "You")),
      discards && h("span.rk-risk", `${unsecured} not safe`),
      state.winners.includes(seat) && h("span.tag.good", icon("trophy"), "Winner"),
    ),
    discards && discardPiles(tops),
    h(".rk-safe", h("strong", secured), h("span", discards ? "safe" : secured === 1 ? "point" : "points")),
  );
}

const teamLetter = (team) => "ABC"[team[0] - 1];

function discardPiles(tops) {
  const pile = (top, at) => h("span", { key: at }, card(top));
  return h(".rk-tops", { role: "group", "aria-label": "Discard piles" }, tops.map(pile));
}

function team(ctx, seats) {
  const points = plural(ctx.state.scores[seats[0] - 1], "point");
  return h(
    ".rk-team",
    { key: seats[0] },
    h("h3.eyebrow", h("span", `Team ${teamLetter(seats)}`), " ", h("span", points)),
    h("ul", seats.map((seat) => seatRow(ctx, seat))),
  );
}

export function seats(ctx) {
  const { state, view } = ctx;
  const teams = view.seats.map((seat) => seat.team).filter(([first], at) => first === at + 1);
  return h(
    "section.rk-seats.panel",
    h("h2.visually-hidden", "Players"),
    view.mode === "team"
      ? teams.map((one) => team(ctx, one))
      : h("ul", seatsOf(state).map((seat) => seatRow(ctx, seat))),
  );
}

/** For the TV's list of scores. */
export function seatNote({ state, view }, seat) {
  const { tops, unsecured, team } = view.seats[seat - 1];
  const risk = h("span.rk-risk", `+${unsecured}`, h("span.visually-hidden", " not safe"));
  return [
    view.mode === "team" && h("span.tag", h("span.visually-hidden", "Team "), teamLetter(team)),
    view.mode !== "kids" && !state.over && h(".rk-note", discardPiles(tops), risk),
  ];
}

/** For the TV: the piles of whoever is playing, and of their partner, large. */
export function spotlight({ state, view }) {
  const lit = (seat) => {
    const { tops, secured, unsecured } = view.seats[seat - 1];
    const tally =
      view.mode === "kids"
        ? h("p.rk-pairs", h("strong", secured / 2), secured === 2 ? " pair" : " pairs")
        : [discardPiles(tops), h("p.muted", `${secured} safe · ${unsecured} not safe`)];
    return h(".rk-lit", { key: seat }, player(state, seat), tally);
  };
  const { team } = view.seats[view.actor - 1];
  const props = { "aria-label": "Playing now", style: { "--seats": team.length } };
  return h("section.rk-spotlight.panel", props, team.map(lit));
}
