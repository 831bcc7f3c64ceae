// One take: replay it, trim it, move it to another gesture or delete it.

import { change, offer, shown } from "./common.js";
import { Film } from "./film.js";
import { $, reporting } from "./shared/dom.js";
import { call } from "./shared/link.js";

const dialog = $("#player");
const [start, end] = [$("#trim-start"), $("#trim-end")];

let film = null;

export const play = reporting(async (take, label, labels) => {
  const act = (command, args, done) => {
    dialog.close();
    change(command, { take: take.name, ...args }, done);
  };
  film = null;
  for (const control of dialog.querySelectorAll(".slider, #trim")) control.hidden = take.photo;
  $("#player-title").textContent = take.name;
  Object.assign($("#player-warning"), { textContent: take.warning, hidden: !take.warning });
  $("#player-picture").getContext("2d", { alpha: false }).reset();
  offer($("#relabel"), labels, label);
  $("#move").disabled = $("#trim").disabled = true;
  $("#relabel").onchange = ({ target }) => ($("#move").disabled = target.value === label);
  $("#move").onclick = () => act("relabel", { label: $("#relabel").value }, `Moved to ${shown($("#relabel").value)}.`);
  $("#delete").onclick = () => act("delete", {}, `Deleted ${take.name}.`);
  $("#trim").onclick = () =>
    act("trim", { start: film.times[start.value], end: film.times[end.value] }, `Trimmed ${take.name}.`);
  dialog.showModal();

  const loaded = await Film.of(await call("pictures", { take: take.name }));
  if (!dialog.open || $("#player-title").textContent !== take.name) return;
  film?.stop();
  film = loaded;
  start.max = end.max = film.last;
  [start.value, end.value] = [0, end.max];
  showTrim();
  film.play($("#player-picture"));
});

function showTrim() {
  [film.first, film.last] = [start.valueAsNumber, end.valueAsNumber];
  for (const slider of [start, end]) slider.nextElementSibling.value = `${film.times[slider.value].toFixed(1)} s`;
  $("#trim").disabled = start.value === start.min && end.value === end.max;
}

for (const slider of [start, end]) {
  slider.oninput = () => {
    if (!film) return;
    if (start.valueAsNumber > end.valueAsNumber) start.value = end.value = slider.value;
    showTrim();
    film.play($("#player-picture"), slider.valueAsNumber, { linger: true });
  };
}
dialog.onclose = () => film?.stop();
