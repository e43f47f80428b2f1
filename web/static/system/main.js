// The host's System page. It keeps asking, so that a mended fault clears and a restart is noticed.
import { ApiError, get, post } from "../lib/api.js";
import { byId, render } from "../lib/dom.js";
import { attempt, confirm, toast } from "../lib/ui.js";
import { draw } from "./view.js";

const ASK_EVERY_MS = 2000;
const BACKUP_PATIENCE_MS = 120000;
const REPLACES = "The games, decks and settings here are set aside, and the table restarts. The PIN stays.";

const page = { system: null, trouble: "", busy: "", off: false, backUp, restore, decline, changePin, restart, shutDown };
let whenBack = "";

const redraw = () => render(byId("system"), draw(page));

async function ask() {
  try {
    const system = await get("/api/system");
    if (page.system && system.run !== page.system.run) {
      if (whenBack) toast(whenBack, "good");
      page.busy = whenBack = "";
      page.off = false;
    }
    page.system = system;
    page.trouble = "";
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    // A single refusal can come from a question that crossed with a change of PIN.
    if (error.status === 401 && page.trouble) location.reload();
    page.trouble = error.message;
  }
  redraw();
}

async function keepAsking() {
  if (!document.hidden || !page.system) await ask();
  setTimeout(keepAsking, ASK_EVERY_MS);
}

/** Show `busy` while the request lasts. Gives its answer, or undefined if it is refused. */
async function send(busy, path, body = {}) {
  page.busy = busy;
  redraw();
  const answer = await attempt(post(path, body, { patience: BACKUP_PATIENCE_MS }));
  page.busy = "";
  return answer;
}

async function sendAndRestart(busy, done, path, body) {
  if (await send(busy, path, body)) [page.busy, whenBack] = ["Restarting…", done];
  redraw();
}

async function backUp() {
  if (await send("Backing up…", "/api/backups")) toast("The latest backup holds everything.", "good");
  await ask();
}

/** `source` is a kept backup, or a file. */
async function restore(source) {
  if (!(await confirm("Restore this backup?", REPLACES, "Restore", { danger: true }))) return;
  const [path, body] = source instanceof File ? ["restore", source] : [`${source.name}/restore`, {}];
  await sendAndRestart("Checking the backup…", "The backup is restored.", `/api/backups/${path}`, body);
}

async function decline() {
  await attempt(post("/api/backups/decline", {}));
  await ask();
}

async function changePin(pin) {
  const changed = await attempt(post("/api/system/pin", { pin }));
  if (changed) toast("The PIN is changed. Other phones must sign in again.", "good");
  return changed;
}

async function restart() {
  if (!(await confirm("Restart the table?", "The game goes on where it was.", "Restart"))) return;
  await sendAndRestart("Restarting…", "The table has restarted.", "/api/system/restart");
}

async function shutDown() {
  const text = "The game is kept. To start again, switch the power off and on.";
  if (!(await confirm("Shut down?", text, "Shut down", { danger: true }))) return;
  page.off = Boolean(await send("Shutting down…", "/api/system/shut-down"));
  redraw();
}

keepAsking();
