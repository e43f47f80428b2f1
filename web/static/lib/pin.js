// The form that trades the host's PIN for a cookie.
import { ApiError, post } from "./api.js";
import { h } from "./dom.js";

export function pinForm(onSignedIn) {
  const problem = h("p.problem", { id: "pin-problem", role: "alert" });
  const pin = h("input.pin", {
    type: "password",
    inputmode: "numeric",
    autocomplete: "current-password",
    required: true,
    autofocus: true,
    "aria-describedby": "pin-problem",
  });

  async function onsubmit(event) {
    event.preventDefault();
    try {
      await post("/api/sign-in", { pin: pin.value });
    } catch (error) {
      if (!(error instanceof ApiError)) throw error;
      problem.textContent = error.message;
      pin.select();
      return;
    }
    onSignedIn();
  }

  function useLetters(event) {
    pin.inputMode = "text";
    pin.focus();
    event.currentTarget.remove();
  }

  return h(
    "form.stack",
    { onsubmit, keep: true },
    h("p.muted", "The host runs the game. The PIN was printed when the table was set up."),
    h("label.field", "Host’s PIN", pin),
    problem,
    h("button.primary.big", "Sign in"),
    h("button.quiet.touch-only", { type: "button", onclick: useLetters }, "Show letters too"),
  );
}
