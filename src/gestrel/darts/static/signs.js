// What is shown over the board, large enough to read from the oche: a win, or a throw that did not count.

import { $, fill, h } from "./shared/dom.js";

const SIGN_MS = 4000;
const CONFETTI = 60;
const REASONS = {
  unrecognised: () => "Aim for a moment, then throw and follow through.",
  out_of_turn: (name) => `It is ${name}’s turn. If that was ${name}, press the name.`,
};
let expiry;

export function showUncounted(reason, { players, player }) {
  fill($("#uncounted"), h("b", {}, "Not counted"), h("span", {}, REASONS[reason](players[player].name)));
  clearTimeout(expiry);
  expiry = setTimeout(hideUncounted, SIGN_MS);
}

export function hideUncounted() {
  fill($("#uncounted"));
}

export function drawWin({ players, winner }) {
  if (winner === null) return fill($("#win"));
  const tally = players.length > 1 && h("span", {}, players.map(({ wins }) => wins).join(" – "));
  fill($("#win"), h("p", {}, h("b", {}, `${players[winner].name} wins!`), tally));
}

export function throwConfetti() {
  for (let n = 0; n < CONFETTI; n++) {
    const scrap = h("i", { onanimationend: () => scrap.remove() });
    Object.assign(scrap.style, {
      left: `${100 * Math.random()}%`,
      background: `hsl(${360 * Math.random()} 90% 60%)`,
      animationDelay: `${1.5 * Math.random()}s`,
    });
    $("#win").append(scrap);
  }
}
