// The picture, and who counts in it: the region, and how many people are heard at once.

import { change } from "./common.js";
import { $, fill, h } from "./shared/dom.js";
import { on } from "./shared/link.js";
import { mountPreview } from "./shared/preview.js";

const SMALLEST = 0.05;
// Left, top, right and bottom, as fractions of the picture on the page.
const PRESETS = { whole: [0, 0, 1, 1], left: [0, 0, 0.5, 1], middle: [0.25, 0, 0.75, 1], right: [0.5, 0, 1, 1] };

mountPreview($("#preview"));
const [overlay, canvas] = [$("#region"), $("#preview canvas")];
let choices = { region: { left: 0, top: 0, right: 1, bottom: 1 }, people: 1 };
let corner = null;

/** Between the page, which is always a mirror, and the source as `--region` means it. Either way. */
function flipped([left, top, right, bottom]) {
  return canvas.dataset.mirrored === "true" ? [left, top, right, bottom] : [1 - right, top, 1 - left, bottom];
}

function outline([left, top, right, bottom]) {
  const [x1, x2, y1, y2] = [left * canvas.width, right * canvas.width, top * canvas.height, bottom * canvas.height];
  overlay.setAttribute("viewBox", `0 0 ${canvas.width} ${canvas.height}`);
  $("path", overlay).setAttribute("d", `M0 0H${canvas.width}V${canvas.height}H0Z M${x1} ${y1}H${x2}V${y2}H${x1}Z`);
  Object.entries({ x: x1, y: y1, width: x2 - x1, height: y2 - y1 }).forEach((pair) => $("rect", overlay).setAttribute(...pair));
}

function show() {
  const { region, people } = choices;
  const edges = [region.left, region.top, region.right, region.bottom];
  const box = flipped(edges);
  const preset = Object.keys(PRESETS).find((name) => PRESETS[name].every((edge, side) => edge === box[side]));
  outline(box);
  overlay.classList.toggle("whole", preset === "whole");
  $("#area").value = preset ?? "drawn";
  $("#people").value = people;
  $("#spot-options").textContent = (preset === "whole" ? "" : ` --region ${edges.join(" ")}`) + (people > 1 ? ` --people ${people}` : "");
}

async function setRegion(box) {
  const [left, top, right, bottom] = flipped(box).map((edge) => Number(edge.toFixed(2)));
  await change("set_region", { left, top, right, bottom }, "Changed who counts, by where their neck is.");
}

function setDrawing(drawing) {
  corner = null;
  $("#draw").ariaPressed = drawing;
  $("#draw").textContent = drawing ? "Drag on the picture" : "Draw a region";
  overlay.classList.toggle("drawing", drawing);
  show();
}

function pointed({ clientX, clientY }) {
  const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(overlay.getScreenCTM().inverse());
  return [x / canvas.width, y / canvas.height].map((share) => Math.min(Math.max(share, 0), 1));
}

function dragged(event) {
  const [[x1, y1], [x2, y2]] = [corner, pointed(event)];
  return [Math.min(x1, x2), Math.min(y1, y2), Math.max(x1, x2), Math.max(y1, y2)];
}

overlay.onpointerdown = (event) => {
  corner = pointed(event);
  overlay.setPointerCapture(event.pointerId);
};
overlay.onpointermove = (event) => corner && outline(dragged(event));
overlay.onpointerup = (event) => {
  if (!corner) return;
  const box = dragged(event);
  const isSlip = Math.min(box[2] - box[0], box[3] - box[1]) < SMALLEST;
  setDrawing(isSlip);
  if (!isSlip) setRegion(box);
};
$("#draw").onclick = () => setDrawing($("#draw").ariaPressed !== "true");
addEventListener("keydown", ({ key }) => key === "Escape" && setDrawing(false));
$("#area").onchange = ({ target }) => setRegion(PRESETS[target.value]);
$("#people").onchange = ({ target }) => change("set_people", { people: Number(target.value) }, `Hears ${target.selectedOptions[0].text} at a time.`);

// The picture's shape and its mirroring are known only once it has come.
new MutationObserver((changes) => changes.some((c) => c.oldValue !== canvas.getAttribute(c.attributeName)) && show()).observe(canvas, { attributeOldValue: true, attributeFilter: ["height", "data-mirrored"] });
on("studio", ({ mostPeople }) => {
  const counts = Array.from({ length: mostPeople }, (_, index) => index + 1);
  fill($("#people"), counts.map((value) => h("option", { value }, value > 1 ? `${value} people` : "1 person")));
  show();
});
on("choices", (news) => {
  choices = news;
  show();
});
