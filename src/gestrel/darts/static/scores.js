// The scoreboard, the caller and the figures of the last throw.

import { $, fill, h, reporting } from "./shared/dom.js";
import { call } from "./shared/link.js";

const TON = 100;

export function drawScores(play) {
  const isWon = play.winner !== null;
  fill($("#turn"), isWon ? result(play) : play.warm_up ? warmUp(play) : turn(play));
  fill($("#players"), play.players.map((player, n) => card(play, player, n)));
  $("#again")?.focus({ preventScroll: true });

  const [text, tone] = called(play);
  const passes = !isWon && !play.warm_up && play.last_turn && play.last_turn.player !== play.player;
  fill($("#call"), h("b", { class: tone }, text), passes && h("span", {}, `${play.players[play.player].name} next`));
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

/** Such as "Ann 141, Bob 220". */
export function standings({ players }) {
  return players.map(({ name, score }) => `${name} ${score}`).join(", ");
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

/** Pressing it gives that player the next dart. */
function card(play, { name, score, average, wins, may_throw }, player) {
  const attributes = {
    class: "card player",
    "aria-current": player === (play.winner ?? play.player) && "true",
    "data-key": `player ${player}`,
    disabled: !may_throw,
    onclick: reporting(() => call("step_up", { player })),
  };
  const record = `${average.toFixed(1)} a turn${wins ? ` · won ${wins}` : ""}`;
  return h("button", attributes, h("b", {}, name), h("small", {}, record), h("output", {}, score));
}

function warmUp({ warm_up: { done, of }, players, player }) {
  const slots = Array.from({ length: of }, (_, n) => h("span", { class: n < done ? "done" : "empty" }, n + 1));
  const skip = { id: "skip", class: "quiet small", "data-key": "skip", onclick: reporting(() => call("skip")) };
  return [
    heading(`Warm up, ${players[player].name}`, h("button", skip, "Skip ", h("kbd", {}, "K"))),
    h("div", { class: "slots" }, slots),
    h("p", { class: "muted" }, "Throw at the bull, as you mean to play."),
  ];
}

/** All of it is about the player who throws next. */
function turn({ turn, players, player, checkout, round, rounds }) {
  const slots = [0, 1, 2].map((n) => h("span", { class: n >= turn.beds.length && "empty" }, turn.beds[n] ?? "•"));
  const stage = round > (rounds ?? Infinity) ? "Deciding round" : `Round ${round}${rounds ? ` of ${rounds}` : ""}`;
  return [
    heading(`${players[player].name} to throw`, h("b", { id: "total" }, turn.total)),
    h("div", { class: "slots" }, slots),
    checkout.length
      ? h("p", { class: "checkout" }, `Finish with ${checkout.join(" · ")}`)
      : h("p", { class: "muted" }, stage),
  ];
}

function result({ players, winner }) {
  const { name, thrown, best_turn } = players[winner];
  const rematch = reporting(() => call("rematch"));
  return [
    heading(`${name} wins`),
    h("p", { class: "muted" }, `${thrown} darts, and a best turn of ${best_turn}`),
    h("button", { id: "again", class: "primary", onclick: rematch }, "Play again"),
  ];
}

function heading(text, beside) {
  return h("div", { class: "heading" }, h("h2", { class: "grow" }, text), beside);
}

function called({ warm_up, last_turn: turn, winner }) {
  if (warm_up) return ["Warm-up", ""];
  if (!turn) return ["Game on", ""];
  if (winner !== null) return ["Game shot!", "great"];
  if (turn.bust) return ["Bust", "bad"];
  if (turn.total >= TON && turn.beds.length === 3) return [`${turn.total}!`, "great"];
  const last = turn.beds.at(-1);
  return [last, /^[TDB]/.test(last) ? "great" : last === "Miss" ? "bad" : ""];
}
