// Tiles that are fetched as they come into view, and dropped when memory is needed.

import { getParts } from "../api.js";
import { complain } from "../shell/toast.js";

/** @typedef {{level: number, x: number, y: number, layer: number, channels: string}} TileAt */
/** @typedef {{state: "whole" | "empty" | "missing" | "damaged", side?: number, reason?: string, image?: ImageBitmap}} Loaded */

/** About 60 MB of pixels. */
const MOST_KEPT = 1000;
const TILES_A_REQUEST = 24;
const REQUESTS_AT_ONCE = 2;

/** @param {TileAt} at */
const keyOf = ({ level, x, y, layer, channels }) => `${level} ${x} ${y} ${layer} ${channels}`;

export class TileCache {
  /** @type {Map<string, Loaded | undefined>} The least recently wanted comes first. Those on their way are undefined. */
  #tiles = new Map();
  /** @type {TileAt[]} */
  #queue = [];
  #requests = 0;
  #file;
  #arrived;

  /**
   * @param {string} file
   * @param {() => void} arrived
   * @param {AbortSignal} closed
   */
  constructor(file, arrived, closed) {
    this.#file = file;
    this.#arrived = arrived;
    closed.addEventListener("abort", () => {
      this.want([]);
      this.#shrinkTo(0);
    });
  }

  get isBusy() {
    return this.#requests > 0;
  }

  /** @param {TileAt} at */
  get(at) {
    return this.#tiles.get(keyOf(at));
  }

  /**
   * Fetches those of these tiles that are not here, in this order, and none that were wanted before.
   * @param {TileAt[]} inView
   */
  want(inView) {
    for (const key of inView.map(keyOf)) {
      const tile = this.#tiles.get(key);
      if (tile && this.#tiles.delete(key)) this.#tiles.set(key, tile);
    }
    this.#shrinkTo(MOST_KEPT);
    this.#queue = inView.filter((at) => !this.#tiles.has(keyOf(at)));
    while (this.#queue.length && this.#requests < REQUESTS_AT_ONCE) this.#drain();
  }

  async #drain() {
    this.#requests++;
    let batch;
    while ((batch = this.#queue.splice(0, TILES_A_REQUEST)).length) {
      batch.forEach((at) => this.#tiles.set(keyOf(at), undefined));
      // After a failure these tiles stay blank until the file is opened again, so that nothing retries without end.
      await this.#fetch(batch).catch(complain);
      this.#arrived();
    }
    this.#requests--;
  }

  /** @param {TileAt[]} batch */
  async #fetch(batch) {
    /** @type {[Loaded[], ArrayBuffer[]]} */
    const [tiles, pixels] = await getParts("vtex/tiles", { file: this.#file }, batch);
    const keep = tiles.map(async (tile, at) => {
      if (tile.side) tile.image = await createImageBitmap(new ImageData(new Uint8ClampedArray(pixels[at]), tile.side));
      this.#tiles.set(keyOf(batch[at]), tile);
    });
    await Promise.all(keep);
  }

  /** @param {number} size */
  #shrinkTo(size) {
    for (const [key, tile] of this.#tiles) {
      if (this.#tiles.size <= size) return;
      tile?.image?.close();
      if (tile) this.#tiles.delete(key);
    }
  }
}
