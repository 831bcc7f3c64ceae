// Corrections. Each shows the movement before it saves it.

import { OTHER, ask, change, clock, draw, once, shown } from "./common.js";
import { Film } from "./film.js";
import { choose, isCorrected, isHeld, log } from "./log.js";
import { $, h } from "./shared/dom.js";
import { call, on } from "./shared/link.js";

let labels = [];
// The chosen row's film. The server keeps its frames for as long as it is the last one asked for.
let replay = { id: null };

const lastEvent = () => log.moments.findLast((moment) => moment.spotted && isHeld(moment));

const correct = once(async (label) => {
  const id = log.chosen?.id ?? (await confirmed(label));
  if (!id) return;
  if (await change("correct", { label, moment: id }, `Saved as ${label === OTHER ? "" : "a take of "}${shown(label)}.`)) choose(null);
});

/** With no row chosen, the server says which movement it takes to be meant, and the user agrees. */
async function confirmed(label) {
  const found = await (label === OTHER ? call("excerpt", { moment: lastEvent().id }) : call("find_missed", { label }));
  const film = await Film.of(found.film);
  const canvas = h("canvas", { class: "film", width: 640, role: "img", "aria-label": "The movement" });
  film.play(canvas);
  const agreed = await ask(`Save this as ${shown(label)}?`, "Save", canvas);
  film.stop();
  return agreed && found.id;
}

async function replayChosen() {
  const id = log.chosen?.id ?? null;
  if (id === replay.id) return;
  replay.film?.stop();
  const own = (replay = { id });
  if (!id) return;
  const film = await call("excerpt", { moment: id }).then(({ film }) => Film.of(film), () => null);
  if (replay !== own) return;
  Object.assign(replay, { film, isGone: !film });
  film?.play($("#replay"));
  show();
}

function about(chosen) {
  if (!chosen) return "Choose a row of the log, or just say what went wrong.";
  if (isCorrected(chosen)) return "That movement is corrected already.";
  return replay.isGone ? "That movement is no longer held. Do it again." : `This movement, at ${clock(chosen.when.end)}, will be saved.`;
}

function show() {
  replayChosen();
  const { chosen } = log;
  const wrong = chosen ?? lastEvent();
  const isClosed = Boolean(chosen) && (isCorrected(chosen) || Boolean(replay.isGone));
  $("#correct").hidden = !labels.length;
  $("#replay").hidden = !replay.film;
  $("#which").textContent = about(chosen);
  $("#not-gesture").disabled = !wrong || isCorrected(wrong) || isClosed;
  const button = ({ label }) => h("button", { class: "small", "data-key": `missed ${label}`, disabled: isClosed, onclick: () => correct(label) }, label);
  draw($("#missed"), labels.map((label) => ({ label, isClosed })), button);
}

on("course", (course) => {
  labels = course.labels;
  show();
});
document.addEventListener("log", show);
$("#not-gesture").onclick = () => correct(OTHER);
