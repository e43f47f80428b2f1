// The page of the phone that is the camera.
import { ApiError, post } from "../lib/api.js";
import { byId, h, render } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { recall, remember } from "../lib/remember.js";
import { plural } from "../lib/words.js";
import { eachFrame, film } from "./film.js";
import { darken, lock } from "./locking.js";
import { sender } from "./sender.js";

const CAMERA = {
  video: { facingMode: { ideal: "environment" }, width: { ideal: 1280 }, height: { ideal: 720 }, frameRate: { ideal: 20 } },
};
const PATIENCE_MS = 2500;
const LOST_AFTER_MS = 2000;
/** With no frame for this long, the camera is opened again. */
const FROZEN_MS = 5000;
const RETRY_MS = 2000;
const UNPAIRED = "This phone is not the camera. Scan the code on the host’s Camera page.";
const REFUSED = "The camera is not allowed. Allow it in this site’s settings, beside the address.";
const BUSY = "The camera would not open. Close any other app that is using it.";
const LOST = "Cannot reach the table, and still trying. If its address has changed, scan its code again.";

const video = byId("video");
const frames = film(video);
let token = recall("camera-token", null);
/** One spell of filming, from a waking to a sleep: its name, its end, and what the table last said. */
let spell = null;
let fault = null;
let awake = true;

function note(kind, text, action) {
  return h(`.notice.${kind}`, icon(kind === "good" ? "check" : "warning"), h("span.grow", text), action);
}

function verdict() {
  const reload = (words) => h("button", { onclick: () => location.reload() }, words);
  if (fault) return note("bad", fault, token && reload("Try again"));
  if (spell?.lost) return note("bad", LOST, reload("Reload"));
  if (!spell?.answer) return h(".notice", "Starting the camera…");
  const { wanted, cards } = spell.answer;
  if (!wanted) return note("warn", "The host has chosen another camera. Nothing is being sent.");
  const seen = cards.length ? `${plural(cards.length, "card")} in view.` : "Point it down at the cards.";
  return note("good", `This phone is the camera. ${seen}`);
}

function draw() {
  const [width, height] = [video.videoWidth, video.videoHeight];
  const cards = (!spell?.lost && spell?.answer?.cards) || [];
  const outline = ({ corners, sure }) =>
    h("polygon", { class: sure && "sure", points: corners.map(([x, y]) => `${x * width},${y * height}`).join(" ") });
  byId("outlines").setAttribute("viewBox", `0 0 ${width} ${height}`);
  render(byId("outlines"), cards.map(outline));
  const sleepy = spell && !awake && note("warn", "This phone may go to sleep. Turn off auto-lock in its settings.");
  render(byId("notes"), verdict(), sleepy);
}

/** The response, or null if none came in time. */
async function ask(path, options) {
  const abort = new AbortController();
  const timer = setTimeout(() => abort.abort(), PATIENCE_MS);
  try {
    const response = await fetch(path, { method: "POST", headers: { "Camera-Token": token }, signal: abort.signal, ...options });
    return { status: response.status, answer: await response.json() };
  } catch {
    return null;
  } finally {
    clearTimeout(timer);
  }
}

async function deliver(mine, message, body) {
  const angle = screen.orientation?.angle ?? window.orientation ?? 0;
  const query = new URLSearchParams({ ...message, page: mine.page, angle, exposure: mine.exposure });
  const { status, answer } = (await ask(`/api/phone/frames?${query}`, { body })) ?? {};
  if (mine !== spell) return null;
  if (status === 403) unpair(UNPAIRED);
  if (status !== 200) return null;
  const relock = answer.relocks !== mine.answer?.relocks;
  Object.assign(mine, { answer, answeredAt: performance.now(), lost: false });
  if (relock) measureLight(mine);
  if (mine.exposure === "locked" && mine.stops !== answer.stops) {
    mine.stops = answer.stops;
    darken(mine.track, mine.measured, mine.stops).catch(() => {}); // The page's advice then stands.
  }
  draw();
  return answer;
}

async function measureLight(mine) {
  if (mine.exposure === "settling") return;
  mine.exposure = "settling";
  const measure = () => (frames.hold(), frames.measure());
  // The camera may be closed under it, and the spell is then over.
  mine.exposure = await lock(mine.track, measure).catch(() => "automatic");
  Object.assign(mine, { measured: mine.track.getSettings(), stops: 0 });
}

async function keepAwake() {
  try {
    const held = await navigator.wakeLock.request("screen");
    awake = true;
    held.addEventListener("release", () => (awake = false));
    if (spell) spell.end.signal.addEventListener("abort", () => held.release());
    else held.release();
  } catch {
    awake = false;
  }
}

async function start() {
  if (spell || !token || document.hidden) return;
  const mine = (spell = { page: crypto.randomUUID?.() ?? `${Math.random()}`, end: new AbortController(), exposure: "automatic" });
  let stream;
  try {
    stream = await navigator.mediaDevices.getUserMedia(CAMERA);
  } catch (error) {
    if (mine === spell) stop("blind", error.name === "NotAllowedError" ? REFUSED : BUSY);
    return;
  }
  const [track] = stream.getVideoTracks();
  if (mine !== spell) return track.stop();
  fault = null;
  Object.assign(mine, { track, answeredAt: performance.now(), frameAt: performance.now() });
  track.addEventListener("ended", () => mine === spell && stop("blind", BUSY));
  video.srcObject = stream;
  video.play().catch(() => {}); // If it never plays, it counts as frozen.
  const onFrame = sender(frames, (message, jpeg) => deliver(mine, message, jpeg));
  eachFrame(video, mine.end.signal, (taken) => {
    // A muted camera gives black frames, which are no picture of the table.
    if (track.muted) return;
    mine.frameAt = performance.now();
    onFrame(taken);
  });
  keepAwake();
  draw();
}

/** `why` is told to the host, and `words` are shown here. */
function stop(why, words = null) {
  const mine = spell;
  [spell, fault] = [null, words];
  mine?.end.abort();
  mine?.track?.stop();
  if (mine && token) ask("/api/phone/away", { body: JSON.stringify({ page: mine.page, why }), keepalive: true });
  draw();
}

function unpair(words) {
  token = null;
  remember("camera-token", null);
  stop(null, words);
}

function lookAfter() {
  if (spell?.track) {
    spell.lost = performance.now() - spell.answeredAt > LOST_AFTER_MS;
    if (performance.now() - spell.frameAt > FROZEN_MS) stop("blind", BUSY);
    else if (!awake) keepAwake();
    draw();
  } else if (fault !== REFUSED) {
    start();
  }
}

/** A code in the address is traded for a token, once. */
async function pair() {
  const code = location.hash.slice(1);
  try {
    if (code) ({ token } = await post("/api/phone/pair", { code }));
    remember("camera-token", token);
  } catch (error) {
    if (!(error instanceof ApiError)) throw error;
    if (!token) fault = error.message;
    if (!error.status) setTimeout(pair, RETRY_MS);
    if (!error.status) return draw();
  }
  history.replaceState(null, "", location.pathname);
  fault = token ? null : (fault ?? UNPAIRED);
  start();
  draw();
}

document.addEventListener("visibilitychange", () => (document.hidden ? stop("hidden", fault) : start()));
addEventListener("pagehide", () => stop("hidden", fault));
addEventListener("hashchange", () => location.reload());
setInterval(lookAfter, RETRY_MS / 2);
pair();
