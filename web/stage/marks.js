// Marks that mean the same in every picture. They differ by shape, not only by colour.

/** @import { Stage } from "./stage.js" */

/** @typedef {[x: number, y: number, width: number, height: number]} Place */

/** @type {Map<string, CanvasPattern>} */
const patterns = new Map();

/**
 * Diagonal lines, to fill with.
 * @param {CanvasRenderingContext2D} pen
 * @param {string} colour
 */
export function hatching(pen, colour, gap = 8) {
  const key = `${colour} ${gap}`;
  if (!patterns.has(key)) {
    const cell = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(gap, gap).getContext("2d"));
    cell.fillStyle = colour;
    for (let at = 0; at < gap; at++) cell.fillRect(at, gap - 1 - at, 1, 1);
    patterns.set(key, /** @type {CanvasPattern} */ (pen.createPattern(cell.canvas, "repeat")));
  }
  return /** @type {CanvasPattern} */ (patterns.get(key));
}

/** @type {(pen: CanvasRenderingContext2D, stage: Stage, place: Place) => void} */
export function markMissing(pen, { theme }, place) {
  pen.fillStyle = hatching(pen, theme.faint);
  pen.fillRect(...place);
}

/** @type {(pen: CanvasRenderingContext2D, stage: Stage, place: Place) => void} */
export function markDamaged(pen, { theme }, [x, y, width, height]) {
  Object.assign(pen, { fillStyle: `${theme.error}55`, strokeStyle: theme.error, lineWidth: width > 12 ? 2 : 1 });
  pen.fillRect(x, y, width, height);
  pen.stroke(
    new Path2D(`M${x} ${y}h${width}v${height}h${-width}zl${width} ${height}m0 ${-height}l${-width} ${height}`),
  );
}

/**
 * An outline that shows on any picture: white, edged with black.
 * @type {(pen: CanvasRenderingContext2D, place: Place, isSelected?: boolean) => void}
 */
export function outline(pen, [x, y, width, height], isSelected = false) {
  Object.assign(pen, { strokeStyle: isSelected ? "#000" : "#0003", lineWidth: isSelected ? 6 : 3 });
  pen.strokeRect(x + 0.5, y + 0.5, width, height);
  Object.assign(pen, { strokeStyle: isSelected ? "#fff" : "#fff7", lineWidth: isSelected ? 3 : 1 });
  pen.strokeRect(x + 0.5, y + 0.5, width, height);
}

/**
 * A name in the top left corner of what is visible of a place, if it fits.
 * @type {(pen: CanvasRenderingContext2D, stage: Stage, place: Place, text: string) => void}
 */
export function nameTag(pen, { theme }, [left, top, width, height], text) {
  Object.assign(pen, { font: `11px ${theme.font}`, textAlign: "left", textBaseline: "middle", fillStyle: "#111417a8" });
  const [x, y, length] = [Math.max(left, 0) + 5, Math.max(top, 0) + 5, pen.measureText(text).width + 12];
  if (x + length + 4 > left + width || y + 22 > top + height) return;
  pen.beginPath();
  pen.roundRect(x, y, length, 18, 4);
  pen.fill();
  pen.fillStyle = "#fff";
  pen.fillText(text, x + 6, y + 9.5);
}
