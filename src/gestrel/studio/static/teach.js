// The Teach panel: gestures and their takes, and advice.

import { OTHER, ask, change, counted, draw, link, once, shown, submitting } from "./common.js";
import { play } from "./player.js";
import { $, h } from "./shared/dom.js";
import { call, on } from "./shared/link.js";

const HOW = {
  movement: "On “Go”, do it once and rest. Each take trims itself, and the next one follows.",
  pose: "Show the pose and hold it still. Turn your hand a little between takes.",
};

let course = null;
let learning = true;
let posters = new Map();

const labels = () => [...course.gestures.map(({ label }) => label).filter((l) => l !== OTHER), OTHER];
const record = once((label, takes = Number($("#takes").value)) => {
  const pose = course.labels.includes(label) ? course.poses.includes(label) : $("#sort").value === "pose";
  return call("record", { label, takes, pose });
});

function button(text, label, onclick, style = "quiet") {
  const name = `${text} ${shown(label)}`;
  return h("button", { class: `small ${style}`, "data-key": name, "aria-label": name, onclick }, text);
}

function poster({ name, version }) {
  const image = h("img", { alt: "" });
  call("poster", { take: name, version }).then(
    (jpeg) => (image.src = `data:image/jpeg;base64,${jpeg}`),
    () => {}, // the take's own warning says why
  );
  return image;
}

function takeButton(take, label) {
  const title = take.name.split("/").at(-1).replace(/\.\w+$/, "");
  const attributes = {
    class: take.warning ? "take odd" : "take",
    title: take.warning,
    "data-key": take.name,
    "aria-label": `Replay ${title} of ${shown(label)}${take.warning ? ", which needs a look" : ""}`,
    onclick: () => play(take, label, labels()),
  };
  return h("button", attributes, posters.get(take.name + take.version), h("span", {}, title));
}

function card({ label, takes = [], builtin = false, exists }) {
  const other = label === OTHER;
  const count = [builtin && "built in", (takes.length > 0 || !builtin) && counted(takes.length, "take")].filter(Boolean).join(" + ");
  const heading = h(
    "div",
    { class: "row" },
    h("h3", { class: "grow" }, other ? "Anything else" : label, " ", h("small", {}, count)),
    !other && button("Rename", label, () => rename(label)),
    exists && button("Delete", label, () => change("delete_gesture", { label }, `Deleted ${shown(label)}.`)),
    button("Record", label, () => record(label), ""),
  );
  const body = takes.length
    ? h("div", { class: "takes" }, takes.map((take) => takeButton(take, label)))
    : other && h("p", { class: "muted" }, "Everyday movement that should never count as a gesture.");
  return h("article", { class: "card stack", "data-label": label }, heading, body);
}

function note({ style, text, take, next, isReady }) {
  return h(
    "div",
    { class: `note row ${style}` },
    h("p", { class: "grow" }, text),
    take && h("button", { class: "small", "data-key": `look ${take.name}`, onclick: () => play(take, take.label, labels()) }, "Look"),
    next && h("button", { class: "small primary", "data-key": "next", onclick: () => record(next.label, next.takes) }, "Record now"),
    isReady && link("Test it", "test"),
  );
}

/** There is always exactly one, in a place of fixed height, so that the cards below stay put. */
function nextStep() {
  if (learning) return { style: "", text: "Learning your gestures…" };
  if (course.next) return { style: "next", text: course.next.text, next: course.next };
  if (course.labels.length) return { style: "good", text: "That is enough to go on.", isReady: true };
  return { style: "next", text: "Record a gesture of your own, or add some built-in ones." };
}

function show() {
  if (!course) return;
  const { gestures, faults, advice, tables } = course;
  const takes = gestures.flatMap(({ label, takes }) => takes.map((take) => ({ ...take, label })));
  posters = new Map(takes.map((t) => [t.name + t.version, posters.get(t.name + t.version) ?? poster(t)]));
  const gestureOf = (label) => gestures.find((gesture) => gesture.label === label);
  draw($("#faults"), faults.map((text) => ({ style: "bad", text })), note);
  draw($("#advice"), [nextStep()], note);
  draw($("#gestures"), labels().map((label) => ({ label, ...gestureOf(label), exists: Boolean(gestureOf(label)) })), card);
  const remarks = [
    ...takes.filter((take) => take.warning).map((take) => ({ style: "warn", text: named(take), take })),
    ...advice.filter(({ example }) => !takes.some(({ name }) => name === example)).map(({ message }) => ({ style: "warn", text: message })),
    ...tables.map((table) => (table.warning ? { style: "warn", text: named(table) } : { style: "", text: `${table.name} is learned from its table.` })),
  ];
  draw($("#remarks"), remarks, note);
}

function named({ name, warning }) {
  return warning.startsWith(name) ? warning : `${name}: ${warning}`;
}

async function rename(label) {
  const input = h("input", { value: label, required: true, maxlength: 48, "aria-label": "New name" });
  input.select();
  if ((await ask(`Rename ${label}`, "Rename", input)) && input.value !== label) {
    change("rename", { label, name: input.value }, `Renamed ${label} to ${input.value}.`);
  }
}

const showHow = () => ($("#how").textContent = HOW[$("#sort").value]);

on("studio", ({ kind }) => ($("#sort").hidden = kind !== "colour"));
on("course", (news) => {
  if (!course && !news.gestures.length) $("#name").focus({ preventScroll: true });
  course = news;
  show();
});
on("learning", (news) => {
  learning = news;
  show();
});

submitting($("#new"), async () => {
  await call("record", { label: $("#name").value, takes: Number($("#takes").value), pose: $("#sort").value === "pose" });
  $("#name").value = "";
});
$("#sort").onchange = showHow;
showHow();
