// The Use panel: actions, and the files to take away.

import { change, link, offer } from "./common.js";
import { $, fill, h, reporting, toast } from "./shared/dom.js";
import { call, on, request } from "./shared/link.js";

const SWITCH_WINDOWS_MS = 3000;
const EXAMPLES = {
  keys: "right, space, ctrl+tab…",
  webhook: "http://127.0.0.1:8000/hook",
  osc: "osc://127.0.0.1:9000/gesture",
  mqtt: "mqtt://127.0.0.1/gestrel",
};

let labels = [];
let state = { actions: [] };

const switchActions = reporting(async (on) => {
  // A gesture's space or enter would otherwise work the control that has the focus.
  if (on) $("#actions-title").focus();
  await call("switch_actions", { on });
});

const tryAction = reporting(async (action, number) => {
  if (action.keys) {
    $("#actions-title").focus();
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
    !action.fault && h("button", { class: "small", "data-key": `try ${number}`, onclick: () => tryAction(action, number) }, "Try"),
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

function show() {
  const { actions, fault, on: acting } = state;
  const about = h("p", { class: "muted grow" }, "A gesture can press keys, or tell another program.");
  const none = h("div", { class: "row" }, about, !labels.length && link("Teach one", "teach"));
  fill($("#actions"), fault && h("p", { class: "note bad" }, fault), actions.length ? actions.map(row) : none);
  $("#bind").hidden = $("#export-model").disabled = !labels.length;
  $("#acting").checked = acting;
  $("#acting").disabled = !actions.length && !acting;
  $("#export-actions").disabled = !actions.length;
}

on("course", (course) => {
  labels = course.labels;
  offer($("#bind-gesture"), labels);
  show();
});
on("actions", (news) => {
  state = news;
  show();
});
on("acted", ({ text, outcome }) => toast(text, { error: outcome === "failed" }));

$("#bind").onsubmit = reporting(async (event) => {
  event.preventDefault();
  const first = !state.actions.length;
  await call("bind", { gesture: $("#bind-gesture").value, kind: $("#bind-kind").value, target: $("#bind-target").value });
  $("#bind-target").value = "";
  if (first) await switchActions(true);
  else if (!$("#acting").checked) toast("Added. Switch on “Act on my gestures” to use it.");
});
$("#bind-kind").onchange = showKind;
$("#acting").onchange = ({ target }) => switchActions(target.checked);
$("#export-model").onclick = () => download("model", "gestures.gestrel");
$("#export-actions").onclick = () => download("actions", "actions.toml");
showKind();
