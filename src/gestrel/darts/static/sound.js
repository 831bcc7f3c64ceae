// The thud of a dart, which tells a player across the room that the throw counted.

let audio;

export function thud() {
  if (!navigator.userActivation?.hasBeenActive) return; // the browser would hold it back until later
  audio ??= new AudioContext();
  const [tone, volume, now] = [audio.createOscillator(), audio.createGain(), audio.currentTime];
  tone.frequency.setValueAtTime(190, now);
  tone.frequency.exponentialRampToValueAtTime(50, now + 0.1);
  volume.gain.setValueAtTime(0.7, now);
  volume.gain.exponentialRampToValueAtTime(0.001, now + 0.16);
  tone.connect(volume).connect(audio.destination);
  tone.start();
  tone.stop(now + 0.16);
}
