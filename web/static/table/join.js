// The code that phones scan to join.
import { ApiError, get } from "../lib/api.js";
import { h } from "../lib/dom.js";

let address;

async function learnAddress(ctx) {
  address = "";
  try {
    address = new URL((await get("/api/join")).url).host;
    ctx.refresh();
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    address = undefined; // The next draw asks again.
  }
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
