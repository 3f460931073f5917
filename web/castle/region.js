// Single tiles joined into few rectangles. A castle has thousands, and plain rectangles are what a canvas fills fastest.

/** @import { Place } from "../stage/marks.js" */
/** @import { Stage } from "../stage/stage.js" */
/** @import { Tile } from "./types.js" */

/** The table below has this many tiles a side, which is room for the grid and for what a faulty file puts near it. */
const SIDE = 256;
const MARGIN = 64;
/** Which tiles the region in hand has. It is all zeros between uses. */
const present = new Uint8Array(SIDE * SIDE);

/**
 * The runs along the tiles' rows, and lines of one pixel along their edges.
 * @param {Stage} stage
 * @param {Tile[]} tiles
 */
export function regionOf(stage, tiles) {
  if (!tiles.length) return { area: [], edges: [] };
  const near = tiles.filter((tile) => Math.min(...tile) > -MARGIN && Math.max(...tile) < SIDE - MARGIN - 1);
  const indexes = near.map((tile) => (tile[1] + MARGIN) * SIDE + tile[0] + MARGIN);
  for (const index of indexes) present[index] = 1;

  /**
   * The runs that go by `stride`, of tiles that have no neighbour at `open`. An `open` of 0 takes every tile.
   * @type {(stride: number, open: number) => Place[]}
   */
  const runs = (stride, open) => {
    /** @param {number} index */
    const belongs = (index) => present[index] && !(open && present[index + open]);
    return indexes
      .filter((index) => belongs(index) && !belongs(index - stride))
      .map((start) => {
        let length = 1;
        while (belongs(start + length * stride)) length++;
        const [x, y] = [(start % SIDE) - MARGIN, Math.floor(start / SIDE) - MARGIN];
        return stage.toScreen({ x, y, width: stride === 1 ? length : 1, height: stride === 1 ? 1 : length });
      });
  };
  const area = runs(1, 0);
  /** @type {Place[]} */
  const edges = [];
  for (const [x, y, width] of runs(1, -SIDE)) edges.push([x, y, width, 1]);
  for (const [x, y, width, height] of runs(1, SIDE)) edges.push([x, y + height - 1, width, 1]);
  for (const [x, y, , height] of runs(SIDE, -1)) edges.push([x, y, 1, height]);
  for (const [x, y, width, height] of runs(SIDE, 1)) edges.push([x + width - 1, y, 1, height]);
  present.fill(0);
  return { area, edges };
}

/** @type {(pen: CanvasRenderingContext2D, style: string | CanvasPattern, places: Place[]) => void} */
export function fillAll(pen, style, places) {
  pen.fillStyle = style;
  for (const place of places) pen.fillRect(place[0], place[1], place[2], place[3]);
}
