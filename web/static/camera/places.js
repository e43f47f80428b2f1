// The seats and other places on the picture. Each can be dragged, picked and then put down
// with a tap, or moved with the arrow keys.
import { post } from "../lib/api.js";
import { h } from "../lib/dom.js";
import { seatBadge } from "../lib/people.js";
import { attempt } from "../lib/ui.js";
import { at, nudged, pointOf } from "./viewer.js";

const DRAG_PX = 6;
const HIGH = 0.25;

const seatOf = (name) => name.match(/^seat-(\d+)$/)?.[1];

/** `onMoved` runs after the host has moved anything. */
export function placeEditor(draw, onMoved) {
  const moving = new Map(); // Where places are shown until the table has agreed.
  let places = {};
  let picked = null;
  let grip = null;
  let sending = Promise.resolve();

  const pointFor = (name) => moving.get(name) ?? places[name].point;

  function act(action, done = () => {}) {
    // One at a time, so that quick key presses arrive in order.
    sending = sending.then(async () => {
      const state = await attempt(post("/api/actions", action));
      if (state) places = state.places ?? {};
      done();
      draw();
      if (state) onMoved();
    });
  }

  function put(name, point) {
    moving.set(name, point);
    draw();
    act({ action: "place", name, point }, () => moving.get(name) === point && moving.delete(name));
  }

  function pick(name) {
    picked = picked === name ? null : name;
    draw();
  }

  function nudge(name, event) {
    const point = nudged(pointFor(name), event);
    if (point) put(name, point);
  }

  function dragging(name) {
    return {
      onpointerdown(event) {
        grip = { name, x: event.clientX, y: event.clientY, moved: false };
        event.currentTarget.setPointerCapture(event.pointerId);
      },
      onpointermove(event) {
        if (grip?.name !== name) return;
        grip.moved ||= Math.hypot(event.clientX - grip.x, event.clientY - grip.y) > DRAG_PX;
        if (!grip.moved) return;
        moving.set(name, pointOf(event));
        draw();
      },
      onpointerup(event) {
        if (grip?.name !== name) return;
        if (grip.moved) put(name, pointOf(event));
        else pick(name);
        grip = null;
      },
      onpointercancel() {
        grip = null;
        moving.delete(name);
        draw();
      },
      // A click with no pointer behind it comes from a keyboard or a screen reader.
      onclick: (event) => event.detail === 0 && pick(name),
    };
  }

  function choice(name) {
    return { key: name, "aria-pressed": picked === name, onkeydown: (event) => nudge(name, event) };
  }

  function marker([name, { label }]) {
    const point = pointFor(name);
    const look = [point[1] < HIGH && "high", seatOf(name) && "seat"];
    return h(
      "button.marker.place",
      { ...choice(name), ...dragging(name), class: look, style: at(point) },
      seatOf(name) ?? [...label][0],
      h("span.marker-label", ` ${label}`),
    );
  }

  function putDown(event) {
    const name = picked;
    picked = null;
    put(name, pointOf(event));
  }

  return {
    set(latest) {
      places = latest ?? {};
      if (!(picked in places)) picked = null;
    },
    overlay: () => [picked && h(".target", { onclick: putDown }), Object.entries(places).map(marker)],
    panel() {
      const entries = Object.entries(places);
      if (!entries.length) {
        return [h("h2", "Places"), h("p.muted", "Start a card game, and its seats appear on the picture.")];
      }
      const hint = picked
        ? `Now tap the picture where ${places[picked].label} is, or use the arrow keys.`
        : "Drag each marker to where it belongs. Or pick one here, then tap the picture.";
      const reset = () => act({ action: "reset-places" });
      return [
        h(".row.spread", h("h2", "Places"), h("button.quiet", { onclick: reset }, "Reset")),
        h("p.muted.address", { role: "status" }, hint),
        h(
          ".seat-buttons",
          entries.map(([name, { label }]) =>
            h(
              "button",
              { ...choice(name), onclick: () => pick(name) },
              seatOf(name) && seatBadge(seatOf(name)),
              h("span.name", label),
            ),
          ),
        ),
      ];
    },
  };
}
