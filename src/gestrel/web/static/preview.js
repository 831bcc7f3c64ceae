// The camera's picture as a mirror shows it, with everyone in it, a hint, and any trouble.

import { h } from "./dom.js";
import { on } from "./link.js";

const CANVAS_WIDTH = 960;
const NEWLINE = 10;
const DEPTH_TINT = "#b4dcf0";
const THICKEST_LINE = 0.006; // of the picture's width
const HEAD = 0;
// Each arm's side of the picture, and its elbow, wrist and hand among the joints.
const ARMS = [
  { side: +1, joints: [1, 3, 5], colour: "#46beff" },
  { side: -1, joints: [2, 4, 6], colour: "#ff9632" },
];
// From the wrist along each finger, and then across the knuckles.
const FINGERS = [[0, 1, 2, 3, 4], [0, 5, 6, 7, 8], [9, 10, 11, 12], [13, 14, 15, 16], [0, 17, 18, 19, 20], [5, 9, 13, 17]];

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
  const { time, kind, mirrored, people } = JSON.parse(new TextDecoder().decode(bytes.subarray(0, split)));
  const picture = await createImageBitmap(new Blob([bytes.subarray(split + 1)]));
  if (canvas.width !== CANVAS_WIDTH) canvas.width = CANVAS_WIDTH;
  const pen = paint(canvas, picture, kind);
  picture.close();
  for (const person of people) drawPerson(pen, person);
  if (people.length > 1) for (const person of people) drawNumber(pen, person);
  const hands = people.flatMap((person) => person.hands).filter(Boolean).length;
  Object.assign(canvas.dataset, { time, mirrored, seen: people.length > 0, people: people.length, hands });
}

function drawPerson(pen, person) {
  pen.lineCap = pen.lineJoin = "round";
  if (person.joints) drawBody(pen, person);
  pen.lineWidth = person.scale / 70;
  for (const [side, hand] of person.hands.entries()) {
    if (hand) for (const finger of FINGERS) line(pen, ARMS[side].colour, finger.map((landmark) => hand[landmark]));
  }
}

function drawBody(pen, { origin: neck, scale: shoulders, joints, hands }) {
  pen.lineWidth = Math.min(shoulders / 28, THICKEST_LINE);
  for (const [index, { side, joints: arm, colour }] of ARMS.entries()) {
    const shoulder = [neck[0] + (side * shoulders) / 2, neck[1]];
    const [elbow, wrist, palm] = arm.map((joint) => joints[joint]);
    const end = hands[index] ? [hands[index][0]] : [wrist, palm];
    line(pen, "#fff", [neck, shoulder]);
    if (elbow) line(pen, colour, [shoulder, elbow, ...end.filter(Boolean)]);
    if (palm && !hands[index]) {
      pen.fillStyle = colour;
      circle(pen, palm, shoulders / 10);
      pen.fill();
    }
  }
  if (joints[HEAD]) {
    pen.strokeStyle = "#fff";
    circle(pen, joints[HEAD], shoulders / 3);
    pen.stroke();
  }
}

/** On the chest, and in pixels, since mirrored text would read backwards. */
function drawNumber(pen, { person, origin, scale }) {
  const [x, y] = [(1 - origin[0]) * CANVAS_WIDTH, (origin[1] + scale / 2) * CANVAS_WIDTH];
  pen.save();
  pen.resetTransform();
  Object.assign(pen, { fillStyle: "#000b", font: "600 28px system-ui", textAlign: "center", textBaseline: "middle" });
  circle(pen, [x, y], 24);
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fillText(person, x, y);
  pen.restore();
}

function line(pen, colour, points) {
  pen.strokeStyle = colour;
  pen.beginPath();
  for (const point of points) pen.lineTo(...point);
  pen.stroke();
}

function circle(pen, centre, radius) {
  pen.beginPath();
  pen.arc(...centre, radius, 0, 2 * Math.PI);
}
