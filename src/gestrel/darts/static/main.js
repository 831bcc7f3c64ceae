// Shows the server's state. A new dart flies first, and is scored when it lands.

import { drawBoard, drawDarts, flash } from "./board.js";
import { openCalibration, openSetup } from "./forms.js";
import { drawReadout, drawScores } from "./scores.js";
import { $, reporting, toast } from "./shared/dom.js";
import { call, on } from "./shared/link.js";
import { mountPreview } from "./shared/preview.js";
import { drawWin, hideUncounted, showUncounted, throwConfetti } from "./signs.js";
import { buzz, fanfare, thud } from "./sound.js";
import { drawViews } from "./views.js";

const SLOW_MOTION = 1.6; // a real flight is over before the eye finds it
const KEYS = { u: "#undo", n: "#new", c: "#recalibrate", s: "#sound", k: "#skip" };
const ESCAPES = { calibrate: "#back", setup: "#resume" };
const OPENERS = { calibrate: openCalibration, setup: openSetup };
const calm = matchMedia("(prefers-reduced-motion: reduce)");
let shown = null;

function receive(state) {
  const [before, dart] = [shown, state.play?.darts.at(-1)];
  const isNew = dart && state.throws > before?.throws;
  shown = state;

  for (const screen of document.querySelectorAll("[data-screen]")) screen.hidden = screen.id !== state.screen;
  $("main").dataset.showing = state.screen;
  $("#undo").disabled = !state.can_undo || state.screen !== "play";
  if (state.screen !== before?.screen) {
    scrollTo(0, 0);
    OPENERS[state.screen]?.(state);
  }
  if (!isNew) return settle(state);
  hideUncounted();
  fly(state, dart, performance.now());
}

function fly(state, dart, began) {
  if (state !== shown) return;
  const flown = (performance.now() - began) / (1000 * SLOW_MOTION * dart.flight);
  if (flown < 1 && !calm.matches && !document.hidden) {
    drawFlights(state, flown);
    requestAnimationFrame(() => fly(state, dart, began));
    return;
  }
  settle(state);
  flash(dart.bed);
  thud();
  if (state.play.winner === null) return;
  fanfare();
  if (!calm.matches) throwConfetti();
}

function settle(state) {
  drawReadout(state);
  if (state.screen !== "play") return;
  drawFlights(state, 1);
  drawScores(state.play);
  drawWin(state.play);
}

function drawFlights({ calibration, play }, flown) {
  drawDarts(play.darts, flown);
  drawViews(calibration, play.darts, flown);
}

$("#undo").onclick = reporting(() => call("undo"));
$("#new").onclick = reporting(() => call("show", { screen: "setup" }));
$("#recalibrate").onclick = reporting(() => call("show", { screen: "calibrate" }));
$("#sound").onclick = () => ($("#sound").ariaPressed = $("#sound").ariaPressed !== "true");
addEventListener("keydown", (event) => {
  const typing = event.target.matches("input:not([type=radio], [type=checkbox])");
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey || $("#question").open) return;
  const key = event.key?.toLowerCase();
  const button = key === "escape" ? ESCAPES[shown?.screen] : !typing && KEYS[key];
  if (button && $(button)?.offsetParent) $(button).click();
});

mountPreview($("#preview"));
on("board", drawBoard);
on("source", (name) => ($("#source").textContent = name));
on("problem", (message) => toast(message, { error: true }));
on("state", receive);
on("uncounted", (reason) => {
  if (!shown?.play) return;
  showUncounted(reason, shown.play);
  buzz();
});
