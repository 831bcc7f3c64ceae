// The two forms: calibrating in three steps, and choosing a game.

import { $, reporting } from "./shared/dom.js";
import { call } from "./shared/link.js";
import { drawViews } from "./views.js";

const WALK_SECONDS = 5; // from the keyboard to the oche
const guide = $("#calibrate");
const setup = $("#setup");
const steps = [...guide.querySelectorAll("fieldset")];
let step = 0;

export function openCalibration({ calibration }) {
  write(calibration);
  goTo(0);
}

export function openSetup({ play, regulars }) {
  const names = regulars.length ? regulars : ["Player 1"];
  setup.elements.player.forEach((input, n) => (input.value = names[n] ?? ""));
  setup.elements.mode.value = play?.mode ?? "practice";
  setup.elements.warm_up.checked = false;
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

guide.noValidate = true; // only the step in view is checked
guide.oninput = () => drawViews(read(), []);
guide.onsubmit = reporting(async (event) => {
  event.preventDefault();
  if (![...steps[step].querySelectorAll("[name]")].every((input) => input.reportValidity())) return;
  if (step < steps.length - 1) goTo(step + 1);
  else await call("calibrate", { calibration: read() });
});
setup.onsubmit = reporting((event) => {
  event.preventDefault();
  const form = new FormData(setup);
  const names = form.getAll("player").map((name) => name.trim()).filter(Boolean);
  return call("start", { mode: form.get("mode"), names, warm_up: form.has("warm_up") });
});
$("#measure").onclick = reporting(measure);
$("#back").onclick = reporting(() => (step ? goTo(step - 1) : call("show", { screen: "play" })));
$("#resume").onclick = reporting(() => call("show", { screen: "play" }));
