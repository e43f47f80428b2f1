// Not a module, so that it runs before the first paint and a dark room gets no white flash.
{
  const dark = matchMedia("(prefers-color-scheme: dark)");
  const chosen = () => {
    try {
      return JSON.parse(localStorage.getItem("theme"));
    } catch {
      return null; // Storage is switched off in this browser.
    }
  };
  const apply = (theme = chosen()) => {
    const automatic = dark.matches ? "dark" : "light";
    document.documentElement.dataset.theme = ["light", "dark"].includes(theme) ? theme : automatic;
  };
  apply();
  dark.addEventListener("change", () => apply());
  addEventListener("themechoice", (event) => apply(event.detail));
}
