// The countdown, large enough to read from across the room.

import { OTHER, counted, link, shown } from "./common.js";
import { $, reporting, toast } from "./shared/dom.js";
import { call, on } from "./shared/link.js";

const BEEP = { seconds: 0.15, loudness: 0.15, hertz: { go: 880, countdown: 440 } };

let current = null;
let speaker = null;

const stop = reporting(() => call("stop"));

/** For someone who is not looking at the screen. Browsers allow sound only after a click or key. */
function beep(hertz) {
  if (!hertz || document.hidden || !navigator.userActivation?.hasBeenActive) return;
  speaker ??= new AudioContext();
  const tone = new OscillatorNode(speaker, { frequency: hertz });
  const fade = new GainNode(speaker, { gain: BEEP.loudness });
  fade.gain.setTargetAtTime(0, speaker.currentTime, BEEP.seconds / 3);
  tone.connect(fade).connect(speaker.destination);
  tone.start();
  tone.stop(speaker.currentTime + 2 * BEEP.seconds);
}

function words({ label, take, phase, seconds, missed, pose }) {
  if (pose && label !== OTHER) {
    if (phase === "go") return ["Hold it", "Keep your hand up and still."];
    if (missed) return [seconds, "No still hand was seen. Bring it closer."];
    return [seconds, take > 1 ? "Got it. The same pose, turned or moved a little." : "Show the pose to the camera."];
  }
  if (phase === "countdown") {
    if (missed) return [seconds, "No whole movement was seen. Once more."];
    return [seconds, take > 1 ? "Got it. Back to rest for the next." : "Get ready, with your hands at rest."];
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
  if (!cue) return;
  if (cue.phase !== before?.phase) beep(BEEP.hertz[cue.phase]);
  $("#cue").className = cue.phase;
  $("#cue-title").textContent = `${shown(cue.label)} · take ${cue.take} of ${cue.takes}`;
  [$("#cue-word").textContent, $("#cue-note").textContent] = words(cue);
  if (!before) {
    scrollTo(0, 0);
    $("#stop").focus({ preventScroll: true });
  }
});

on("recorded", ({ label, made, takes, pose }) => {
  const done = `Recorded ${counted(made, "take")} of ${shown(label)}.`;
  if (made === takes) return toast(done, { buttons: [link("Test it", "test")] });
  const why = pose ? "No still hand was seen in the last attempts. Keep all of it in view." : "No movement was seen in the last attempts. Keep your hands in view.";
  toast(`${done} ${why}`, { error: true });
});

$("#stop").onclick = stop;
addEventListener("keydown", ({ key }) => key === "Escape" && current && stop());
