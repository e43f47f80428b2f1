// The host's Microphone page. It asks often while it is showing, so that the meter moves.
import { ApiError, get, post } from "../lib/api.js";
import { byId, render } from "../lib/dom.js";
import { announce, attempt } from "../lib/ui.js";
import { draw, verdict } from "./view.js";

const ASK_EVERY_MS = 150;
const BETWEEN_CALLS_MS = 900;

const page = { microphone: null, trouble: "", queue: [], trying: null, tryCalls };
let triedAt = 0;

const redraw = () => render(byId("microphone"), draw(page));

function tryCalls(calls) {
  page.queue = calls;
  page.trying = null;
  redraw();
}

// The pause lets one word die away before the next is listened for.
async function moveOn() {
  const { checking, checks } = page.microphone;
  if (page.trying && !checking) {
    announce(verdict(checks.find(({ call }) => call === page.trying)).text);
    page.trying = null;
    triedAt = performance.now();
  }
  if (page.trying || !page.queue.length || performance.now() < triedAt + BETWEEN_CALLS_MS) return;
  page.trying = page.queue.shift();
  const started = await attempt(post("/api/microphone/check", { call: page.trying }));
  if (!started) return tryCalls([]);
  page.microphone = started;
  if (page.trying) announce("Now");
}

async function ask() {
  try {
    if (!document.hidden) {
      page.microphone = await get("/api/microphone");
      await moveOn();
    }
    page.trouble = "";
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    page.trouble = error.message;
  }
  redraw();
  setTimeout(ask, ASK_EVERY_MS);
}

ask();
