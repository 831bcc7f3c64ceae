// The event log, and which of its rows is chosen.

import { clock, draw, percent } from "./common.js";
import { $, h } from "./shared/dom.js";
import { on } from "./shared/link.js";

const AIMING_MS = 1200;
const FAINT = 0.05;

/** `chosen` stays as it was when it was clicked, even after its row has left the log. */
export const log = { moments: [], oldestHeld: null, corrected: [], chosen: null };

let aiming = 0;
let crowded = false;

export const isHeld = (moment) => log.oldestHeld !== null && moment.id >= log.oldestHeld;
export const isCorrected = ({ when }) => log.corrected.some((other) => coincide(when, other));

export function choose(moment) {
  update({ chosen: moment });
  list();
}

/** As `Interval.coincides` on the server. */
function coincide(one, other) {
  const shared = Math.min(one.end, other.end) - Math.max(one.start, other.start);
  return one.person === other.person && 2 * shared >= Math.min(one.end - one.start, other.end - other.start);
}

function update(news) {
  Object.assign(log, news);
  document.dispatchEvent(new Event("log"));
  if (!aiming) list();
}

function row({ moment, isChosen, corrected, crowded }) {
  const { id, when, spotted, matches: [best] } = moment;
  const attributes = {
    class: spotted ? "quiet event" : "quiet",
    "data-key": `row ${id}`,
    "aria-pressed": String(isChosen),
    onclick: () => choose(isChosen ? null : moment),
  };
  const text = spotted ? best.label : best.confidence < FAINT ? "passed over" : `passed over, near ${best.label}`;
  const notes = [corrected && "corrected", crowded && `person ${when.person}`, `${(when.end - when.start).toFixed(1)} s`];
  const detail = h("small", {}, notes.filter(Boolean).join(" · "));
  return h("li", {}, h("button", attributes, h("time", {}, clock(when.end)), h("span", { class: "grow" }, text), detail, percent(best.confidence)));
}

function list() {
  const rows = log.moments
    .map((moment) => ({ moment, isChosen: moment.id === log.chosen?.id, corrected: isCorrected(moment), crowded }))
    .filter(({ moment, isChosen }) => isChosen || !moment.spare);
  $("#log-card").hidden = !rows.length;
  draw($("#log"), rows.reverse(), row);
}

// The walk to the mouse makes rows too. They wait, so that the one being aimed at stays put.
$("#log").onpointermove = () => {
  clearTimeout(aiming);
  aiming = setTimeout(() => {
    aiming = 0;
    list();
  }, AIMING_MS);
};
on("choices", ({ people }) => (crowded = people > 1));
on("log", update);
on("corrected", (corrected) => update({ corrected }));
