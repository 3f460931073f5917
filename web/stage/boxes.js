// Rectangles.

/** @import { Box, Point } from "../types.js" */

/** @type {(box: Box, point: Point) => boolean} */
export const contains = (box, { x, y }) => x >= box.x && y >= box.y && x < box.x + box.width && y < box.y + box.height;

/** @type {(a: Box, b: Box) => boolean} */
export const overlap = (a, b) =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** @type {(x: number, y: number, side?: number) => Box} */
export const square = (x, y, side = 1) => ({ x, y, width: side, height: side });

/** @type {(box: Box, by: number) => Box} */
export const grown = ({ x, y, width, height }, by) => ({
  x: x - by,
  y: y - by,
  width: width + 2 * by,
  height: height + 2 * by,
});

/**
 * The smallest box around some boxes, of which there must be one.
 * @param {Box[]} boxes
 */
export function around(boxes) {
  return boxes.reduce((a, b) => {
    const [x, y] = [Math.min(a.x, b.x), Math.min(a.y, b.y)];
    return {
      x,
      y,
      width: Math.max(a.x + a.width, b.x + b.width) - x,
      height: Math.max(a.y + a.height, b.y + b.height) - y,
    };
  });
}
