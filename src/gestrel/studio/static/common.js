// What the studio's panels share.

import { $, fill, h, reporting, toast } from "./shared/dom.js";
import { call } from "./shared/link.js";

export const OTHER = "_other";

export const shown = (label) => (label === OTHER ? "anything else" : label);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1);
export const percent = (share) => `${Math.floor(100 * share)}%`;
export const clock = (time) => `${Math.floor(time / 60)}:${String(Math.floor(time % 60)).padStart(2, "0")}`;
export const whyNoGestures = (learning, otherwise) => (learning ? "Learning your gestures…" : otherwise);

// A double click is one command, whatever its first click has put under the pointer.
const dropRepeat = (event) => {
  if (event.detail < 2 || !event.target.closest("button:not([data-repeats])")) return;
  event.preventDefault();
  event.stopPropagation();
};
for (const type of ["mousedown", "click"]) addEventListener(type, dropRepeat, { capture: true });

/** Like `reporting`, but it does nothing while its last call is still under way. */
export function once(action) {
  let busy = false;
  return async (...args) => {
    if (busy) return;
    busy = true;
    await reporting(action)(...args);
    busy = false;
  };
}

/** Handle a form's submission in the page, one at a time. */
export function submitting(form, action) {
  const send = once(action);
  form.onsubmit = (event) => {
    event.preventDefault();
    send();
  };
}

const drawn = new WeakMap();

/** Give `parent` one child for each item. Those whose item is as before stay, and so keep a click. */
export function draw(parent, items, build) {
  const before = drawn.get(parent) ?? new Map();
  const now = new Map(items.map((item) => [JSON.stringify(item), item]).map(([key, item]) => [key, before.get(key) ?? build(item)]));
  drawn.set(parent, now);
  for (const [key, child] of before) if (!now.has(key)) child.remove();
  for (const [index, child] of [...now.values()].entries()) {
    if (parent.children[index] !== child) parent.insertBefore(child, parent.children[index] ?? null);
  }
}

/** Make a bar for `setMeter`. */
export const meter = (label) => h("div", { class: "meter", role: "meter", "aria-label": label, "aria-valuenow": 0 }, h("i"));

export function setMeter(bar, share, isLit) {
  $("i", bar).style.width = percent(share);
  bar.ariaValueNow = Math.floor(100 * share);
  bar.classList.toggle("passed", Boolean(isLit));
}

export const undo = reporting(async (step = 0) => toast(`Undone: ${(await call("undo", { step })).result}.`));
export const redo = reporting(async () => toast(`Redone: ${(await call("redo")).result}.`));

/** Change the folder, say so, and offer to take it back. Resolves to true unless it is refused. */
export const change = reporting(async (command, args, done) => {
  const { step } = await call(command, args);
  toast(done, { buttons: [h("button", { class: "small", onclick: () => undo(step) }, "Undo")] });
  return true;
});

/** A button that goes to another panel. */
export function link(text, panel) {
  const onclick = () => {
    $(`#${panel}-tab`).click();
    $(`#${panel}-tab`).focus();
  };
  return h("button", { class: "small primary", onclick }, text);
}

/** Show a small form. Resolves to whether the user agreed. */
export function ask(title, verb, ...body) {
  const dialog = $("#ask");
  $("#ask-title").textContent = title;
  $("#ask-yes").textContent = verb;
  fill($("#ask-body"), ...body);
  dialog.returnValue = "";
  dialog.showModal();
  return new Promise((resolve) => (dialog.onclose = () => resolve(dialog.returnValue === "yes")));
}

/** List labels in a select, and keep its choice if that is still among them. */
export function offer(select, labels, chosen = select.value) {
  draw(select, labels, (value) => h("option", { value }, shown(value)));
  if (labels.includes(chosen)) select.value = chosen;
}
