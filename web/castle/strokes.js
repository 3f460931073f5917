// The edit that a stroke of a drawing tool stands for.

/** @import { Edit, Item, MarkerKind, Tile } from "./types.js" */

/**
 * @typedef {object} Settings
 * @property {string} tool
 * @property {Item | MarkerKind} chosen
 * @property {object} mirror
 * @property {boolean} fills
 * @property {boolean} joins
 * @property {string} over
 * @property {number} size
 * @property {number} markerCount
 */

/** @type {(settings: Settings, path: Tile[], startsOnMarker: boolean) => Edit} */
export function strokeEdit({ tool, chosen, mirror, fills, joins, over, size, markerCount }, path, startsOnMarker) {
  if (tool === "erase") {
    return { op: startsOnMarker ? "erase-markers" : "erase", shape: { brush: { path: [...path], size } }, mirror };
  }
  // A building hangs from the pointer by its middle.
  const reach = "side" in chosen && tool !== "flood" ? chosen.side >> 1 : 0;
  const corners = path.map(([x, y]) => [x - reach, y - reach]);
  const ends = [corners[0], corners[corners.length - 1]];
  const isPainted = "side" in chosen && chosen.is_painted;
  const shape = {
    brush: isPainted ? { brush: { path: corners, size } } : { path: "side" in chosen && !reach ? corners : [ends[1]] },
    line: isPainted ? { brush: { path: ends, size } } : { path: ends },
    rectangle: { [fills ? "area" : "frame"]: ends },
    circle: { [fills ? "disc" : "ring"]: ends },
    flood: { flood: ends[1] },
  }[tool];
  return "side" in chosen
    ? { op: "draw", item: chosen.id, shape, mirror, join: joins, over }
    : { op: "place-markers", kind: chosen.id, shape, mirror, count: markerCount };
}
