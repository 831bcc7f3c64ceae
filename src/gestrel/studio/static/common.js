// What the studio's panels share.

import { $, fill, h, reporting, toast } from "./shared/dom.js";
import { call } from "./shared/link.js";

export const OTHER = "_other";

export const shown = (label) => (label === OTHER ? "anything else" : label);
export const counted = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
export const sentence = (text) => text[0].toUpperCase() + text.slice(1);

export const undo = reporting(async () => toast(`Undone: ${await call("undo")}.`));

/** Change the folder, say so, and offer to take it back. */
export const change = reporting(async (command, args, done) => {
  await call(command, args);
  toast(done, { buttons: [h("button", { class: "small", onclick: undo }, "Undo")] });
});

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
