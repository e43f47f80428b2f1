// What happens now, in the headline and on the buzzer.
import { sentence } from "../../lib/people.js";
import { list, ordinal } from "../../lib/words.js";

const nameOrYou = (ctx, seat) => (seat === ctx.seat ? "You" : ctx.name(seat));

function claiming(ctx) {
  const { state, view } = ctx;
  const [holder, ...waiting] = view.floor.queue;
  const first = state.buzzes.length > 0 && state.buzzes[0].seat === holder;
  const next = waiting.length ? ` Next: ${list(waiting.map(ctx.name))}.` : "";
  return {
    tone: "floor",
    eyebrow: first ? "First to buzz" : "Next to claim",
    title: nameOrYou(ctx, holder),
    text: (view.plea || `${first ? "" : `${state.news} `}Lay three cards down.`) + next,
    tellsNews: true,
  };
}

function turning(ctx) {
  const { reward } = ctx.view;
  const { number, why, hands: told } = ctx.state.rounds.at(-1);
  const falseClaims = told.slice(0, Math.max(0, told.lastIndexOf(`${ctx.name(reward.seat)} turns`)));
  const title = nameOrYou(ctx, reward.seat);
  const hands = `Turn ${reward.text}.`;
  return { tone: "won", eyebrow: `Round ${number} goes to`, title, text: falseClaims + why, hands };
}

function passing(ctx) {
  const { state, view } = ctx;
  const deals = view.dealer === ctx.seat ? "You deal" : `${ctx.name(view.dealer)} deals`;
  const out = view.sits_out && `${ctx.name(view.sits_out)} sits out`;
  const last = state.rounds.at(-1);
  const text = last ? `Last round: ${last.why}` : "Buzz when you hold three alike.";
  return {
    tone: "go",
    eyebrow: sentence(state, out || deals),
    title: out ? "Keep passing" : "Pass the cards",
    text: out ? "The next good claim wins one tile." : text,
    tellsNews: state.news === view.dealing,
  };
}

export function advice(ctx) {
  const { state, view } = ctx;
  if (view.notice) {
    const title = view.astray.length > 1 ? "Put them right" : "Put it right";
    const shown = { eyebrow: "Check the tiles", title, text: view.notice };
    return { ...shown, tone: "bd-astray", tellsNews: state.news === view.notice };
  }
  return view.floor ? claiming(ctx) : view.reward ? turning(ctx) : passing(ctx);
}

export function buzzerHint({ view, seat }) {
  if (view.reward) return view.reward.seat === seat ? "Take your reward!" : "Wait for the tiles";
  if (view.sits_out === seat) return "You sit out this pass round";
  const place = view.floor ? view.floor.queue.indexOf(seat) : -1;
  if (place < 0) return "Buzz when you hold three alike";
  return place ? `You are ${ordinal(place + 1)} in line` : "Lay your three cards down!";
}
