// The sheets that a tap opens, which most visits never need.
import { onDemand } from "../lib/on-demand.js";

export const openMenu = onDemand(() => import("./menu.js"), "openMenu");
export const signIn = onDemand(() => import("./menu.js"), "signIn");
export const startGame = onDemand(() => import("./start.js"), "startGame");
export const openReplay = onDemand(() => import("./replay.js"), "openReplay");
export const openPlayers = onDemand(() => import("./players.js"), "openPlayers");
export const askName = onDemand(() => import("./naming.js"), "askName");
