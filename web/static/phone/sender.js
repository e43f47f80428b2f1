// Decides what to send of each frame: the picture, word that nothing has changed, or nothing.
// Nothing is ever queued. A frame that the link has no room for is dropped.
import { alike } from "./film.js";

const FRAME_MS = 50;
/** How often a still table is vouched for. A ruling waits for the next word after its press. */
const STILL_MS = 100;
const IDLE_MS = 1000;
/** Pictures go on for this long after a change, this far apart, so that a doubt gets fresh frames. */
const [LIVELY_MS, LIVELY_APART_MS] = [500, 200];
/** A still table's picture is sent this often, for changes too fine for a glance. */
const REFRESH_MS = 3000;
const MOST_IN_FLIGHT = 3;
/** A link is given one more message in flight for each so much of its round trip. */
const TRIP_PER_MESSAGE_MS = 80;
/** Empty messages that time the clock, before any picture. */
const FIRST_PINGS = 6;
const QUALITY = { usual: 0.8, thin: 0.5 };
/** Pictures are thinned when they take the first beyond a round trip, until they take the second. */
const THIN_MS = [300, 100];
const RETRY_MS = 250;

/**
 * `post(message, jpeg)` resolves with the table's answer, or with null if none came.
 * One sender has one clock, so each waking of the phone makes a new one.
 */
export function sender(film, post, now = () => performance.now()) {
  let [flying, picturesFlying, answers, number, trip, upload] = [0, 0, 0, 0, 0, 0];
  let [dueAt, sentAt, pictureAt, livelyUntil] = [0, -Infinity, -Infinity, 0];
  let [wanted, thin, moving, timing] = [true, false, false, {}];
  /** A glance at the last picture sent, unless the table turned out not to have it. */
  let reference = null;

  async function send(message, jpeg) {
    const sent = (sentAt = now());
    // A busy phone hands over frames in pairs, and the second may be the one that shows the cards.
    dueAt = Math.max(dueAt + FRAME_MS, sent);
    flying++;
    if (jpeg) picturesFlying++;
    const answer = await post({ ...message, ...timing, sent }, jpeg);
    flying--;
    if (jpeg) picturesFlying--;
    const heard = now();
    if (!picturesFlying && message.picture === number && answer?.held !== number) reference = null;
    if (!answer) {
      dueAt = heard + RETRY_MS;
      return;
    }
    [timing, wanted] = [{ echo: answer.at, heard }, answer.wanted];
    answers++;
    if (jpeg) upload += (heard - sent - trip - upload) / 4;
    else trip += (heard - sent - trip) / 4;
    thin = upload > THIN_MS[thin ? 1 : 0];
  }

  return function onFrame(taken) {
    const time = now();
    const room = Math.min(MOST_IN_FLIGHT, 1 + Math.floor(trip / TRIP_PER_MESSAGE_MS));
    // Word that the table has come to rest is small, so it need not wait for a picture's answer.
    const full = flying >= room;
    if (time < dueAt || (full && !(moving && flying < MOST_IN_FLIGHT))) return;
    if (answers < FIRST_PINGS || !wanted) {
      [reference, moving] = [null, false];
      if (wanted || time - sentAt >= IDLE_MS) send({});
      return;
    }
    const glance = film.hold();
    const changed = !reference || !alike(glance, reference);
    if (changed && full) return;
    // Cards are read once they have lain still, and word of that is far quicker than a picture.
    const cameToRest = moving && !changed;
    moving = changed;
    if (changed) livelyUntil = time + LIVELY_MS;
    const apart = time < livelyUntil ? LIVELY_APART_MS : REFRESH_MS;
    if (changed || (!cameToRest && time - pictureAt >= apart)) {
      [reference, pictureAt] = [glance, time];
      send({ picture: ++number, taken }, film.jpeg(thin ? QUALITY.thin : QUALITY.usual));
    } else if (cameToRest || time - sentAt >= STILL_MS - FRAME_MS / 4) {
      send({ picture: number, taken });
    }
  };
}
