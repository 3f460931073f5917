// One state of a castle, arranged for drawing and for finding what is under the pointer.

import { overlap, square } from "../stage/boxes.js";
import { capital, grouped } from "../words.js";

/** @import { Box } from "../types.js" */
/** @import { Catalogue, Item, MarkerKind, Part, Selection, State, Step, Tile } from "./types.js" */

/** @typedef {{item: Item, step: number, at: Tile, box: Box, yards: Box[]}} Piece */

/** @type {Selection} */
export const NOTHING = { items: [], markers: [] };

/** @param {Selection} selection */
export const sizeOf = ({ items, markers }) => items.length + markers.length;

/** @type {(pieces: Piece[], markers?: number[]) => Selection} */
export const selectionOf = (pieces, markers = []) => ({
  items: pieces.map(({ step, at }) => [step, at]),
  markers,
});

/** @type {(a: Tile, b: Tile) => boolean} */
export const isSameTile = (a, b) => a[0] === b[0] && a[1] === b[1];

export class Plan {
  /** @type {(Piece | undefined)[]} What shows on each tile. */
  #top = [];
  /** @type {Map<string, Piece> | undefined} */
  #byAddress;
  #items;
  #markerKinds;

  /**
   * @param {Catalogue} catalogue
   * @param {State} state
   */
  constructor(catalogue, state) {
    this.side = catalogue.side;
    this.markers = state.markers;
    this.#items = new Map([...catalogue.items, ...state.other_items].map((item) => [item.id, item]));
    this.#markerKinds = new Map([...catalogue.markers, ...state.other_markers].map((kind) => [kind.id, kind]));
    this.pieces = state.steps.flatMap(({ parts }, index) => this.piecesOf(parts, index + 1));
    this.#top = new Array(this.side ** 2);
    for (const piece of this.pieces) piece.yards.forEach((yard) => this.#cover(yard, piece));
    for (const piece of this.pieces) this.#cover(piece.box, piece);
  }

  /** @type {(parts: Part[], step: number) => Piece[]} */
  piecesOf(parts, step) {
    return parts.flatMap((part) => {
      const item = this.item(part.item);
      return part.tiles.map((at) => {
        const yards = item.yards.map(([x, y, width, height]) => ({ x: at[0] + x, y: at[1] + y, width, height }));
        return { item, step, at, box: square(at[0], at[1], item.side), yards };
      });
    });
  }

  /**
   * The boxes of what looks different in another plan. Pieces after a plan's step look faint.
   * @type {(step: number, other: Plan, otherStep: number) => Box[]}
   */
  differences(step, other, otherStep) {
    /** @type {(a: Piece, b: Piece) => boolean} */
    const looksAlike = (a, b) => a.item === b.item && isSameTile(a.at, b.at) && a.step > step === b.step > otherStep;
    // An edit changes one stretch of the build order, so what lies before and after it pairs up.
    const [ours, theirs] = [this.pieces, other.pieces];
    const most = Math.min(ours.length, theirs.length);
    let [head, tail] = [0, 0];
    while (head < most && looksAlike(ours[head], theirs[head])) head++;
    while (head + tail < most && looksAlike(ours[ours.length - 1 - tail], theirs[theirs.length - 1 - tail])) tail++;
    const changed = [ours, theirs].flatMap((pieces) => pieces.slice(head, pieces.length - tail));
    return changed.flatMap(({ box, yards }) => [box, ...yards]);
  }

  /** @param {string} id */
  item(id) {
    return /** @type {Item} */ (this.#items.get(id));
  }

  /** @param {{kind: number}} marker */
  kindOf({ kind }) {
    return /** @type {MarkerKind} */ (this.#markerKinds.get(kind));
  }

  /** @param {Step} step */
  stepName({ parts }) {
    const names = parts.map(
      ({ item, tiles }) => this.item(item).name + (tiles.length > 1 ? ` × ${grouped(tiles.length)}` : ""),
    );
    return capital(names.join(", ") || "empty");
  }

  /** @param {Tile} tile */
  holds([x, y]) {
    return x >= 0 && y >= 0 && x < this.side && y < this.side;
  }

  /** @param {Tile} tile */
  pieceAt(tile) {
    return this.holds(tile) ? this.#top[tile[1] * this.side + tile[0]] : undefined;
  }

  /** @param {Tile} tile */
  markersAt(tile) {
    return [...this.markers.keys()].filter((index) => isSameTile(this.markers[index].tile, tile));
  }

  /**
   * Each thing on a tile as a selection of its own, from the top down.
   * @param {Tile} tile
   */
  stackAt(tile) {
    const piece = this.pieceAt(tile);
    const markers = this.markersAt(tile).reverse();
    return [
      ...markers.map((index) => ({
        name: capital(this.kindOf(this.markers[index]).name),
        selection: selectionOf([], [index]),
      })),
      ...(piece ? [{ name: capital(piece.item.name), selection: selectionOf([piece]) }] : []),
    ];
  }

  /** @param {Box} box */
  within(box) {
    const markers = [...this.markers.keys()].filter((index) => overlap(square(...this.markers[index].tile), box));
    return selectionOf(
      this.pieces.filter((piece) => overlap(piece.box, box)),
      markers,
    );
  }

  /** @param {Selection} selection */
  selected({ items }) {
    if (!items.length) return [];
    const byAddress = (this.#byAddress ??= new Map(this.pieces.map((piece) => [`${[piece.step, piece.at]}`, piece])));
    return items.flatMap((address) => byAddress.get(`${address}`) ?? []);
  }

  /** @param {Selection} selection */
  boxesOf(selection) {
    const markers = selection.markers.flatMap((index) => this.markers[index] ?? []);
    return [...this.selected(selection).map(({ box }) => box), ...markers.map(({ tile }) => square(...tile))];
  }

  /** @type {(box: Box, piece: Piece) => void} */
  #cover({ x, y, width, height }, piece) {
    for (let row = Math.max(0, y); row < Math.min(this.side, y + height); row++) {
      this.#top.fill(piece, row * this.side + Math.max(0, x), row * this.side + Math.min(this.side, x + width));
    }
  }
}

/** @type {(whole: Selection, part: Selection) => boolean} */
export function includes(whole, part) {
  const addresses = new Set(whole.items.map(String));
  return (
    part.items.every((address) => addresses.has(`${address}`)) &&
    part.markers.every((index) => whole.markers.includes(index))
  );
}

/**
 * Adds `part`, or takes it away if it is all there.
 * @type {(whole: Selection, part: Selection) => Selection}
 */
export function toggled(whole, part) {
  const addresses = new Set(part.items.map(String));
  const items = whole.items.filter((address) => !addresses.has(`${address}`));
  const markers = whole.markers.filter((index) => !part.markers.includes(index));
  return includes(whole, part)
    ? { items, markers }
    : { items: [...items, ...part.items], markers: [...markers, ...part.markers] };
}
