// What the studio's panels share.

import { $, fill, h, reporting, toast } from "./shared/dom.js";
import { call } from "./shared/link.js";

export const OTHER = "_other";

export const shown = (label) => (label === OTHER ? "anything else" : label);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

export const undo = reporting(async (step = 0) => toast(`Undone: ${(await call("undo", { step })).result}.`));
export const redo = reporting(async () => toast(`Redone: ${(await call("redo")).result}.`));

/** Change the folder, say so, and offer to take it back. */
export const change = reporting(async (command, args, done) => {
  const { step } = await call(command, args);
  toast(done, { buttons: [h("button", { class: "small", onclick: () => undo(step) }, "Undo")] });
});

/** A button that goes to another panel. */
export function link(text, panel) {
  const onclick = () => {
    $(`#${panel}-tab`).click();
    $(`#${panel}-tab`).focus();
  };
  return h("button", { class: "small primary", "data-key": panel, onclick }, text);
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
  fill(select, labels.map((value) => h("option", { value, selected: value === chosen }, shown(value))));
}
