// Examples that do not come from the camera: files that are dropped in, and built-in gestures.

import { ask, change, counted, shown } from "./common.js";
import { $, h, toast } from "./shared/dom.js";
import { call, on, post } from "./shared/link.js";

let builtin = [];
let gestures = [];
let target = null;

async function askLabel(files) {
  const input = h("input", { value: $("#name").value, list: "known", required: true, "aria-label": "Gesture" });
  const known = h("datalist", { id: "known" }, gestures.map(({ label }) => h("option", { value: shown(label) })));
  const help = h("p", { class: "muted" }, "A video should show one performance, and a photo one pose.");
  return (await ask(`Which gesture is in ${counted(files.length, "file")}?`, "Add", input, known, help)) && input.value;
}

async function upload(files, label) {
  if (!files.length || !(label ??= await askLabel(files))) return;
  const [added, refusals] = [[], []];
  for (const file of files) {
    try {
      await call("offer", { name: file.name, size: file.size, label });
      toast(`Reading ${file.name}…`);
      await post(`upload?${new URLSearchParams({ label, name: file.name })}`, file);
      added.push(file.name);
    } catch (error) {
      refusals.push(error.message);
    }
  }
  const done = added.length ? [`Added ${added.length > 1 ? counted(added.length, "file") : added[0]} to ${shown(label)}.`] : [];
  toast([...done, ...new Set(refusals)].join("\n"), { error: refusals.length > 0 });
}

async function addBuiltin() {
  const has = (value) => gestures.some((gesture) => gesture.builtin && gesture.label === value);
  const boxes = builtin.map((value) => h("input", { type: "checkbox", value, checked: has(value), disabled: has(value) }));
  const open = boxes.filter((box) => !box.disabled);
  const all = h("input", { type: "checkbox", onchange: () => open.forEach((box) => (box.checked = all.checked)) });
  const choices = h("div", { class: "choices" }, h("label", { class: "row" }, all, h("b", {}, "All")), boxes.map((box) => h("label", { class: "row" }, box, box.value)));
  const help = h("p", { class: "muted" }, "They need no recording. Record your own takes of one to make it yours.");
  if (!(await ask("Built-in gestures", "Add", help, choices))) return;
  const chosen = open.filter((box) => box.checked).map((box) => box.value);
  change("add_builtin", { gestures: chosen }, `Added ${chosen.length > 3 ? counted(chosen.length, "gesture") : chosen.join(", ")}.`);
}

function aim(card) {
  target?.classList.remove("target");
  target = card;
  target?.classList.add("target");
}

on("studio", (studio) => (builtin = studio.builtin));
on("course", (course) => (gestures = course.gestures));

$("#add-builtin").onclick = addBuiltin;
$("#add-files").onclick = () => $("#files").click();
$("#files").onchange = ({ target }) => {
  upload([...target.files]);
  target.value = "";
};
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
