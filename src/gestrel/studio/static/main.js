// The frame of the page: tabs, status and undo.

import { counted, redo, undo } from "./common.js";
import { $, reporting } from "./shared/dom.js";
import { call, on } from "./shared/link.js";
import "./additions.js";
import "./binding.js";
import "./correct.js";
import "./cue.js";
import "./focus.js";
import "./scene.js";
import "./teach.js";
import "./test.js";
import "./use.js";

const tabs = [...document.querySelectorAll("[role=tab]")];
const panelOf = (tab) => tab.getAttribute("aria-controls");
const state = { labels: [], learning: true, connected: true };

function select(chosen) {
  for (const tab of tabs) {
    tab.ariaSelected = tab === chosen;
    tab.tabIndex = tab === chosen ? 0 : -1;
    $(`#${panelOf(tab)}`).hidden = tab !== chosen;
  }
  document.body.dataset.panel = sessionStorage.panel = panelOf(chosen);
  document.dispatchEvent(new Event("panel"));
}

function showStatus(news) {
  const { labels, learning, connected } = Object.assign(state, news);
  const known = labels.length ? `Knows ${counted(labels.length, "gesture")}` : "No gestures yet";
  $("#status").textContent = !connected ? "Stopped" : learning ? "Learning…" : known;
  $("#status").className = !connected ? "" : learning ? "busy" : labels.length ? "ready" : "";
}

for (const [index, tab] of tabs.entries()) {
  tab.onclick = () => select(tab);
  tab.onkeydown = ({ key }) => {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key];
    if (!step) return;
    const next = tabs.at((index + step) % tabs.length);
    select(next);
    next.focus();
  };
}
select(tabs.find((tab) => panelOf(tab) === sessionStorage.panel) ?? tabs[0]);

on("studio", ({ folder, kind }) => {
  Object.assign($("#folder"), { textContent: folder.split(/[\\/]/).at(-1), title: folder });
  document.body.dataset.kind = kind;
});
on("connected", (connected) => showStatus({ connected }));
on("learning", (learning) => showStatus({ learning }));
on("course", ({ labels }) => showStatus({ labels }));
on("history", (history) => {
  for (const way of ["undo", "redo"]) Object.assign($(`#${way}`), { disabled: !history[way], title: history[way] ?? "" });
});
on("unsaved", (unsaved) => {
  $("#unsaved").hidden = !unsaved;
  if (unsaved) $("#unsaved p").textContent = `Not saved yet, but held in memory: ${counted(unsaved.takes, "take")}. ${unsaved.fault}`;
});

$("#undo").onclick = () => undo();
$("#redo").onclick = redo;
$("#save-again").onclick = reporting(() => call("save_again"));
$("#discard").onclick = reporting(() => call("discard_unsaved"));
// Files may have been changed in another program meanwhile.
addEventListener("focus", () => call("refresh").catch(() => {}));
