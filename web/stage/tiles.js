// Pictures that are fetched as they come into view, and dropped when memory is needed.

import { getImage, problemOf } from "../api.js";

/** @import { Problem } from "../types.js" */

/** @typedef {{image?: ImageBitmap, problem?: Problem}} Loaded */

const MOST_PIXELS = 16 << 20;
const AT_ONCE = 4;

export class TileCache {
  /** @type {Map<string, Loaded>} The least recently drawn comes first. */
  #loaded = new Map();
  /** @type {Map<string, Record<string, unknown>>} */
  #wanted = new Map();
  /** @type {Set<string>} */
  #loading = new Set();
  /** @type {Set<string>} */
  #inView = new Set();
  #pixels = 0;
  #route;
  #arrived;

  /**
   * @param {string} route
   * @param {() => void} arrived
   * @param {AbortSignal} closed
   */
  constructor(route, arrived, closed) {
    this.#route = route;
    this.#arrived = arrived;
    closed.addEventListener("abort", () => {
      this.startFrame();
      this.#shrinkTo(0);
    });
  }

  /** Forgets what earlier frames asked for, so that nothing is fetched for a place that has been left. */
  startFrame() {
    this.#wanted.clear();
    this.#inView.clear();
  }

  get isBusy() {
    return this.#loading.size > 0;
  }

  /**
   * The tile, if it is here.
   * @param {Record<string, unknown>} query
   */
  peek(query) {
    return this.#loaded.get(JSON.stringify(query));
  }

  /**
   * The tile, which is fetched if it is not here.
   * @param {Record<string, unknown>} query
   */
  want(query) {
    const key = JSON.stringify(query);
    const tile = this.#loaded.get(key);
    this.#inView.add(key);
    if (tile) {
      this.#loaded.delete(key);
      this.#loaded.set(key, tile);
    } else if (!this.#loading.has(key)) {
      this.#wanted.set(key, query);
      this.#fetchNext();
    }
    return tile;
  }

  async #fetchNext() {
    const [next] = this.#wanted;
    if (!next || this.#loading.size >= AT_ONCE) return;
    const [key, query] = next;
    this.#wanted.delete(key);
    this.#loading.add(key);
    /** @type {Loaded} */
    const tile = await getImage(this.#route, query).then(
      (image) => ({ image }),
      (error) => ({ problem: problemOf(error) }),
    );
    this.#loading.delete(key);
    this.#loaded.set(key, tile);
    this.#pixels += pixelsOf(tile);
    this.#shrinkTo(MOST_PIXELS);
    this.#arrived();
    this.#fetchNext();
  }

  /** @param {number} pixels */
  #shrinkTo(pixels) {
    for (const [key, tile] of this.#loaded) {
      if (this.#pixels <= pixels) return;
      if (this.#inView.has(key)) continue;
      this.#pixels -= pixelsOf(tile);
      tile.image?.close();
      this.#loaded.delete(key);
    }
  }
}

/** @param {Loaded} tile */
const pixelsOf = ({ image }) => (image ? image.width * image.height : 0);
