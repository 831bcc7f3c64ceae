// The Use panel: the actions and controls with their meters, and the files to take away.

import { change, draw, link, meter, once, setMeter, whyNoGestures } from "./common.js";
import { $, h, reporting, toast } from "./shared/dom.js";
import { call, on, request } from "./shared/link.js";

const SWITCH_WINDOWS_MS = 3000;

let labels = [];
let learning = true;
let state = { actions: [] };
let meters = { held: [], levels: {} };

export const switchActions = reporting(async (on) => {
  // A gesture's space or enter would otherwise work the control that has the focus.
  if (on) $("#actions-title").focus();
  await call("switch_actions", { on });
});

const tryAction = once(async ({ key, keys, does }) => {
  if (keys) {
    $("#actions-title").focus();
    toast(`Switch to the window that should get the keys. You have ${SWITCH_WINDOWS_MS / 1000} seconds.`);
    await new Promise((resolve) => setTimeout(resolve, SWITCH_WINDOWS_MS));
  }
  await call("try_action", { key });
  toast(`Done: ${does}.`);
});

function row(action) {
  const { key, heading, trigger, does, fault, fixed, lasts } = action;
  const remove = () => change("unbind", { key }, `Removed the ${heading}.`);
  const bar = !fault && (lasts || heading === "control") && meter(trigger);
  if (bar) bar.dataset.meter = key;
  return h(
    "div",
    { class: fault ? "note row warn" : "note row" },
    h("div", { class: "grow" }, h("p", {}, h("b", {}, trigger), does && ` → ${does}`), fault && h("p", { class: "fault" }, fault), bar),
    !fault && heading === "action" && h("button", { class: "small", "data-key": `try ${key}`, onclick: () => tryAction(action) }, "Try"),
    !fixed && h("button", { class: "small quiet", "data-key": `remove ${key}`, onclick: remove }, "Remove"),
  );
}

function showMeters() {
  for (const { key, gestures, lasts, endless } of state.actions) {
    const [bar, level] = [$(`[data-meter="${key}"]`), meters.levels[key]];
    const isHeld = gestures.some((gesture) => meters.held.includes(gesture));
    // A level that counts steps begins in the middle, and goes round.
    const share = endless && level ? (((level.value + 0.5) % 1) + 1) % 1 : (level?.value ?? 0);
    if (bar) setMeter(bar, lasts ? Number(isHeld) : share, lasts ? isHeld : level?.is_following);
  }
}

const download = reporting(async (what, name) => {
  const href = URL.createObjectURL(await (await request(`export/${what}`)).blob());
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
});

function show() {
  const { actions, fault, on: acting } = state;
  Object.assign($("#actions-fault"), { textContent: fault, hidden: !fault });
  for (const heading of ["action", "control"]) draw($(`#${heading}s`), actions.filter((each) => each.heading === heading), row);
  showMeters();
  $("#no-actions").hidden = $("#actions").children.length > 0;
  $("#no-actions p").textContent = whyNoGestures(learning && !labels.length, "A gesture can press keys, or tell another program.");
  $("#no-actions button").hidden = learning || labels.length > 0;
  $("#bind").hidden = $("#export-model").disabled = !labels.length;
  $("#acting").checked = acting;
  $("#acting").disabled = !actions.length && !acting;
  $("#export-actions").disabled = !actions.length;
}

$("#no-actions").append(link("Teach one", "teach"));
on("learning", (news) => {
  learning = news;
  show();
});
on("course", (course) => {
  labels = course.labels;
  show();
});
on("actions", (news) => {
  state = news;
  show();
});
on("meters", (news) => {
  meters = news;
  showMeters();
});
on("acted", ({ text, outcome }) => {
  $("#acted").textContent = `Last: ${text}`;
  if (outcome === "failed") toast(text, { error: true });
});

$("#acting").onchange = ({ target }) => switchActions(target.checked);
$("#export-model").onclick = () => download("model", "gestures.gestrel");
$("#export-actions").onclick = () => download("actions", "actions.toml");
