// Draws the Microphone page from what the table last said.
import { chip } from "../lib/colours.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { capitalise } from "../lib/words.js";

const METER_FLOOR_DB = -60;
const LEVELS = [
  { from: -1, tone: "bad", text: "Too loud" },
  { from: -30, tone: "good", text: "Good" },
  { from: -80, tone: "", text: "Quiet" },
  { from: -Infinity, tone: "warn", text: "Silent: is it muted?" },
];

const nameOf = (call) => (call === "battle" ? "Rubik's Battle" : capitalise(call));

export function verdict({ call, result }) {
  if (!result) return { tone: "", text: "Not tried" };
  if (!result.heard) return { tone: "warn", text: "No call heard" };
  if (result.heard !== call) return { tone: "bad", text: `Heard ${result.heard}` };
  return result.sure ? { tone: "good", text: "Heard clearly" } : { tone: "warn", text: "Not sure" };
}

export function draw(page) {
  const { microphone, trouble } = page;
  return [
    trouble && h("p.notice.bad", { key: "trouble" }, trouble),
    microphone && (microphone.on ? [meter(microphone), check(page)] : off(microphone)),
    h(
      "p.muted.small",
      { key: "privacy" },
      "The table holds only the last three seconds of sound. None is ever stored or sent.",
    ),
  ];
}

function off({ detail }) {
  return h("section.panel.stack", { key: "off" }, h("h2", "The microphone is off"), h("p", detail));
}

function meter({ detail, level_db }) {
  const { tone, text } = LEVELS.find(({ from }) => level_db >= from);
  const shown = Math.min(0, Math.max(METER_FLOOR_DB, level_db));
  const values = { "aria-valuemin": METER_FLOOR_DB, "aria-valuemax": 0, "aria-valuenow": shown };
  return h(
    "section.panel.stack.tight",
    { key: "meter" },
    h(".row.spread", h("h2", "Level"), h("span.tag", { class: tone }, icon("microphone"), text)),
    h(
      ".level",
      { role: "meter", "aria-label": "Level", "aria-valuetext": text, ...values },
      h("span", { class: tone, style: { "--filled": 1 - shown / METER_FLOOR_DB } }),
    ),
    h("p.muted.small", `${detail} is on. A call from the furthest seat should show as Good.`),
  );
}

function check(page) {
  const { checks } = page.microphone;
  const next = page.trying ?? page.queue[0];
  const button = (label, calls, kind) =>
    h("button", { key: "go", class: kind, onclick: () => page.tryCalls(calls) }, label);
  const heading = page.trying ? `Say “${nameOf(next)}”` : next ? "Get ready…" : "Say each call";
  return h(
    "section.panel.stack",
    { key: "check" },
    h(
      ".row.spread",
      h("h2", heading),
      next ? button("Stop", []) : button("Start", checks.map(({ call }) => call), "primary"),
    ),
    h("ul.list", checks.map((one) => row(page, one))),
  );
}

function row(page, one) {
  const { call } = one;
  const { tone, text } = page.trying === call ? { tone: "accent", text: "Listening" } : verdict(one);
  const label = { "aria-label": `Try ${nameOf(call)}` };
  return h(
    "li.call-check",
    { key: call },
    chip(call, nameOf(call)),
    h("span.tag", { class: tone }, text),
    h("button.quiet", { ...label, onclick: () => page.tryCalls([call]) }, "Try"),
  );
}
