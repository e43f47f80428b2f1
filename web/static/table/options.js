// A game's options, as the catalogue describes them. `values` holds what has been chosen.
import { h } from "../lib/dom.js";
import { capitalise } from "../lib/words.js";

const labelled = (choices) => choices.map((choice) => [choice, capitalise(choice)]);

function select(label, choices, value, onPick) {
  const onchange = (event) => onPick(choices[event.currentTarget.selectedIndex][0]);
  const items = choices.map(([choice, text]) => h("option", { key: choice, value: choice }, text));
  return h(
    "label.option",
    { key: label },
    h("span.name", label),
    h("select", { value, onchange }, items),
  );
}

/** The chosen value, fitted to these players. Undefined leaves it to the rules. */
function valueOf(option, values, players) {
  const value = values[option.name] ?? option.default ?? undefined;
  if (option.kind === "seat") return value > players.length ? undefined : value;
  if (option.kind !== "choice-per-seat" || !value) return value;
  const spare = option.choices.filter((choice) => !value.includes(choice));
  return players.map((_, at) => value[at] ?? spare.shift() ?? option.choices[0]);
}

function perSeat(option, value, players, set) {
  const onchange = (event) => set(event.currentTarget.checked ? [] : undefined);
  const pickFor = (seat) => (choice) => set(value.map((old, at) => (at === seat ? choice : old)));
  const field = (name, at) => select(name, labelled(option.choices), value[at], pickFor(at));
  const box = h("input", { type: "checkbox", checked: Boolean(value), onchange });
  return h(
    ".stack.tight",
    { key: option.name, role: "group", "aria-label": option.label },
    h("label.check", box, `${option.label}: choose for each player`),
    value && players.map(field),
  );
}

function number(option, value, onPick) {
  const oninput = ({ currentTarget }) =>
    onPick(currentTarget.value === "" ? undefined : Number(currentTarget.value));
  const props = { type: "number", inputmode: "numeric", min: option.minimum, value, oninput };
  return h("label.option", { key: option.name }, h("span", option.label), h("input", props));
}

export function optionFields(game, values, players, refresh) {
  return game.options.map((option) => {
    const value = valueOf(option, values, players);
    const keep = (chosen) => (values[option.name] = chosen);
    const set = (chosen) => {
      keep(chosen);
      refresh();
    };
    if (option.kind === "number") return number(option, value, keep);
    if (option.kind === "choice-per-seat") return perSeat(option, value, players, set);
    const seats = players.map((name, at) => [at + 1, name]);
    return select(
      option.label,
      option.kind === "seat" ? seats : labelled(option.choices),
      value,
      set,
    );
  });
}

export function chosenOptions(game, values, players) {
  return Object.fromEntries(game.options.map((one) => [one.name, valueOf(one, values, players)]));
}
