// The cards taught so far, and what is still wrong with them.
import { BACK, face, labelName } from "../camera/face.js";
import { h } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { list, plural } from "../lib/words.js";

export function missingWords(missing) {
  return list(missing.map((label) => (label === BACK ? "the back" : labelName(label))));
}

function example(deck, { id, shows }, remove) {
  return h(
    "li.example",
    { key: id },
    h("img", { src: `/api/drafts/${deck.game}/examples/${id}`, alt: "" }),
    face(shows),
    h("button.quiet.round", { "aria-label": `Remove ${shows.join(" ")}`, onclick: () => remove(id) }, icon("cross")),
  );
}

export function draftPanel(deck, draft, { adding, setAdding, remove, save }) {
  const count = draft.examples.length;
  if (!count) {
    return [
      h("h2", "Cards taught"),
      h("p.muted", `None yet. One example of each is enough: ${missingWords(draft.missing) || "any card"}.`),
    ];
  }
  const onchange = (event) => setAdding(event.currentTarget.checked);
  return [
    h("h2", `${plural(count, "card")} taught`),
    h("ul.examples", draft.examples.map((each) => example(deck, each, remove))),
    h(
      ".stack.tight",
      { role: "status" },
      draft.warnings.map((text) => h("p.notice.warn", icon("warning"), text)),
      draft.missing.length > 0
        ? h("p.notice", icon("cards"), `Still to teach: ${missingWords(draft.missing)}.`)
        : h("p.notice.good", icon("check"), "Every kind of card has been taught."),
    ),
    h("label.check", h("input", { type: "checkbox", checked: adding, onchange }), "Add to the deck in use, instead of replacing it"),
    h("button.primary.big", { onclick: save }, "Save and use"),
  ];
}
