// The page for spectators, players and the host.
import { byId, h, render } from "../lib/dom.js";
import { icon } from "../lib/icons.js";
import { connect } from "./context.js";
import { cameraPanel, deviceWarnings, watchCamera } from "./devices.js";
import { dock } from "./dock.js";
import { photoFinish } from "./finish.js";
import { frozenButton, frozenOnTop, frozenPicture } from "./frozen.js";
import { guideButton } from "./guide.js";
import { header } from "./header.js";
import { headline, notices, ruling } from "./headline.js";
import { othersQuestions } from "./questions.js";
import { rounds } from "./rounds.js";
import { scores } from "./scores.js";
import { openMenu, startGame } from "./sheets.js";
import { listenForKeys } from "./stand-ins.js";
import { tonight } from "./tonight.js";
import { welcome } from "./welcome.js";

// A new game, its end or a frozen picture brings the top of the page back into view.
let shownChapter;

function game(ctx) {
  return [
    frozenPicture(ctx),
    headline(ctx),
    ruling(ctx),
    tonight(ctx),
    notices(ctx),
    othersQuestions(ctx),
    h(".board.stack", { key: ctx.state.id }, ctx.game.board?.(ctx)),
    frozenButton(ctx),
    photoFinish(ctx),
    scores(ctx),
    rounds(ctx),
  ];
}

/** The first run ends at `/#new/GAME`, which opens the form at that game. */
function startIfAsked(ctx) {
  const asked = location.hash.match(/^#new\/(.*)/);
  if (!asked || !ctx.host) return;
  history.replaceState(null, "", "/");
  startGame(ctx, asked[1]);
}

function draw(ctx) {
  const menu = { "aria-label": "Menu", onclick: () => openMenu(ctx) };
  const warnings = deviceWarnings(ctx);
  const content = [
    ctx.host && warnings,
    ctx.state.game ? game(ctx) : welcome(ctx),
    cameraPanel(ctx),
    !ctx.host && warnings,
  ];
  document.body.dataset.role = ctx.role;
  render(byId("top"), header(ctx, guideButton(ctx), h("button.quiet.round", menu, icon("menu"))));
  render(byId("main"), h(".page.stack", content));
  render(byId("dock"), dock(ctx));
  const chapter = `${ctx.state.id} ${ctx.state.over} ${frozenOnTop(ctx)}`;
  if (chapter !== shownChapter) byId("main").scrollTo(0, 0);
  shownChapter = chapter;
  startIfAsked(ctx);
}

const ctx = connect(draw);
listenForKeys(ctx);
watchCamera(ctx);
