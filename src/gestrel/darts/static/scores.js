// The scoreboard, the caller and the figures of the last throw.

import { $, fill, h, reporting } from "./shared/dom.js";
import { call } from "./shared/link.js";

const TON = 100;

export function drawScores(play) {
  const players = play.players.map(({ name, score, average }, n) =>
    h(
      "div",
      { class: "card player", "aria-current": n === play.player && "true" },
      h("div", { class: "grow" }, h("h3", {}, name), h("small", {}, `${average.toFixed(1)} a turn`)),
      h("output", {}, score),
    ),
  );
  const panel = play.warm_up ? warmUp(play) : turn(play);
  fill($("#scores"), h("div", { id: "turn", class: "card stack" }, panel), players);
  $("#again")?.focus({ preventScroll: true });

  const [text, tone] = called(play);
  const passes = !play.warm_up && play.player !== play.turn.player;
  const news = play.winner === null ? passes && "next" : "wins";
  fill($("#call"), h("b", { class: tone }, text), news && h("span", {}, `${play.players[play.player].name} ${news}`));
}

export function drawReadout({ play, estimated }) {
  const dart = play?.darts.at(-1);
  const note = "A webcam sees no depth, so the speed is estimated. Aim by where you hold your hand.";
  const how = [
    "Face the camera, and raise an imaginary dart beside your head.",
    "Aim for as long as you like, then throw and follow through. Keep your hand in the picture.",
  ];
  fill(
    $("#readout"),
    h("h2", {}, dart ? "Last throw" : "How to throw"),
    dart ? figures(dart, estimated) : how.map((text) => h("p", { class: "muted" }, text)),
    estimated && h("p", { class: "note" }, note),
  );
}

function figures({ speed, azimuth, elevation, x, y, usual }, estimated) {
  const sided = (value, unit, more, less) =>
    Math.round(value) ? `${Math.abs(Math.round(value))}${unit} ${value > 0 ? more : less}` : "as usual";
  const rows = {
    [estimated ? "Speed, estimated" : "Speed"]: `${speed.toFixed(1)} m/s`,
    Strength: sided(100 * (speed / usual.speed - 1), "%", "harder", "softer"),
    Line: sided(azimuth - usual.azimuth, "°", "right", "left"),
    Height: sided(elevation - usual.elevation, "°", "higher", "lower"),
    "From the bull": `${(100 * Math.hypot(x, y)).toFixed(1)} cm`,
  };
  return h("dl", {}, Object.entries(rows).flatMap(([name, value]) => [h("dt", {}, name), h("dd", {}, value)]));
}

function warmUp({ warm_up: { done, of }, players, player }) {
  const slots = Array.from({ length: of }, (_, n) => h("span", { class: n < done ? "done" : "empty" }, n + 1));
  const skip = reporting(() => call("skip"));
  return [
    h("h2", {}, `Warm up, ${players[player].name}`),
    h("p", { class: "muted" }, "Throw at the bull, as hard or as gently as you mean to play."),
    h("div", { class: "slots" }, slots),
    h("button", { id: "skip", class: "quiet small", "data-key": "skip", onclick: skip }, "Skip ", h("kbd", {}, "K")),
  ];
}

function turn({ turn, players, player, winner, checkout, mode }) {
  const slots = [0, 1, 2].map((n) => h("span", { class: n >= turn.beds.length && "empty" }, turn.beds[n] ?? "•"));
  const names = players.map(({ name }) => name);
  const total = turn.bust ? "Bust" : turn.total;
  const rematch = reporting(() => call("start", { mode, names, warm_up: false }));
  return [
    h("div", { class: "row" }, h("h2", { class: "grow" }, names[turn.player]), h("b", { id: "total" }, total)),
    h("div", { class: "slots" }, slots),
    h("p", { class: "muted" }, `${names[player]} ${winner === null ? "to throw" : "wins"}`),
    checkout.length > 0 && h("p", { class: "checkout" }, `Finish with ${checkout.join(" · ")}`),
    winner !== null && h("button", { id: "again", class: "primary", onclick: rematch }, "Play again"),
  ];
}

function called({ warm_up, turn, winner }) {
  const last = turn.beds.at(-1);
  if (warm_up) return ["Warm-up", ""];
  if (winner !== null) return ["Game shot!", "great"];
  if (turn.bust) return ["Bust", "bad"];
  if (turn.total >= TON && turn.beds.length === 3) return [`${turn.total}!`, "great"];
  return [last ?? "Game on", /^[TDB]/.test(last) ? "great" : last === "Miss" ? "bad" : ""];
}
