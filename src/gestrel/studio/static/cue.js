// The countdown, large enough to read from across the room.

import { OTHER, shown } from "./common.js";
import { $, reporting, toast } from "./shared/dom.js";
import { call, on } from "./shared/link.js";

let current = null;
let stopped = false;

const stop = reporting(() => {
  stopped = true;
  return call("stop");
});

function words({ label, phase, seconds, missed }) {
  if (phase === "countdown") {
    return [seconds, missed ? "No movement was seen. Once more." : "Get ready, with your hands at rest."];
  }
  if (phase === "steady") return ["Hold still", "The take starts from rest."];
  if (label === OTHER) return ["Act natural", `Sit, talk, drink, fidget. No gestures. ${seconds} s`];
  return ["Go", "Do it once, then rest."];
}

on("cue", (cue) => {
  const before = current;
  current = cue;
  $("#cue").hidden = !cue;
  document.body.classList.toggle("recording", Boolean(cue));
  if (!cue) {
    if (before && !stopped) toast("Recording has ended. Try your gestures under Test.");
    stopped = false;
    return;
  }
  $("#cue").className = cue.phase;
  $("#cue-title").textContent = `${shown(cue.label)} · take ${cue.take} of ${cue.takes}`;
  [$("#cue-word").textContent, $("#cue-note").textContent] = words(cue);
  if (!before) {
    scrollTo(0, 0);
    $("#stop").focus({ preventScroll: true });
  }
});

$("#stop").onclick = stop;
addEventListener("keydown", ({ key }) => key === "Escape" && current && stop());
