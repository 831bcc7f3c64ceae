// The side and top views, to scale, in centimetres. The player is on the left of both.

import { $ } from "./shared/dom.js";
import { s } from "./svg.js";

const RADIUS = 22.6;
const STANDS = 200; // from the camera, until a throw shows where
const SIGHT = 22; // degrees either side of the lens's axis
const TALL = 171; // the drawn player
const MARGIN = 24;
const fromSide = ([, y, z]) => [-100 * z, -100 * y];
const fromAbove = ([x, , z]) => [-100 * z, 100 * x];

/** Draw the room and each dart's flight. Only the share `flown` of the last one is drawn. */
export function drawViews(calibration, darts, flown = 1) {
  const floor = 100 * calibration.board_height;
  const lens = [-100 * calibration.board_distance, floor - 100 * calibration.camera_height];
  const far = darts.length ? Math.max(...darts.map((dart) => 100 * dart.point[2])) : STANDS - lens[0];
  const places = darts.flatMap((dart) => dart.path);

  const sideways = [lens, ...(darts.length ? places.map(fromSide) : [[0, floor - MARGIN / 2], [0, floor - TALL]])];
  frame($("#side"), far, sideways, [
    line("floor", [[-far - 400, floor], [400, floor]]),
    ...camera(lens, downward(calibration)),
    ...(darts.length ? [] : [...person(-far, floor), ...heights(calibration, lens, floor)]),
    ...flights(darts, flown, fromSide),
  ]);
  frame($("#top"), far, places.map(fromAbove), [
    ...camera([lens[0], 0], 0),
    ...(darts.length ? [] : [...personFromAbove(-far), label(lens[0] / 2, 40, calibration.board_distance)]),
    ...flights(darts, flown, fromAbove),
  ]);
}

/** Degrees by which the camera looks down. */
export function downward({ position, tilt }) {
  return position === "above" ? tilt : -tilt;
}

/** The view takes in the board and all of `points`. */
function frame(svg, far, points, contents) {
  const levels = [-RADIUS, RADIUS, ...points.map(([, y]) => y)];
  const [top, bottom] = [Math.min(...levels) - MARGIN, Math.max(...levels) + MARGIN];
  svg.setAttribute("viewBox", [-far - 25, top, far + 50, bottom - top]);
  svg.replaceChildren(line("guide", [[-far, 0], [0, 0]]), line("board", [[0, -RADIUS], [0, RADIUS]]), ...contents);
}

function camera([x, y], down) {
  const spread = 60 * Math.tan((SIGHT * Math.PI) / 180);
  const sight = s("path", { class: "sight", d: `M0 0-60 ${spread}V${-spread}Z` });
  const body = s("path", { class: "lens", d: "M0-4H11V4H0V1L-4 3V-3L0-1Z" });
  return [s("g", { transform: `translate(${x} ${y}) rotate(${-down})` }, sight, body)];
}

function person(x, floor) {
  const d = `M${x} ${floor}m-14 0 14-85 14 85m-14-85v-62m0 7 28 2 4-28`;
  return [s("path", { class: "person", d }), s("circle", { class: "person", cx: x, cy: floor - 160, r: 11 })];
}

function personFromAbove(x) {
  const d = `M${x} -20v9m0 22v9h28`;
  return [s("path", { class: "person", d }), s("circle", { class: "person", cx: x, r: 11 })];
}

function heights({ camera_height, board_height }, [x, y], floor) {
  return [
    line("guide", [[x, y], [x, floor]]),
    line("guide", [[0, 0], [0, floor]]),
    label(x - 22, floor - 8, camera_height),
    label(0, -RADIUS - 8, board_height),
  ];
}

function label(x, y, metres) {
  return s("text", { x, y }, `${metres} m`);
}

function flights(darts, flown, project) {
  return darts.flatMap((dart, n) => {
    const points = dart.path.map(project);
    if (n < darts.length - 1) return line("flight", points);
    const [cx, cy] = points[0];
    const shown = points.slice(0, Math.ceil(flown * points.length));
    return [line("flight latest", shown), s("circle", { class: "hand", cx, cy, r: 3.5 })];
  });
}

function line(kind, points) {
  return s("polyline", { class: kind, points: points.join(" ") });
}
