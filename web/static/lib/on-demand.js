// Modules that are fetched when they are first needed, so that a first visit downloads little.
import { get } from "./api.js";
import { attempt } from "./ui.js";

const RELOAD_MS = 1000;

/** Most browsers remember that a module failed to arrive, and only a reload makes them try again. */
export async function reloadWhenReachable(error) {
  if (!(error instanceof TypeError)) throw error;
  await get("/api/me");
  setTimeout(() => location.reload(), RELOAD_MS);
  throw error;
}

/** Stands in for the function `name` of the module that `load` imports. A tap while it loads is dropped. */
export function onDemand(load, name) {
  let loading = false;
  return async (...values) => {
    if (loading) return undefined;
    loading = true;
    const module = await attempt(load().catch(reloadWhenReachable)).finally(() => (loading = false));
    return module && module[name](...values);
  };
}
