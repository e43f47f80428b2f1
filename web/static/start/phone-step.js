// Making a spare phone the camera. The next step comes by itself, once pictures do.
import { addressForm, isStream } from "../camera/address.js";
import { pairingPanel } from "../camera/pairing.js";
import { byId, render } from "../lib/dom.js";
import { poll } from "./polling.js";

const ASK_EVERY_MS = 500;

export function run() {
  let waited = null;
  byId("pairing").append(pairingPanel());
  byId("app").hidden = false; // Only now has it come to its place on the page.
  const form = addressForm(poll("/api/camera", ASK_EVERY_MS, show));

  function show(status) {
    const connected = !status.trouble && (status.source === "phone" || isStream(status.source));
    render(byId("address"), form(status));
    if (waited === null && isStream(status.source)) byId("app").open = true;
    render(byId("next"), connected ? "Next" : "Skip this step");
    byId("next").classList.toggle("primary", connected);
    // Someone who has come back to this step is not sent on again.
    if (connected && waited) location.assign(byId("next").href);
    waited = !connected;
  }
}
