// Rubik's Battle: each seat's card and pile, and the host's ways to tap in and put right.
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { lastRound, maybe } from "../lib/maybe.js";
import { onDemand } from "../lib/on-demand.js";
import { badge, seatsOf, sentence } from "../lib/people.js";
import { duration, list, plural } from "../lib/words.js";
import { seatTags } from "../table/scores.js";
import { face } from "./rubiks-battle/face.js";
import { adjust } from "./rubiks-battle/rulings.js";
import { isLaying, nextFlip, tapCards } from "./rubiks-battle/tapping.js";

export { controls } from "./rubiks-battle/controls.js";
export { buzzerHint, headline } from "./rubiks-battle/headline.js";
export const guide = onDemand(() => import("./rubiks-battle/guide.js"), "guide");
export { face };
export const mendCard = (ctx, seat, shows, round) => tapCards(ctx, [seat], shows, round);
export const unit = "card";
export const buzzes = true;
export const pictureStays = true;
export const scoreboard = false;
export const hint = "Everyone flips a card together. Then be first to call the odd colour out.";

export function status({ state, view }) {
  return `Round ${lastRound(state) + 1} · ${view.up ? "cards are up" : "flip a card"}`;
}

export function seatNote({ view }, seat) {
  if (!view.still_in.includes(seat)) return h("span.tag", "Out");
  return view.barred.includes(seat) && h("span.tag.bad", "Wrong call");
}

/** A finished round's cards stay on show until new ones come, so that the ruling can be checked. */
function cardOf({ state, view, local }, seat) {
  const at = seat - 1;
  if (view.tapped[at]) return { shows: view.tapped[at], note: "Tapped in" };
  if (view.spread && view.spread.seats.includes(seat)) return { note: "Spread out" };
  if (view.seen[at])
    return { shows: view.seen[at].shows, note: view.seen[at].sure ? "" : "Not sure" };
  if (view.in_play) return { shows: state.cards[at] };
  const ruledOn = !isLaying(view) && maybe(local.flip).round === lastRound(state);
  return ruledOn && local.flip.cards[at] ? { shows: local.flip.cards[at], old: true } : {};
}

function pressTag({ buzzes }, seat) {
  const at = buzzes.findIndex((buzz) => buzz.seat === seat);
  if (at === 0) return h("span.tag.good", icon("bolt"), buzzes[0].close ? "By lot" : "First");
  return at > 0 && buzzes[at].ms !== null && h("span.tag", `+${duration(buzzes[at].ms)}`);
}

function headStarts({ state, name }) {
  const given = seatsOf(state).filter((seat) => state.head_starts[seat - 1] > 0);
  const each = given.map((seat) => `${name(seat)} ${duration(state.head_starts[seat - 1])}`);
  return (
    given.length > 0 && h("p.muted.small.centre", sentence(state, `Head start: ${list(each)}`))
  );
}

function place(ctx, seat) {
  const { state } = ctx;
  const { shows, note, old } = cardOf(ctx, seat);
  const pile = state.scores[seat - 1];
  const won = old && state.rounds.at(-1).winner === seat;
  const card = shows ? face(shows) : h("span.face.none");
  const mending = old || (ctx.view.in_play && !isLaying(ctx.view));
  const tap = () => tapCards(ctx, [seat], shows, nextFlip(ctx) - (mending ? 1 : 0));
  const tags = seatTags(ctx, seat, { headStart: false });
  const editable = ctx.host && !state.over && !ctx.view.unseen && ctx.view.still_in.includes(seat);
  return h(
    "li.battle-seat",
    { key: seat, class: [old && "old", won && "won", note === "Not sure" && "unsure"] },
    h("bdi.name", ctx.name(seat)),
    editable
      ? h(
          "button.card",
          { onclick: tap },
          h("span.visually-hidden", `Tap in ${ctx.name(seat)}’s card`),
          card,
        )
      : h(".card", card),
    h("p.pile", badge(state, seat), h("strong", pile), h("span.visually-hidden", pile === 1 ? " card" : " cards")),
    h(".tags", note && h("span.tag.warn", note), pressTag(state, seat), tags),
  );
}

export function board(ctx) {
  const { state, view, local } = ctx;
  if (view.in_play) local.flip = { round: lastRound(state) + 1, cards: state.cards };
  const count = state.players.length;
  return h(
    "section.battle.panel.stack.tight",
    h(
      ".row.spread",
      h("h2.eyebrow", view.in_play ? "Cards in play" : "Piles"),
      view.pot > 0 && h("span.tag.warn", `Pot: ${plural(view.pot, "card")}`),
    ),
    view.unclaimed.length > 0 &&
      h("p.notice.warn", `Who took the cards of round ${list(view.unclaimed)}? They count as the pot until the host says.`),
    h(
      "ul.battle-seats",
      { "data-seats": count },
      seatsOf(state).map((seat) => place(ctx, seat)),
    ),
    headStarts(ctx),
  );
}

export const tools = () => [{ label: "Adjust piles", icon: "sliders", run: adjust }];

export function question(ctx, { detail }) {
  const seats = detail.cards_of || (detail.card_of ? [detail.card_of] : []);
  if (!ctx.host || !seats.length) return null;
  const onclick = () => tapCards(ctx, seats, detail.shows);
  return h("button", { onclick }, icon("cards"), seats.length > 1 ? "Tap them in" : "Tap it in");
}
