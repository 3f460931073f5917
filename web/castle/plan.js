// One state of a castle, arranged for drawing and for finding what is under the pointer.
//
// The page knows steps, pieces and markers by their identities. An edit names them by their places, so those are looked
// up in the plan of the revision that the edit is sent for.

import { contains, overlap, square } from "../stage/boxes.js";
import { capital, grouped } from "../words.js";

/** @import { Box } from "../types.js" */
/** @import { Addresses, Catalogue, Item, MarkerKind, Part, Selection, Stamp, State, Step, Tile } from "./types.js" */

/** @typedef {{id: number, item: Item, stepId: number, at: Tile, box: Box, yards: Box[]}} Piece */

/** @type {Selection} */
export const NOTHING = new Set();

/** @type {(things: {id: number}[]) => Selection} */
export const selectionOf = (things) => new Set(things.map(({ id }) => id));

/** @type {(a: Tile, b: Tile) => boolean} */
export const isSameTile = (a, b) => a[0] === b[0] && a[1] === b[1];

/** @type {WeakMap<Step, Piece[]>} An edit leaves most steps as the same objects. */
const piecesByStep = new WeakMap();

export class Plan {
  #items;
  #markerKinds;
  #numbers;

  /**
   * @param {Catalogue} catalogue
   * @param {State} state
   */
  constructor(catalogue, state) {
    this.side = catalogue.side;
    this.steps = state.steps;
    this.markers = state.markers.map((marker, at) => ({ ...marker, id: state.marker_ids[at] }));
    this.#items = new Map([...catalogue.items, ...state.other_items].map((item) => [item.id, item]));
    this.#markerKinds = new Map([...catalogue.markers, ...state.other_markers].map((kind) => [kind.id, kind]));
    this.#numbers = new Map(state.steps.map(({ id }, at) => [id, at + 1]));
    /** @type {Piece[]} */
    this.pieces = [];
    for (const step of state.steps) for (const piece of this.piecesIn(step)) this.pieces.push(piece);
  }

  /**
   * A step's number, or 0 if it is gone.
   * @param {number | undefined} stepId
   */
  numberOf(stepId) {
    return this.#numbers.get(stepId ?? 0) ?? 0;
  }

  /**
   * The numbers of those of these steps that are still there, in order.
   * @param {Iterable<number>} stepIds
   */
  numbersOf(stepIds) {
    return [...stepIds].flatMap((id) => this.numberOf(id) || []).sort((a, b) => a - b);
  }

  /** @param {Step | undefined} step */
  piecesIn(step) {
    if (!step) return [];
    if (!piecesByStep.has(step)) piecesByStep.set(step, this.piecesOf(step.parts, step));
    return /** @type {Piece[]} */ (piecesByStep.get(step));
  }

  /** @type {(parts: Part[], step?: Step) => Piece[]} */
  piecesOf(parts, step) {
    let index = 0;
    return parts.flatMap((part) => {
      const item = this.item(part.item);
      return part.tiles.map((at) => {
        const yards = item.yards.map(([x, y, width, height]) => ({ x: at[0] + x, y: at[1] + y, width, height }));
        const id = step?.piece_ids[index++] ?? 0;
        return { id, item, stepId: step?.id ?? 0, at, box: square(at[0], at[1], item.side), yards };
      });
    });
  }

  /**
   * The boxes of what looks different in another plan. Pieces after a plan's step look faint.
   * @type {(step: number, other: Plan, otherStep: number) => Box[]}
   */
  differences(step, other, otherStep) {
    /** @type {(ours: Plan, ourStep: number, theirs: Plan, theirStep: number) => Piece[]} */
    const onlyIn = (ours, ourStep, theirs, theirStep) =>
      ours.steps.flatMap((each, at) => {
        const number = theirs.numberOf(each.id);
        const [pieces, twins] = [ours.piecesIn(each), theirs.piecesIn(theirs.steps[number - 1])];
        if (at >= ourStep !== number > theirStep) return pieces;
        if (pieces === twins) return [];
        const byId = new Map(twins.map((twin) => [twin.id, twin]));
        /** @type {(piece: Piece, twin?: Piece) => boolean} */
        const looksAlike = ({ item, at }, twin) => twin?.item === item && isSameTile(twin.at, at);
        return pieces.filter((piece) => !looksAlike(piece, byId.get(piece.id)));
      });
    const changed = [...onlyIn(this, step, other, otherStep), ...onlyIn(other, otherStep, this, step)];
    return changed.flatMap(({ box, yards }) => [box, ...yards]);
  }

  /** @param {string} id */
  item(id) {
    return /** @type {Item} */ (this.#items.get(id));
  }

  /**
   * @param {{kind: number}} marker
   * @returns {MarkerKind}
   */
  kindOf({ kind }) {
    return this.#markerKinds.get(kind) ?? { id: kind, name: "unknown", other_names: [], label: "?", only_in: null };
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

  /**
   * What shows on a tile: the last piece that stands there, or else the last that has it in its yard.
   * @param {Tile} tile
   */
  pieceAt(tile) {
    if (!this.holds(tile)) return undefined;
    const point = { x: tile[0], y: tile[1] };
    return (
      this.pieces.findLast(({ item, box }) => contains(box, point) && item.takes_ground) ??
      this.pieces.findLast(({ yards }) => yards.some((yard) => contains(yard, point)))
    );
  }

  /** @param {Tile} tile */
  markersAt(tile) {
    return this.markers.filter((marker) => isSameTile(marker.tile, tile));
  }

  /**
   * Each thing on a tile, from the top down.
   * @param {Tile} tile
   */
  stackAt(tile) {
    const piece = this.pieceAt(tile);
    const markers = this.markersAt(tile).reverse();
    return [
      ...markers.map((marker) => ({ name: capital(this.kindOf(marker).name), id: marker.id })),
      ...(piece ? [{ name: capital(piece.item.name), id: piece.id }] : []),
    ];
  }

  /** @param {Box} box */
  within(box) {
    const markers = this.markers.filter(({ tile }) => overlap(square(...tile), box));
    return selectionOf([...this.pieces.filter((piece) => overlap(piece.box, box)), ...markers]);
  }

  /** @param {Selection} selection */
  selected(selection) {
    /** @param {{id: number}} thing */
    const has = ({ id }) => selection.has(id);
    return selection.size
      ? { pieces: this.pieces.filter(has), markers: this.markers.filter(has) }
      : { pieces: [], markers: [] };
  }

  /** @param {Selection} selection */
  boxesOf(selection) {
    const { pieces, markers } = this.selected(selection);
    return [...pieces.map(({ box }) => box), ...markers.map(({ tile }) => square(...tile))];
  }

  /** @type {(selection: Selection) => Addresses} */
  addressesOf(selection) {
    const { pieces, markers } = this.selected(selection);
    return {
      items: pieces.map(({ stepId, at }) => [this.numberOf(stepId), at]),
      markers: markers.map((marker) => this.markers.indexOf(marker)),
    };
  }

  /** @type {(addresses: Addresses) => Selection} */
  selectionAt({ items, markers }) {
    const wanted = new Set(items.map(String));
    const pieces = this.pieces.filter(({ stepId, at }) => wanted.has(`${[this.numberOf(stepId), at]}`));
    return selectionOf([...pieces, ...markers.map((index) => this.markers[index])]);
  }

  /** @type {(selection: Selection) => Stamp} */
  stampOf(selection) {
    const { pieces, markers } = this.selected(selection);
    const steps = [...Map.groupBy(pieces, ({ stepId }) => stepId).values()];
    return {
      steps: steps.map((step) => step.map(({ item, at }) => ({ item: item.id, tile: at }))),
      markers: markers.map(({ kind, tile }) => ({ kind, tile })),
    };
  }
}

/**
 * Adds `part`, or takes it away if it is all there.
 * @type {(whole: ReadonlySet<number>, part: ReadonlySet<number>) => ReadonlySet<number>}
 */
export function toggled(whole, part) {
  const isAllThere = [...part].every((id) => whole.has(id));
  return new Set(isAllThere ? [...whole].filter((id) => !part.has(id)) : [...whole, ...part]);
}
