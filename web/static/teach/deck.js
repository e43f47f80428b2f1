// The deck in use: where it came from, its file, and going back.
import { request } from "../lib/api.js";
import { byId, h } from "../lib/dom.js";
import { confirm } from "../lib/ui.js";
import { plural } from "../lib/words.js";

function summary({ origin, examples, corrections }) {
  const source = {
    "built-in": "The built-in deck.",
    taught: `Your own deck, taught from ${plural(examples, "card")}.`,
    file: "The deck that the table was started with.",
  }[origin];
  return corrections ? `${source} It has learnt ${plural(corrections, "correction")} in play.` : source;
}

/** `change(request, message)` waits for a request that answers with the decks. */
export function deckPanel(deck, change) {
  const path = `/api/decks/${deck.game}`;

  function upload(event) {
    const input = event.currentTarget;
    const [file] = input.files;
    if (file) change(request("PUT", path, file), "That deck is in use now.").then(() => (input.value = ""));
  }

  async function forget() {
    const text = "The deck goes back to how it was taught.";
    if (await confirm("Forget the corrections?", text, "Forget", { danger: true })) {
      change(request("DELETE", `${path}/corrections`), "The corrections are forgotten.");
    }
  }

  async function useBuiltin() {
    const text = "Download your deck first if you may want it again.";
    if (await confirm("Go back to the built-in deck?", text, "Go back", { danger: true })) {
      change(request("DELETE", path), "The built-in deck is in use again.");
    }
  }

  const own = deck.origin !== "built-in";
  return [
    h("h2", "The deck in use"),
    h("p.muted", summary(deck)),
    h("input", { id: "deck-file", type: "file", hidden: true, onchange: upload }),
    h(
      ".grid",
      (own || deck.corrections > 0) && h("a.button", { href: path, download: true }, "Download"),
      h("button", { key: "upload", onclick: () => byId("deck-file").click() }, "Upload a deck"),
      deck.corrections > 0 && h("button", { key: "forget", onclick: forget }, "Forget corrections"),
      own && h("button", { key: "built-in", onclick: useBuiltin }, "Back to built-in"),
    ),
    h("a.button.quiet", { href: "/camera" }, "Set up the camera"),
  ];
}
