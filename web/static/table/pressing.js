// A buzzer acts as the finger lands. A click would come only when it lifts.

const CLICK_FOLLOWS_MS = 700;
let handledAt = -Infinity;

const isPressKey = (event) => event.key === "Enter" || event.key === " ";

/** Properties for a button that calls `press(event)` once, by touch, mouse, key or screen reader. */
export function onPress(press) {
  const note = (event) => {
    handledAt = event.timeStamp;
  };
  return {
    onpointerdown(event) {
      note(event);
      if (event.button === 0) press(event);
    },
    onpointerup: note,
    onkeydown(event) {
      if (!isPressKey(event)) return;
      note(event);
      if (!event.repeat) press(event);
    },
    onkeyup: (event) => isPressKey(event) && note(event),
    // Assistive technology may send nothing but the click.
    onclick: (event) => event.timeStamp - handledAt > CLICK_FOLLOWS_MS && press(event),
    oncontextmenu: (event) => event.preventDefault(),
  };
}
