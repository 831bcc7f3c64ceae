// The forms that add an action or a control.

import { draw, offer, submitting } from "./common.js";
import { $, h, toast } from "./shared/dom.js";
import { call, on } from "./shared/link.js";
import { switchActions } from "./use.js";

const ADDRESSES = {
  webhook: "http://127.0.0.1:8000/hook",
  osc: "osc://127.0.0.1:9000/gesture",
  mqtt: "mqtt://127.0.0.1/gestrel",
  midi: "A port's name, or Gestrel for a new one",
};
// What to type for each kind of target. The other kinds need nothing.
const EXAMPLES = {
  bind: { ...ADDRESSES, keys: "right, space, ctrl+tab…" },
  follow: { ...ADDRESSES, keys: "left right" },
};

let bound = [];
let seesFingers = false;

const fields = (form, ...names) => Object.fromEntries(names.map((name) => [name, $(`#${form}-${name}`).value]));

function showKind(form) {
  const [kind, target] = [$(`#${form}-kind`).value, $(`#${form}-target`)];
  const example = EXAMPLES[form][kind];
  Object.assign(target, { placeholder: example ?? "", hidden: !example, disabled: !example });
  if (form === "bind") target.setAttribute("list", kind);
  else $("#follow-value").disabled = kind === "pointer";
}

function added(form) {
  $(`#${form}-target`).value = "";
  if (!$("#acting").checked) toast("Added. Switch on “Act on my gestures” to use it.");
}

on("studio", ({ kind }) => {
  seesFingers = kind === "colour";
  for (const option of document.querySelectorAll("[data-fingers]")) option.disabled = !seesFingers;
});
on("course", ({ labels, holds }) => {
  offer($("#bind-gesture"), labels);
  const clutches = new Set([...(seesFingers ? ["pinch"] : []), ...holds, ""]);
  draw($("#follow-clutch"), [...clutches], (value) => h("option", { value }, value ? `during ${value}` : "while a hand is up"));
});
on("actions", ({ actions }) => (bound = actions));

submitting($("#bind"), async () => {
  const isFirst = !bound.length;
  await call("bind", fields("bind", "gesture", "manner", "kind", "target"));
  if (!isFirst) return added("bind");
  $("#bind-target").value = "";
  await switchActions(true);
});
submitting($("#follow"), async () => {
  await call("bind_control", fields("follow", "value", "clutch", "kind", "target"));
  added("follow");
});
for (const form of Object.keys(EXAMPLES)) {
  $(`#${form}-kind`).onchange = () => showKind(form);
  showKind(form);
}
