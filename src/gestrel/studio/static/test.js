// The Test panel: the verdict on a movement, its meters, and what the model saw.

import { link, meter, percent, sentence, setMeter, whyNoGestures } from "./common.js";
import { choose, isHeld, log } from "./log.js";
import { $, fill, h } from "./shared/dom.js";
import { call, on } from "./shared/link.js";

const FLASH_MS = 1800;
const WAY_BACK_SECONDS = 1.5;
const MOST_METERS = 6;

let labels = [];
let learning = true;
let threshold = 0.5;
let explained = null;
let flashed = null;
let flashTimer = 0;

/** Every gesture in its own place; but of many, only the nearest. */
function meters(matches = []) {
  const ranked = [...new Set([...matches.map(({ label }) => label), ...labels])].filter((label) => labels.includes(label));
  return (labels.length > MOST_METERS ? ranked.slice(0, MOST_METERS) : labels).flatMap((label) => {
    const match = matches.find((each) => each.label === label);
    const [bar, mark] = [meter(label), h("b")];
    setMeter(bar, match?.confidence ?? 0, match?.accepted);
    mark.style.left = percent(threshold);
    bar.append(mark);
    return [h("span", {}, label), bar, h("span", { class: "muted" }, match ? percent(match.confidence) : "–")];
  });
}

/** The last row; but a gesture's own, rather than that of the hand's way back from it. */
function latest() {
  const last = log.moments.at(-1);
  return log.moments.findLast(({ spotted, when }) => spotted && last.when.end - when.end < WAY_BACK_SECONDS) ?? last;
}

function title(moment) {
  if (!labels.length) return whyNoGestures(learning, "No gestures to test yet");
  if (!moment) return "Try a gesture";
  const { spotted, matches: [best] } = moment;
  if (spotted) return `Spotted ${best.label}`;
  return best.accepted ? `Like ${best.label}, but not reported` : "Not a gesture";
}

async function explain(moment) {
  if (!moment || moment.id === explained || document.body.dataset.panel !== "test") return;
  explained = moment.id;
  const answer = await call("explain", { moment: moment.id }).catch(() => null);
  if (moment.id !== explained) return;
  $("#entities").hidden = !answer;
  if (!answer) return;
  $("#sentence").textContent = answer.sentence;
  fill(
    $("#words"),
    answer.words.map((line) => h("p", {}, `${sentence(line)}.`)),
    answer.differences.map((line) => h("p", {}, `Unlike ${moment.matches[0].label}: ${line}.`)),
  );
  // The drawing holds only the library's own words and numbers, never a name.
  $("#blocks").innerHTML = answer.blocks ?? "";
  $("#detail").hidden = !answer.blocks;
}

function show() {
  const moment = log.chosen ?? latest();
  $("#teach-first").hidden = learning || labels.length > 0;
  $("#verdict").textContent = title(moment);
  $("#unpin").hidden = !log.chosen;
  $("#meters").hidden = $("#legend").hidden = !labels.length;
  fill($("#meters"), meters(moment?.matches));
  flash(log.moments.findLast(({ spotted }) => spotted));
  explain(moment);
}

function flash(moment) {
  if (!moment || moment.id === flashed || !isHeld(moment)) return;
  flashed = moment.id;
  Object.assign($("#spotted"), { textContent: moment.matches[0].label, hidden: false });
  clearTimeout(flashTimer);
  flashTimer = setTimeout(() => ($("#spotted").hidden = true), FLASH_MS);
}

fill($("#teach-first"), link("Teach one", "teach"));
on("studio", (studio) => (threshold = studio.threshold));
on("course", (course) => {
  labels = course.labels;
  show();
});
on("learning", (news) => {
  learning = news;
  show();
});
for (const topic of ["panel", "log"]) document.addEventListener(topic, show);
$("#unpin").onclick = () => choose(null);
