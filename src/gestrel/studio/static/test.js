// The Test panel: meters, the explanation, the log, and corrections.

import { OTHER, change, link, sentence } from "./common.js";
import { $, fill, h } from "./shared/dom.js";
import { call, on } from "./shared/link.js";

const FLASH_MS = 1800;

let labels = [];
let threshold = 0.5;
let log = { moments: [], oldestHeld: null };
let corrected = [];
let pinned = null;
let explained = "";
let flashed = null;
let flashTimer = 0;

const isHeld = (moment) => log.oldestHeld !== null && moment.id >= log.oldestHeld;
const isCorrected = (moment) => corrected.some(([start, end]) => start < moment.end && moment.start < end);
const isOpen = (moment) => isHeld(moment) && !isCorrected(moment);
const clock = (time) => `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
const percent = (share) => `${Math.floor(100 * share)}%`;

function meter(label, match) {
  const [level, bar] = [h("i"), h("b")];
  level.style.width = percent(match?.confidence ?? 0);
  bar.style.left = percent(threshold);
  const attributes = {
    class: match?.accepted ? "meter passed" : "meter",
    role: "meter",
    "aria-label": label,
    "aria-valuenow": Math.floor(100 * (match?.confidence ?? 0)),
  };
  return [h("span", {}, label), h("div", attributes, level, bar), h("span", { class: "muted" }, match ? percent(match.confidence) : "–")];
}

function title({ event, matches: [best] }) {
  if (event) return `Spotted ${event.label}`;
  return best.accepted ? `Like ${best.label}, but not reported` : "Not a gesture";
}

function row(moment) {
  const attributes = {
    class: moment.event ? "quiet event" : "quiet",
    "data-key": moment.id,
    "aria-pressed": String(moment.id === pinned),
    onclick: () => pin(moment.id === pinned ? null : moment.id),
  };
  const [best] = moment.matches;
  const text = moment.event ? moment.event.label : `passed over, nearest ${best.label}`;
  const mark = isCorrected(moment) && h("small", {}, "corrected");
  const cells = [h("time", {}, clock(moment.end)), h("span", { class: "grow" }, text), mark, percent(best.confidence)];
  return h("li", {}, h("button", attributes, cells));
}

function showCorrections(chosen) {
  const wrong = chosen ?? log.moments.findLast((moment) => moment.event && isHeld(moment));
  $("#which").textContent = wrong?.event ? `${wrong.event.label} at ${clock(wrong.end)}` : "";
  Object.assign($("#not-gesture"), {
    disabled: !wrong || !isOpen(wrong),
    onclick: () => change("correct", { label: OTHER, moment: wrong.id }, "Saved as anything else."),
  });
  const missed = (label) => {
    const onclick = () => change("correct", { label, moment: chosen?.id ?? 0 }, `Saved as a take of ${label}.`);
    return h("button", { class: "small", "data-key": label, disabled: chosen && !isOpen(chosen), onclick }, label);
  };
  fill($("#missed"), h("span", { class: "muted" }, "You missed this one:"), labels.map(missed));
}

async function explain(moment) {
  const key = moment ? `${moment.id} ${moment.end}` : "";
  if (key === explained || document.body.dataset.panel !== "test") return;
  explained = key;
  if (moment && $("#entities").hidden) {
    fill($("#words"), h("p", { class: "muted" }, "Describing the movement…"));
    $("#entities").hidden = false;
  }
  const answer = moment && (await call("explain", { moment: moment.id }).catch(() => null));
  if (key !== explained) return;
  const { words = [], differences = [], blocks = null } = answer ?? {};
  fill(
    $("#words"),
    words.map((line) => h("p", {}, `${sentence(line)}.`)),
    differences.map((line) => h("p", { class: "muted" }, `Unlike ${moment.matches[0].label}: ${line}.`)),
  );
  // The drawing holds only the library's own words and numbers, never a name.
  $("#blocks").innerHTML = blocks ?? "";
  $("#blocks").hidden = !blocks;
  $("#entities").hidden = !answer;
}

function show() {
  const chosen = log.moments.find(({ id }) => id === pinned);
  const moment = chosen ?? log.moments.at(-1);
  const waiting = labels.length ? "Try a gesture" : "No gestures to test yet";
  fill($("#elsewhere"), !labels.length && link("Teach one", "teach"));
  $("#verdict").textContent = moment && labels.length ? title(moment) : waiting;
  $("#unpin").hidden = !chosen;
  $("#meters").hidden = $("#legend").hidden = $("#correct").hidden = !labels.length;
  $("#log-card").hidden = !log.moments.length;
  fill($("#meters"), labels.flatMap((label) => meter(label, moment?.matches.find((m) => m.label === label))));
  fill($("#log"), log.moments.toReversed().map(row));
  showCorrections(chosen);
  explain(moment);
}

function pin(id) {
  pinned = id;
  show();
}

function flash(moment) {
  if (!moment || moment.id === flashed || !isHeld(moment)) return;
  flashed = moment.id;
  Object.assign($("#spotted"), { textContent: moment.event.label, hidden: false });
  clearTimeout(flashTimer);
  flashTimer = setTimeout(() => ($("#spotted").hidden = true), FLASH_MS);
}

on("studio", (studio) => (threshold = studio.threshold));
on("course", (course) => {
  labels = course.labels;
  show();
});
on("corrected", (times) => {
  corrected = times;
  show();
});
on("log", (news) => {
  log = news;
  flash(log.moments.findLast(({ event }) => event));
  show();
});
document.addEventListener("panel", show);
$("#unpin").onclick = () => pin(null);
