// The two forms: calibrating in three steps, and choosing a game.

import { agreesToLose } from "./question.js";
import { standings } from "./scores.js";
import { $, reporting } from "./shared/dom.js";
import { call } from "./shared/link.js";
import { downward, drawViews } from "./views.js";

const WALK_SECONDS = 5; // from the keyboard to the oche
const MOVED = { degrees: 1, metres: 0.03 }; // less shifts a dart by about the width of the outer bull
const guide = $("#calibrate");
const setup = $("#setup");
const steps = [...guide.querySelectorAll("fieldset")];
let step = 0;
let opened = null; // the state, which no throw changes while a form is open

export function openCalibration(state) {
  opened = state;
  write(state.calibration);
  goTo(0);
}

export function openSetup(state) {
  const { play, regulars } = (opened = state);
  const names = regulars.length ? regulars : ["Player 1"];
  setup.elements.player.forEach((input, n) => (input.value = names[n] ?? ""));
  setup.elements.mode.value = play?.mode ?? "practice";
  setup.elements.straight_out.checked = play?.straight_out ?? false;
  setup.elements.warm_up.checked = false;
  $("#under-way").textContent = play?.is_under_way ? `A game is under way: ${standings(play)}.` : "";
  $("#resume").hidden = !play;
  $("#start").focus({ preventScroll: true });
}

function read() {
  const fields = [...new FormData(guide)];
  return Object.fromEntries(fields.map(([name, text]) => [name, name === "position" ? text : Number(text)]));
}

function write(calibration) {
  for (const [name, value] of Object.entries(calibration)) guide.elements[name].value = value;
  drawViews(calibration, []);
}

function goTo(next) {
  step = next;
  steps.forEach((fieldset, n) => {
    fieldset.hidden = n !== step;
    $("#steps").children[n].ariaCurrent = n === step ? "step" : null;
  });
  $("#next").textContent = step < steps.length - 1 ? "Next" : "Save";
  $("#back").textContent = step ? "Back" : "Cancel";
  $("input:checked, input[type=number]", steps[step]).focus({ preventScroll: true });
}

async function measure() {
  if (!$("#countdown").hidden) return;
  $("#measured").textContent = "";
  $("#countdown").hidden = false;
  try {
    for (let left = WALK_SECONDS; left > 0; left--) {
      $("#countdown b").textContent = left;
      await new Promise((resolve) => setTimeout(resolve, 1000));
    }
    const found = await call("measure", { calibration: read(), height: Number($("#height").value) });
    write(found);
    $("#measured").textContent = `The camera looks ${found.position === "above" ? "down" : "up"} by ${found.tilt}°.`;
  } finally {
    $("#countdown").hidden = true;
  }
}

async function save() {
  const calibration = read();
  const question = "If the camera has moved, the warm-ups may no longer fit.";
  const warm_up =
    opened.has_warm_ups &&
    hasMoved(opened.calibration, calibration) &&
    (await agreesToLose(question, { keep: "Keep them", lose: "Warm up again" }));
  await call("calibrate", { calibration, warm_up });
}

function hasMoved(before, after) {
  const turned = Math.abs(downward(after) - downward(before));
  return turned > MOVED.degrees || Math.abs(after.camera_height - before.camera_height) > MOVED.metres;
}

async function start() {
  if (opened.play?.is_under_way) {
    const question = `End the game that is under way? ${standings(opened.play)}.`;
    const agrees = await agreesToLose(question, { keep: "Keep playing", lose: "Start a new game" });
    if (!agrees) return call("show", { screen: "play" });
  }
  const form = new FormData(setup);
  const names = form.getAll("player").map((name) => name.trim()).filter(Boolean);
  const options = { warm_up: form.has("warm_up"), straight_out: form.has("straight_out") };
  return call("start", { mode: form.get("mode"), names, ...options });
}

guide.noValidate = true; // only the step in view is checked
guide.oninput = () => drawViews(read(), []);
guide.onsubmit = reporting(async (event) => {
  event.preventDefault();
  if (![...steps[step].querySelectorAll("[name]")].every((input) => input.reportValidity())) return;
  if (step < steps.length - 1) goTo(step + 1);
  else await save();
});
setup.onsubmit = reporting((event) => {
  event.preventDefault();
  return start();
});
$("#measure").onclick = reporting(measure);
$("#back").onclick = reporting(() => (step ? goTo(step - 1) : call("show", { screen: "play" })));
$("#resume").onclick = reporting(() => call("show", { screen: "play" }));
