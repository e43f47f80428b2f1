// The code that phones scan to join.
import { get } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { attempt } from "../lib/ui.js";

let address;

async function learnAddress(ctx) {
  address = "";
  address = (await attempt(get("/api/join")))?.url.replace(/^http:\/\/|\/$/g, "");
  if (address) ctx.refresh();
}

export function joinCode(ctx) {
  if (address === undefined && !ctx.stale) learnAddress(ctx);
  return h(
    ".join",
    h("img.code", { src: "/api/join.svg", alt: "QR code for this table’s address" }),
    h(
      "p",
      h("strong", "Scan to join"),
      h("span.muted", "on the table’s Wi-Fi"),
      h("span.address", address),
    ),
  );
}
