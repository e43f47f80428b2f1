// Locks exposure, white balance and focus where the phone allows, so that hands do not change them.

const SETTLING_MS = 2000;
const TAKING_EFFECT_MS = 600;
/** Phones often go dark or blurred on "manual". A lock that changes the picture this much is undone. */
const SPOILT = 1.25;
const LOCKS = {
  exposureMode: ["exposureTime", "iso"],
  whiteBalanceMode: ["colorTemperature"],
  focusMode: ["focusDistance"],
};

const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));

function spoilt(before, after) {
  const shifted = (level, at) => Math.max(level / after.colour[at], after.colour[at] / level) > SPOILT;
  return before.colour.some(shifted) || before.sharpness > after.sharpness * SPOILT;
}

/** Halves the `measured` settings' exposure `stops` times: by its gain, and then by its shutter. */
export async function darken(track, measured, stops) {
  const can = track.getCapabilities();
  const set = { exposureMode: "manual" };
  let share = 0.5 ** stops;
  for (const name of ["iso", "exposureTime"].filter((each) => measured[each] > 0 && can[each])) {
    set[name] = Math.max(measured[name] * share, can[name].min);
    share *= measured[name] / set[name];
  }
  await track.applyConstraints({ advanced: [set] });
}

/** Resolves with "locked" if the exposure is, and otherwise "automatic". `measure` is the film's. */
export async function lock(track, measure, wait = pause) {
  const can = track.getCapabilities?.() ?? {};
  const modes = Object.keys(LOCKS).filter((mode) => ["manual", "continuous"].every((way) => can[mode]?.includes(way)));
  const apply = (set) => track.applyConstraints({ advanced: [set] }).then(() => true, () => false);
  if (!modes.length) return "automatic";
  for (const mode of modes) await apply({ [mode]: "continuous" });
  await wait(SETTLING_MS);
  let exposure = "automatic";
  for (const mode of modes) {
    const [before, now] = [measure(), track.getSettings()];
    const values = LOCKS[mode].filter((name) => now[name] > 0).map((name) => [name, now[name]]);
    const taken = await apply({ [mode]: "manual", ...Object.fromEntries(values) });
    await wait(TAKING_EFFECT_MS);
    if (!taken || track.getSettings()[mode] !== "manual" || spoilt(before, measure())) {
      await apply({ [mode]: "continuous" });
      await wait(TAKING_EFFECT_MS);
    } else if (mode === "exposureMode") {
      exposure = "locked";
    }
  }
  return exposure;
}
