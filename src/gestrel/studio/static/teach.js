// The Teach panel: gestures and their takes, advice, and the ways to add more.

import { OTHER, ask, change, counted, link, shown } from "./common.js";
import { play } from "./player.js";
import { $, fill, h, reporting, toast } from "./shared/dom.js";
import { call, on, post } from "./shared/link.js";

let course = { gestures: [] };
let builtin = [];
let posters = new Map();

const labels = () => [...course.gestures.map(({ label }) => label).filter((l) => l !== OTHER), OTHER];
const record = reporting((label, takes = Number($("#takes").value)) => call("record", { label, takes }));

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

function card({ label, takes }) {
  const other = label === OTHER;
  const heading = h(
    "div",
    { class: "row" },
    h("h3", { class: "grow" }, other ? "Anything else" : label, " ", h("small", {}, counted(takes.length, "take"))),
    !other && button("Rename", label, () => rename(label)),
    takes.length > 0 && button("Delete", label, () => change("delete_gesture", { label }, `Deleted ${shown(label)}.`)),
    button("Record", label, () => record(label), ""),
  );
  const body = takes.length
    ? h("div", { class: "takes" }, takes.map((take) => takeButton(take, label)))
    : h("p", { class: "muted" }, "Everyday movement that should never count as a gesture.");
  return h("article", { class: "card stack", "data-label": label }, heading, body);
}

function note(style, text, action) {
  return h("div", { class: `note row ${style}` }, h("p", { class: "grow" }, text), action);
}

function showCourse() {
  const takes = course.gestures.flatMap(({ label, takes }) => takes.map((take) => ({ ...take, label })));
  posters = new Map(takes.map((t) => [t.name + t.version, posters.get(t.name + t.version) ?? poster(t)]));
  const takesOf = (label) => course.gestures.find((gesture) => gesture.label === label)?.takes ?? [];
  const look = (take) => h("button", { class: "small", onclick: () => play(take, take.label, labels()) }, "Look");
  const { next, fault, advice, tables } = course;
  const ready = next === null && course.labels.length > 0 && !fault;
  const go = next && h("button", { class: "small primary", "data-key": "next", onclick: () => record(next.label, next.takes) }, "Record now");
  fill(
    $("#advice"),
    fault && note("bad", fault),
    next ? note("next", next.text, go) : ready && note("good", "That is enough to go on.", link("Test it", "test")),
    takes.filter((take) => take.warning).map((take) => note("warn", named(take), look(take))),
    advice.filter(({ example }) => !takes.some(({ name }) => name === example)).map(({ message }) => note("warn", message)),
    tables.map((table) => note(table.warning ? "warn" : "", table.warning ? named(table) : `${table.name} is learned from its table.`)),
  );
  fill($("#gestures"), labels().map((label) => card({ label, takes: takesOf(label) })));
  $("#how").hidden = takes.length > 0;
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

async function upload(files, label) {
  if (!files.length) return;
  if (label === undefined) {
    const input = h("input", { value: $("#name").value, list: "known", required: true, "aria-label": "Gesture" });
    const known = h("datalist", { id: "known" }, labels().map((label) => h("option", { value: shown(label) })));
    const help = h("p", { class: "muted" }, "Each video should show one performance.");
    if (!(await ask(`Which gesture is in ${counted(files.length, "video")}?`, "Add", input, known, help))) return;
    label = input.value;
  }
  for (const file of files) {
    await reporting(async () => {
      await call("offer", { name: file.name, size: file.size, label });
      toast(`Reading ${file.name}…`);
      await post(`upload?${new URLSearchParams({ label, name: file.name })}`, file);
      toast(`Added ${file.name} to ${shown(label)}.`);
    })();
  }
}

const addBuiltin = reporting(async () => {
  const boxes = builtin.map((value) => h("input", { type: "checkbox", value }));
  const help = "Each adds three takes by a synthetic figure. Add your own to make it yours.";
  const choices = h("div", { class: "choices" }, boxes.map((box) => h("label", { class: "row" }, box, box.value)));
  if (!(await ask("Built-in gestures", "Add", h("p", { class: "muted" }, help), choices))) return;
  for (const { value } of boxes.filter((box) => box.checked)) {
    toast(`Filming ${value}…`);
    await change("add_builtin", { gesture: value }, `Added ${value}.`);
  }
});

on("studio", (studio) => (builtin = studio.builtin));
on("course", (news) => {
  if (!course.labels && !news.gestures.length) $("#name").focus({ preventScroll: true });
  course = news;
  showCourse();
});

$("#new").onsubmit = reporting(async (event) => {
  event.preventDefault();
  await call("record", { label: $("#name").value, takes: Number($("#takes").value) });
  $("#name").value = "";
});
$("#add-builtin").onclick = addBuiltin;
$("#add-videos").onclick = () => $("#files").click();
$("#files").onchange = ({ target }) => {
  upload([...target.files]);
  target.value = "";
};

let target = null;
function aim(card) {
  target?.classList.remove("target");
  target = card;
  target?.classList.add("target");
}
addEventListener("dragover", (event) => {
  event.preventDefault();
  aim(event.target.closest?.("[data-label]"));
});
addEventListener("dragleave", () => aim(null));
addEventListener("drop", (event) => {
  event.preventDefault();
  aim(null);
  upload([...event.dataTransfer.files], event.target.closest?.("[data-label]")?.dataset.label);
});
