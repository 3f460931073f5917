// How items and markers look. Each kind of wall has a pattern of its own, so that none is told by colour alone.

import { contains, square } from "../stage/boxes.js";
import { hatching } from "../stage/marks.js";
import { capital } from "../words.js";
import { fillAll, regionOf } from "./region.js";

/** @import { Box } from "../types.js" */
/** @import { Stage } from "../stage/stage.js" */
/** @import { Piece } from "./plan.js" */
/** @import { Item, Marker, Tile } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

const DARK = "#161b20";
/** A label is squeezed to this share of its width before it is shortened. */
const NARROWEST = 0.84;

/**
 * Dark or white, whichever reads on this colour.
 * @param {string} colour
 */
export function inkOn(colour) {
  const [red, green, blue] = [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
  return red * 299 + green * 587 + blue * 114 > 135_000 ? DARK : "#ffffff";
}

/**
 * What is written on an item's likeness: a stair's height, the way through a gate, or a cross on a single tile.
 * @param {Item} item
 */
export function signOf({ kind, name, side, is_painted, passage }) {
  if (passage) return passage === "up-down" ? "↕" : "↔";
  return kind === "stairs" ? name.slice(-1) : side === 1 && !is_painted ? "×" : "";
}

/** @type {(pen: Pen, stage: Stage, pieces: Piece[], markers?: Marker[]) => void} */
export function drawPieces(pen, stage, pieces, markers = []) {
  const view = stage.visible();
  /** @type {Map<Item, Tile[]>} */
  const singles = new Map();
  const buildings = [];
  for (const piece of pieces) {
    const [x, y] = piece.at;
    if (!piece.item.takes_ground) continue;
    if (piece.item.side > 1) buildings.push(piece);
    else if (x > view.x - 2 && y > view.y - 2 && x < view.x + view.width + 1 && y < view.y + view.height + 1) {
      if (!singles.get(piece.item)?.push(piece.at)) singles.set(piece.item, [piece.at]);
    }
  }
  for (const { item, yards } of buildings) yards.forEach((yard) => drawYard(pen, stage, yard, item));
  for (const [item, tiles] of singles) drawSingles(pen, stage, item, tiles);
  for (const { item, box } of buildings) {
    const middle = box.y + box.height / 2;
    const isCovered = markers.some(
      ({ tile: [x, y] }) => contains(box, { x, y }) && Math.abs(y + 0.5 - middle) < 0.5 + 8 / stage.scale,
    );
    drawBuilding(pen, stage, box, item, isCovered);
  }
}

/** @type {(pen: Pen, stage: Stage, yard: Box, item: Item) => void} */
function drawYard(pen, stage, yard, { colour }) {
  for (const fill of [`${colour}38`, hatching(pen, `${colour}b0`, 5)]) {
    pen.fillStyle = fill;
    pen.fillRect(...stage.toScreen(yard));
  }
}

/** @type {(pen: Pen, stage: Stage, item: Item, tiles: Tile[]) => void} */
function drawSingles(pen, stage, item, tiles) {
  const { area, edges } = regionOf(stage, tiles);
  const ink = inkOn(item.colour);
  fillAll(pen, item.colour, area);
  if (item.is_painted && item.kind !== "wall" && item.kind !== "moat") fillAll(pen, hatching(pen, `${ink}70`, 4), area);
  fillAll(pen, stage.theme.isDark && ink !== DARK ? "#ffffff24" : "#00000030", edges);

  /** @type {(on: Tile[], width: number, height: number) => void} */
  const mark = (on, width, height) => {
    const places = on.map(([x, y]) =>
      stage.toScreen({ x: x + (1 - width) / 2, y: y + (1 - height) / 2, width, height }),
    );
    fillAll(pen, `${ink}70`, places);
  };
  const everyOther = () => tiles.filter((tile) => (tile[0] + tile[1]) % 2 === 0);
  const isClose = stage.scale >= 11;
  if (item.id.endsWith("crenel")) mark(everyOther(), 0.5, 0.5);
  else if (item.kind === "moat" && isClose) mark(everyOther(), 0.5, 0.09);
  else if (!item.is_painted && !isClose) mark(tiles, 0.6, 0.2);
  else if (!item.is_painted) {
    const font = `600 ${Math.min(14, stage.scale * 0.7)}px ${stage.theme.font}`;
    Object.assign(pen, { fillStyle: ink, font, textAlign: "center", textBaseline: "middle" });
    for (const [x, y] of tiles) pen.fillText(signOf(item), stage.screenX(x + 0.5), stage.screenY(y + 0.5) + 1);
  }
}

/**
 * An arrowhead at each of a gate's two doors.
 * @type {(pen: Pen, middle: number[], reach: number, passage: string, ink: string) => void}
 */
function drawPassage(pen, [x, y], reach, passage, ink) {
  const size = Math.min(9, reach * 0.3);
  pen.beginPath();
  for (const way of [-1, 1]) {
    const corners = [
      [0, reach - 1],
      [-size, reach - 1 - size],
      [size, reach - 1 - size],
    ];
    for (const [at, [aside, along]] of corners.entries()) {
      const [right, down] = passage === "up-down" ? [aside, way * along] : [way * along, aside];
      pen[at ? "lineTo" : "moveTo"](x + right, y + down);
    }
  }
  pen.fillStyle = `${ink}b0`;
  pen.fill();
}

/**
 * Where markers cover its middle, its name goes to the top if there is room.
 * @type {(pen: Pen, stage: Stage, box: Box, item: Item, isCovered: boolean) => void}
 */
function drawBuilding(pen, stage, box, { colour, name, label, passage }, isCovered) {
  const [x, y, width, height] = stage.toScreen(box);
  if (x > stage.width || y > stage.height || x + width < 0 || y + height < 0) return;
  const ink = inkOn(colour);
  pen.beginPath();
  pen.roundRect(x + 0.5, y + 0.5, width - 1, height - 1, Math.min(6, stage.scale * 0.4));
  Object.assign(pen, {
    fillStyle: colour,
    lineWidth: 1,
    strokeStyle: stage.theme.isDark && ink !== DARK ? "#ffffff55" : "#00000070",
  });
  pen.fill();
  pen.stroke();
  if (passage) drawPassage(pen, [x + width / 2, y + height / 2], width / 2, passage, ink);
  const size = Math.round(Math.min(14, Math.max(9, width / 6)));
  Object.assign(pen, {
    fillStyle: ink,
    font: `${size}px ${stage.theme.font}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  if (isCovered) return void (height >= 56 && pen.fillText(capital(name), x + width / 2, y + size, width - 4));
  const words = capital(name).split(/ (?=\S\S)/);
  const fits =
    words.length * size * 1.15 < height - 2 && words.every((word) => pen.measureText(word).width < width - 4);
  const short = [label, label.slice(0, 3), label.slice(0, 2)]
    .map(capital)
    .filter((text) => pen.measureText(text).width * NARROWEST < width - 4)
    .slice(0, 1);
  const lines = fits ? words : short;
  lines.forEach((line, at) =>
    pen.fillText(line, x + width / 2, y + height / 2 + 0.5 + (at - (lines.length - 1) / 2) * size * 1.15, width - 4),
  );
}

/**
 * A marker, or several on one tile.
 * @type {(pen: Pen, stage: Stage, at: Tile, labels: string[], isSelected?: boolean) => void}
 */
export function drawMarker(pen, stage, at, labels, isSelected = false) {
  const [left, top, width, height] = stage.toScreen(square(...at));
  const [x, y, radius] = [left + width / 2, top + height / 2, Math.min(14, Math.max(2.8, stage.scale * 0.55))];
  Object.assign(pen, { fillStyle: isSelected ? stage.theme.select : "#ffffff", strokeStyle: DARK, lineWidth: 1.25 });
  for (const shift of labels.length > 1 ? [radius * 0.4, 0] : [0]) {
    pen.beginPath();
    pen.arc(x + shift, y - shift, radius, 0, 2 * Math.PI);
    pen.fill();
    pen.stroke();
  }
  if (radius < 6.5) return;
  const fillStyle = isSelected ? inkOn(stage.theme.select) : DARK;
  Object.assign(pen, {
    fillStyle,
    font: `600 ${radius * 1.05}px ${stage.theme.font}`,
    textAlign: "center",
    textBaseline: "middle",
  });
  pen.fillText(labels.length > 1 ? `${labels.length}` : labels[0], x, y + 0.5);
}
