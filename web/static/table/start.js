// Starting a game: pick it, check the names, go.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { sameName, seatBadge } from "../lib/people.js";
import { recall, remember } from "../lib/remember.js";
import { attempt, sheet, toast } from "../lib/ui.js";
import { NAME_CHARACTERS } from "./naming.js";
import { chosenOptions, optionFields } from "./options.js";

/** Those who are here, or else the last people to play. Teams and people are never mixed. */
function lastSeats({ state }, game, teams, past) {
  const [fewest, most] = game.players;
  const same = state.players.length && !state.demo && Boolean(state.options.teams) === teams;
  const here = (state.people ?? []).filter(({ out }) => !out).map(({ name }) => name);
  const before = teams ? [] : (past.games.find((one) => !one.uploaded)?.players ?? []);
  const names = (same ? here : before).slice(0, most);
  while (names.length < fewest) names.push("");
  return names.map((name, key) => ({ name, key }));
}

function newDraft(ctx, game, past) {
  const [people, teams] = [false, true].map((kind) => lastSeats(ctx, game, kind, past));
  const here = ctx.state.demo || ctx.state.options.teams ? [] : (ctx.state.people ?? []);
  return {
    game,
    options: recall(`options ${game.name}`, {}),
    picks: 0,
    known: [...new Set([...here.map(({ name }) => name), ...past.names])],
    joining: recall("joining", true),
    get seats() {
      return this.options.teams ? teams : people;
    },
    get noun() {
      return this.options.teams ? "Team" : "Player";
    },
  };
}

/** "ann" is the Ann who has played before, so that her figures stay together. */
function namesOf({ seats, noun, known, options }) {
  const usual = (name) => !options.teams && !known.includes(name) && known.find((one) => sameName(one, name));
  return seats.map(({ name }, at) => usual(name.trim()) || name.trim() || `${noun} ${at + 1}`);
}

function joiningChoice(draft) {
  const onchange = (event) => (draft.joining = event.currentTarget.checked);
  const box = h("input", { type: "checkbox", checked: draft.joining, onchange });
  return h("label.check", { key: "joining" }, box, "Teams join and name themselves");
}

function gameChoices(catalogue, onPick) {
  const choice = (game) =>
    h(
      "button.game-choice",
      { key: game.name, onclick: () => onPick(game) },
      h(
        "span.row.spread",
        h("strong", game.title),
        h("span.tag", `${game.players.join("–")} players`),
      ),
      h("span.muted.small", game.summary),
    );
  return catalogue.map(choice);
}

/** Games played before, with their settings, and then the ready ones. */
function presetChoices(draft, played, refresh) {
  const { game } = draft;
  const before = played.filter((one) => one.game === game.name).map((one) => one.options);
  const ready = game.presets.filter(({ title }) => !before.some((o) => sameName(o.title, title)));
  const choice = (options) => {
    const onclick = () => {
      Object.assign(draft, { options: { ...options }, picks: draft.picks + 1 });
      refresh();
    };
    const chosen = draft.options.title === options.title;
    const props = { type: "button", key: options.title, "aria-pressed": chosen, onclick };
    return h("button", props, h("bdi.name", options.title));
  };
  const all = [...before, ...ready];
  const group = { role: "group", "aria-label": "Ready settings" };
  return all.length > 0 && h(".presets.row", group, all.map(choice));
}

function nameFields(draft, refresh) {
  const { seats, noun } = draft;
  const [fewest, most] = draft.game.players;
  const field = (seat, at) => {
    const input = h("input.grow", {
      value: seat.name,
      placeholder: `${noun} ${at + 1}`,
      "aria-label": `${noun} ${at + 1}`,
      maxlength: NAME_CHARACTERS,
      list: "known-names",
      dir: "auto",
      autocapitalize: "words",
      oninput: (event) => (seat.name = event.currentTarget.value),
      onchange: refresh,
    });
    const onclick = () => {
      seats.splice(at, 1);
      refresh();
    };
    const remove = {
      type: "button",
      "aria-label": `Remove ${noun.toLowerCase()} ${at + 1}`,
      onclick,
    };
    const removable = seats.length > fewest && h("button.quiet.round", remove, icon("cross"));
    return h(".row", { key: seat.key }, seatBadge(at + 1), input, removable);
  };
  function add(event) {
    const { form } = event.currentTarget;
    seats.push({ name: "", key: Math.max(...seats.map(({ key }) => key)) + 1 });
    refresh();
    form.querySelectorAll("input[list]")[seats.length - 1].focus();
  }
  return h(
    "fieldset.stack.tight",
    { key: noun },
    h("legend", draft.options.teams ? "Teams" : "Players, clockwise round the table"),
    draft.options.teams && joiningChoice(draft),
    seats.map(field),
    seats.length < most &&
      h("button", { type: "button", onclick: add }, icon("plus"), `Add a ${noun.toLowerCase()}`),
    h(
      "datalist",
      { id: "known-names" },
      (draft.options.teams ? [] : draft.known).map((value) => h("option", { value })),
    ),
  );
}

async function begin(ctx, draft) {
  const players = namesOf(draft);
  const twice = players.find((name, at) => players.slice(0, at).some((o) => sameName(o, name)));
  if (twice) return toast(`There are two called ${twice}. Change one of the names.`, "bad");
  const options = chosenOptions(draft.game, draft.options, players);
  if (!(await ctx.start({ game: draft.game.name, players, options }))) return false;
  remember(`options ${draft.game.name}`, options);
  if (options.teams) {
    remember("joining", draft.joining);
    await ctx.act({ action: "allow", name: "joining", on: draft.joining }, { rev: false });
  }
  return true;
}

export async function startGame(ctx, name) {
  const loaded = await attempt(Promise.all(["/api/catalogue", "/api/titles", "/api/games?teams=0"].map(get)));
  if (!loaded) return;
  const [catalogue, played, past] = loaded;
  const named = catalogue.find((game) => game.name === name);
  let draft = named && newDraft(ctx, named, past);
  // Whoever has just set up a camera means it to judge, which is not Snap's default.
  if (named && named.presets.length) draft.options = { ...named.presets[0] };
  await sheet("New game", ({ close, refresh }) => {
    function pick(game) {
      draft = game && newDraft(ctx, game, past);
      refresh();
    }
    async function onsubmit(event) {
      event.preventDefault();
      if (await begin(ctx, draft)) close();
    }
    if (!draft) return gameChoices(catalogue, pick);
    const { state } = ctx;
    const change = h("button.quiet", { type: "button", onclick: () => pick(null) }, "Change");
    return h(
      "form.stack",
      { onsubmit },
      h(".row.spread", h("h3", draft.game.title), change),
      presetChoices(draft, played, refresh),
      h(
        ".options.stack",
        { key: `options ${draft.picks}` },
        optionFields(draft.game, draft.options, namesOf(draft), refresh),
      ),
      nameFields(draft, refresh),
      state.moves > 0 &&
        !state.over &&
        h("p.notice.warn", "The game in play will be left unfinished."),
      h("button.start.primary.big", "Start"),
    );
  });
}
