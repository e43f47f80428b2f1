// The host's Buttons page. It asks often while it is showing, so that a press shows at once.
import { ApiError, get, post } from "../lib/api.js";
import { byId, render } from "../lib/dom.js";
import { follow } from "../lib/stream.js";
import { announce, attempt } from "../lib/ui.js";
import { draw, nameOf } from "./view.js";

const ASK_EVERY_MS = 200;
const FLASH_MS = 700;

const page = { board: null, state: { players: [], devices: [] }, trouble: "", justPressed, send };
const counts = new Map();

function justPressed(bank, button) {
  return performance.now() < counts.get(`${bank.id}/${button.number}`).flashUntil;
}

function notePresses(board) {
  for (const bank of board.banks) {
    for (const { number, presses } of bank.buttons) {
      const key = `${bank.id}/${number}`;
      const before = counts.get(key);
      if (before?.presses === presses) continue;
      counts.set(key, { presses, flashUntil: before ? performance.now() + FLASH_MS : 0 });
      if (before && !board.mapping.length) announce(`Button ${number} on ${bank.title} pressed`);
    }
  }
}

function show(board) {
  const [next] = board.mapping;
  if (next && next !== page.board?.mapping[0]) announce(`${nameOf(page, next)}, press your button`);
  notePresses(board);
  page.board = board;
}

const redraw = () => render(byId("buttons"), draw(page));

async function send(action, body = {}) {
  const board = await attempt(post(`/api/buttons/${action}`, body));
  if (board) show(board);
  redraw();
}

async function ask() {
  try {
    if (!document.hidden) show(await get("/api/buttons"));
    page.trouble = "";
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    page.trouble = error.message;
  }
  redraw();
  setTimeout(ask, ASK_EVERY_MS);
}

follow((state) => (page.state = state));
ask();
