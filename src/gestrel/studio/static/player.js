// One take: replay it, trim it, move it to another gesture or delete it.

import { change, offer, shown } from "./common.js";
import { $, reporting } from "./shared/dom.js";
import { call } from "./shared/link.js";
import { paint } from "./shared/preview.js";

const dialog = $("#player");
const [start, end] = [$("#trim-start"), $("#trim-end")];
const LINGER_MS = 700;

let film = null;
let timer = 0;

export const play = reporting(async (take, label, labels) => {
  const act = (command, args, done) => {
    dialog.close();
    change(command, { take: take.name, ...args }, done);
  };
  film = null;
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

  const loaded = await call("pictures", { take: take.name });
  const images = await Promise.all(loaded.images.map(decoded));
  if (!dialog.open || $("#player-title").textContent !== take.name) return;
  film = { ...loaded, images };
  start.max = end.max = images.length - 1;
  [start.value, end.value] = [0, end.max];
  showTrim();
  show(0);
});

async function decoded(jpeg) {
  const image = Object.assign(new Image(), { src: `data:image/jpeg;base64,${jpeg}` });
  await new Promise((resolve) => (image.onload = resolve));
  return image;
}

/** Show one picture, and go on around the part that is kept. */
function show(index, linger = 0) {
  clearTimeout(timer);
  if (!dialog.open || !film) return;
  paint($("#player-picture"), film.images[index], film.kind);
  const last = index >= end.valueAsNumber;
  const wait = last ? LINGER_MS : 1000 * (film.times[index + 1] - film.times[index]);
  timer = setTimeout(() => show(last ? start.valueAsNumber : index + 1), Math.max(wait, linger));
}

function showTrim() {
  for (const slider of [start, end]) slider.nextElementSibling.value = `${film.times[slider.value].toFixed(1)} s`;
  $("#trim").disabled = start.value === start.min && end.value === end.max;
}

for (const slider of [start, end]) {
  slider.oninput = () => {
    if (!film) return;
    if (start.valueAsNumber > end.valueAsNumber) start.value = end.value = slider.value;
    showTrim();
    show(slider.valueAsNumber, LINGER_MS);
  };
}
