// The host's side of using a phone as the camera: the code to scan, and how that phone is doing.
import { ApiError, get, post } from "../lib/api.js";
import { h, render } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { attempt } from "../lib/ui.js";

const STATUS_MS = 1000;
const CODE_MS = 10000;

/**
 * One element that keeps itself up to date while it is on the page. Make it once, and give it
 * straight to `render`: inside a fresh `h(…)` it would lose the focus at each draw.
 * `onStatus({paired, sending, detail})` is called at each change.
 */
export function pairingPanel(onStatus = () => {}) {
  const panel = h(".stack.tight", { keep: true, key: "pairing" });
  let status = null;
  let code = null;
  let problem = null;

  function draw() {
    const act = (path, body) => () => attempt(post(path, body)).then(() => refresh(true));
    const { paired, sending, near, chosen, detail } = status ?? {};
    // The first code may be slow to come. Its place is kept, so that nothing moves under a finger.
    const awaited = !status && !problem;
    const scan = paired ? "Or scan this with another phone." : "Scan this with a spare phone, on the table’s Wi-Fi.";
    render(
      panel,
      h(
        ".stack.tight",
        { role: "status" },
        problem && h("p.notice.bad", icon("warning"), problem),
        paired && h("p.notice", { class: sending ? "good" : "warn" }, icon(sending ? "check" : "warning"), detail),
      ),
      (code || awaited) && [
        h("p", scan, " It needs no app."),
        code
          ? h("img.picture.code", { src: code.picture, alt: "QR code that makes a phone the camera", width: 256, height: 256 })
          : h("p.picture.code.muted", "Making the code…"),
        h("a.button.quiet", { href: code?.url, target: "_blank" }, "Or use this device as the camera"),
      ],
      near && !chosen && h("button.primary", { key: "use", onclick: act("/api/camera/source", { source: "phone" }) }, "Use that phone"),
      (paired || code || awaited) &&
        h("button", { key: "revoke", disabled: awaited, onclick: act("/api/camera/phone/revoke", {}) }, paired ? "Disconnect the phone" : "Cancel this code"),
    );
  }

  function showCode(fresh) {
    if (code && code.url === fresh?.url) return Object.assign(code, { at: performance.now() });
    if (code) URL.revokeObjectURL(code.picture);
    const picture = fresh && URL.createObjectURL(new Blob([fresh.svg], { type: "image/svg+xml" }));
    code = fresh && { url: fresh.url, picture, at: performance.now() };
  }

  async function refresh(renew = false) {
    const before = status;
    try {
      status = await get("/api/camera/phone");
      const due = renew || !code || status.paired !== before.paired || performance.now() - code.at > CODE_MS;
      // The table's certificate is dated by this clock, since a Pi's may be years out.
      if (status.near) showCode(null);
      else if (due) showCode(await post("/api/camera/phone/code", { now: Date.now() }));
      problem = null;
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      problem = error.message;
    }
    draw();
    if (JSON.stringify(status) !== JSON.stringify(before)) onStatus(status);
  }

  async function keepUp() {
    const showing = panel.isConnected && !document.hidden;
    if (showing) await refresh();
    setTimeout(keepUp, showing ? STATUS_MS : STATUS_MS / 10);
  }

  draw();
  keepUp();
  return panel;
}
