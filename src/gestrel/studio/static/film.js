// Playing a clip that the server has sent as pictures, round and round.

import { paint } from "./shared/preview.js";

const LINGER_MS = 700;

export class Film {
  #timer = 0;

  /** Resolves once every picture can be drawn. */
  static async of({ kind, times, images }) {
    return Object.assign(new Film(), { kind, times, images: await Promise.all(images.map(decoded)), first: 0, last: times.length - 1 });
  }

  /** Show one picture, and go on around the part from `first` to `last`. */
  play(canvas, index = this.first, { linger = false } = {}) {
    this.stop();
    paint(canvas, this.images[index], this.kind);
    const ends = index >= this.last;
    const wait = ends || linger ? LINGER_MS : 1000 * (this.times[index + 1] - this.times[index]);
    this.#timer = setTimeout(() => this.play(canvas, ends ? this.first : index + 1), wait);
  }

  stop() {
    clearTimeout(this.#timer);
  }
}

async function decoded(jpeg) {
  const image = Object.assign(new Image(), { src: `data:image/jpeg;base64,${jpeg}` });
  await new Promise((resolve) => (image.onload = resolve));
  return image;
}
