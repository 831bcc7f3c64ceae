// The camera's picture as a mirror shows it, with the tracked body, a hint, and any trouble.

import { h } from "./dom.js";
import { on } from "./link.js";

const CANVAS_WIDTH = 960;
const NEWLINE = 10;
const DEPTH_TINT = "#b4dcf0";
const HEAD = 0;
// Each arm's side of the picture, and its elbow, wrist and hand among the joints.
const ARMS = [
  { side: +1, joints: [1, 3, 5], colour: "#46beff" },
  { side: -1, joints: [2, 4, 6], colour: "#ff9632" },
];

/** Fill an element of class "preview". Its other children stay on top of the picture. */
export function mountPreview(element) {
  const canvas = h("canvas", { role: "img", "aria-label": "The camera's picture" });
  const hint = h("p", { class: "hint", role: "status" });
  const trouble = h("p", { class: "trouble", role: "alert" });
  element.prepend(canvas, hint);
  element.append(trouble);

  let drawing = false;
  on("picture", async (buffer) => {
    if (drawing || document.hidden) return;
    drawing = true;
    await draw(canvas, new Uint8Array(buffer)).finally(() => (drawing = false));
  });
  on("hint", (text) => (hint.textContent = text));
  on("trouble", (text) => (trouble.textContent = text));
  on("connected", (connected) => {
    const stopped = "Gestrel has stopped. Start it again, and open the address that it prints.";
    if (!connected || trouble.textContent === stopped) trouble.textContent = connected ? "" : stopped;
  });
}

/** Paint a picture from the server over a whole canvas, mirrored. */
export function paint(canvas, picture, kind) {
  const height = Math.round((canvas.width * picture.height) / picture.width);
  if (canvas.height !== height) canvas.height = height;
  const pen = canvas.getContext("2d", { alpha: false });
  pen.setTransform(-canvas.width, 0, 0, canvas.width, canvas.width, 0);
  pen.drawImage(picture, 0, 0, 1, height / canvas.width);
  if (kind === "depth") {
    pen.globalCompositeOperation = "screen"; // brightens a distant person, but not the black
    pen.drawImage(picture, 0, 0, 1, height / canvas.width);
    pen.globalCompositeOperation = "multiply";
    pen.fillStyle = DEPTH_TINT;
    pen.fillRect(0, 0, 1, height / canvas.width);
    pen.globalCompositeOperation = "source-over";
  }
  return pen;
}

async function draw(canvas, bytes) {
  const split = bytes.indexOf(NEWLINE);
  const { time, kind, body } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  const picture = await createImageBitmap(new Blob([bytes.subarray(split + 1)]));
  if (canvas.width !== CANVAS_WIDTH) canvas.width = CANVAS_WIDTH;
  const pen = paint(canvas, picture, kind);
  picture.close();
  if (body) drawBody(pen, body);
  Object.assign(canvas.dataset, { time, seen: Boolean(body) });
}

function drawBody(pen, { neck, shoulders, joints }) {
  const seen = (joint) => joints[joint]?.[0] != null;
  const line = (colour, points) => {
    pen.strokeStyle = colour;
    pen.beginPath();
    for (const point of points) pen.lineTo(...point);
    pen.stroke();
  };
  const circle = (point, radius) => {
    pen.beginPath();
    pen.arc(...point, radius, 0, 2 * Math.PI);
  };
  pen.lineWidth = shoulders / 28;
  pen.lineCap = pen.lineJoin = "round";
  for (const { side, joints: arm, colour } of ARMS) {
    const shoulder = [neck[0] + (side * shoulders) / 2, neck[1]];
    line("#fff", [neck, shoulder]);
    if (seen(arm[0])) line(colour, [shoulder, ...arm.filter(seen).map((joint) => joints[joint])]);
    if (seen(arm[2])) {
      pen.fillStyle = colour;
      circle(joints[arm[2]], shoulders / 10);
      pen.fill();
    }
  }
  if (seen(HEAD)) {
    pen.strokeStyle = "#fff";
    circle(joints[HEAD], shoulders / 3);
    pen.stroke();
  }
}
