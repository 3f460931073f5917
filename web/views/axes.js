// Axes in world units along the left and the top of the canvas, for a scene whose y is turned over so that north is up.

import { grouped } from "../words.js";

/** @import { Stage } from "../stage/stage.js" */

const LEAST_SPACING = 80;
const [BAND_HEIGHT, BAND_WIDTH] = [18, 48];
/** Keeps the picture clear of the left axis. */
export const AXES_MARGIN = BAND_WIDTH + 8;

/** @type {(pen: CanvasRenderingContext2D, stage: Stage) => void} */
export function drawAxes(pen, stage) {
  const view = stage.visible();
  // Powers of two, as a mapper's grid has.
  const spacing = 2 ** Math.ceil(Math.log2(LEAST_SPACING / stage.scale));
  /** @type {(from: number, length: number) => number[]} */
  const ticks = (from, length) =>
    Array.from({ length: Math.ceil(length / spacing) }, (_, at) => (Math.ceil(from / spacing) + at) * spacing);
  pen.fillStyle = `${stage.theme.raised}d8`;
  pen.fillRect(0, 0, stage.width, BAND_HEIGHT);
  pen.fillRect(0, BAND_HEIGHT, BAND_WIDTH, stage.height);
  Object.assign(pen, { fillStyle: stage.theme.faint, font: `10px ${stage.theme.font}`, textBaseline: "middle" });
  pen.textAlign = "center";
  for (const x of ticks(view.x, view.width).filter((x) => stage.screenX(x) > BAND_WIDTH + 16)) {
    pen.fillRect(stage.screenX(x), BAND_HEIGHT - 4, 1, 4);
    pen.fillText(grouped(x + 0), stage.screenX(x), 8);
  }
  pen.textAlign = "right";
  for (const y of ticks(view.y, view.height).filter((y) => stage.screenY(y) > BAND_HEIGHT + 6)) {
    pen.fillRect(BAND_WIDTH - 4, stage.screenY(y), 4, 1);
    pen.fillText(grouped(0 - y), BAND_WIDTH - 7, stage.screenY(y) + 0.5);
  }
}
