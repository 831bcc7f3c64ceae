// The front view: the board and the darts in it, in millimetres.

import { $ } from "./shared/dom.js";
import { s } from "./svg.js";

const SURROUND = 226;
const NUMBERS = 197;
const EDGE = 245; // a dart that lands further out is drawn here, on its side of the board

export function drawBoard({ sectors, bulls, treble, double }) {
  const radii = [bulls[1], ...treble, ...double].map((metres) => 1000 * metres);
  const step = (2 * Math.PI) / sectors.length;
  const wedges = sectors.flatMap((number, n) => {
    const [single, ring] = n % 2 ? ["light", "green"] : ["dark", "red"];
    const beds = ["", "T", "", "D"].map((prefix, k) => {
      const d = arc(radii[k], radii[k + 1], (n - 0.5) * step, (n + 0.5) * step);
      return s("path", { d, class: `bed ${prefix ? ring : single}`, "data-bed": prefix + number });
    });
    const [x, y] = polar(NUMBERS, n * step);
    return [...beds, s("text", { x, y }, number)];
  });
  $("#board").replaceChildren(
    s("circle", { r: SURROUND, class: "surround" }),
    ...wedges,
    s("circle", { r: radii[0], class: "bed green", "data-bed": "25" }),
    s("circle", { r: 1000 * bulls[0], class: "bed red", "data-bed": "Bull" }),
    s("g", { id: "darts" }),
  );
}

/** Stick the darts in the board. While `flown` is under 1, the last is still on its way. */
export function drawDarts(darts, flown = 1) {
  const drawn = darts.map((dart, n) => {
    const share = n === darts.length - 1 ? flown : 1;
    const [x, y] = dart.path[Math.round(share * (dart.path.length - 1))];
    const wide = Math.max(1, (1000 * Math.hypot(dart.x, dart.y)) / EDGE);
    const transform = `translate(${(1000 * x) / wide} ${(-1000 * y) / wide}) scale(${5 - 4 * share})`;
    return s(
      "g",
      { class: wide > 1 ? "dart wide" : "dart", transform },
      s("path", { class: "barrel", d: "M0 0 10-8 24-25 20-28 6-11Z" }),
      s("path", { d: "M20-24 38-27 44-39 34-41 30-51 19-44Z" }),
      s("circle", { r: 3.2 }),
    );
  });
  $("#darts").replaceChildren(...drawn);
}

export function flash(name) {
  for (const bed of $("#board").querySelectorAll(".bed")) bed.classList.toggle("hit", bed.dataset.bed === name);
}

function polar(radius, angle) {
  return [radius * Math.sin(angle), -radius * Math.cos(angle)];
}

function arc(inner, outer, from, to) {
  const out = `M${polar(outer, from)}A${outer} ${outer} 0 0 1 ${polar(outer, to)}`;
  return `${out}L${polar(inner, to)}A${inner} ${inner} 0 0 0 ${polar(inner, from)}Z`;
}
