// Sounds, which tell a player across the room what became of a throw.

import { $ } from "./shared/dom.js";

const FANFARE = [523, 659, 784, 1047]; // Hz: a major chord
let audio;

export function thud() {
  play({ from: 190, to: 50, seconds: 0.16, volume: 0.7 });
}

export function buzz() {
  for (const delay of [0, 0.16]) play({ from: 160, seconds: 0.12, volume: 0.15, type: "square", delay });
}

export function fanfare() {
  FANFARE.forEach((from, n) => play({ from, seconds: 0.7, volume: 0.3, type: "triangle", delay: 0.25 + 0.14 * n }));
}

function play({ from, to = from, seconds, volume, type = "sine", delay = 0 }) {
  if ($("#sound").ariaPressed !== "true") return;
  if (!navigator.userActivation?.hasBeenActive) return; // the browser would hold it back until later
  audio ??= new AudioContext();
  const [tone, gain, start] = [new OscillatorNode(audio, { type }), audio.createGain(), audio.currentTime + delay];
  tone.frequency.setValueAtTime(from, start);
  tone.frequency.exponentialRampToValueAtTime(to, start + 0.6 * seconds);
  gain.gain.setValueAtTime(volume, start);
  gain.gain.exponentialRampToValueAtTime(0.001, start + seconds);
  tone.connect(gain).connect(audio.destination);
  tone.start(start);
  tone.stop(start + seconds);
}
