// The Use panel: actions, and the files to take away.

import { change, offer, sentence } from "./common.js";
import { $, fill, h, reporting, toast } from "./shared/dom.js";
import { call, on, request } from "./shared/link.js";

const SWITCH_WINDOWS_MS = 3000;
const EXAMPLES = {
  keys: "right, space, ctrl+tab…",
  webhook: "http://127.0.0.1:8000/hook",
  osc: "osc://127.0.0.1:9000/gesture",
  mqtt: "mqtt://127.0.0.1/gestrel",
};

const tryAction = reporting(async (action, number) => {
  if (action.keys) {
    toast(`Switch to the window that should get the keys. You have ${SWITCH_WINDOWS_MS / 1000} seconds.`);
    await new Promise((resolve) => setTimeout(resolve, SWITCH_WINDOWS_MS));
  }
  await call("try_action", { number });
  toast(`Done: ${action.does}.`);
});

function row(action, number) {
  const remove = () => change("unbind", { number }, "Removed the action.");
  return h(
    "div",
    { class: action.fault ? "note row warn" : "note row" },
    h("p", { class: "grow" }, h("b", {}, action.gestures.join(", ")), " → ", action.does ?? action.fault),
    !action.fault && h("button", { class: "small", "data-key": number, onclick: () => tryAction(action, number) }, "Try"),
    !action.fixed && h("button", { class: "small quiet", onclick: remove }, "Remove"),
  );
}

const download = reporting(async (what, name) => {
  const href = URL.createObjectURL(await (await request(`export/${what}`)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

function showKind() {
  const kind = $("#bind-kind").value;
  $("#bind-target").placeholder = EXAMPLES[kind];
  $("#bind-target").setAttribute("list", kind);
}

on("course", ({ labels }) => {
  offer($("#bind-gesture"), labels);
  $("#bind").hidden = $("#export-model").disabled = !labels.length;
});
on("actions", ({ actions, fault, on: acting }) => {
  const none = h("p", { class: "muted" }, "A gesture that you have taught can press keys or tell another program.");
  fill($("#actions"), fault && h("p", { class: "note bad" }, fault), actions.length ? actions.map(row) : none);
  $("#acting").checked = acting;
  $("#acting").disabled = !actions.length && !acting;
  $("#export-actions").disabled = !actions.length;
});
on("acted", ({ text, outcome }) => toast(sentence(text), { error: outcome === "failed" }));

$("#bind").onsubmit = reporting(async (event) => {
  event.preventDefault();
  await call("bind", { gesture: $("#bind-gesture").value, kind: $("#bind-kind").value, target: $("#bind-target").value });
  $("#bind-target").value = "";
  if (!$("#acting").checked) toast("Added. Switch on “Act on my gestures” to use it.");
});
$("#bind-kind").onchange = showKind;
$("#acting").onchange = reporting(({ target }) => call("switch_actions", { on: target.checked }));
$("#export-model").onclick = () => download("model", "gestures.gestrel");
$("#export-actions").onclick = () => download("actions", "actions.toml");
showKind();
