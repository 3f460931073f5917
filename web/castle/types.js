// The shapes of the castle routes.

/** @import { Finding, Problem } from "../types.js" */

/** @typedef {[x: number, y: number]} Tile */
/** @typedef {"classic" | "definitive" | null} OnlyIn */

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {string} name
 * @property {string} label A shorter name.
 * @property {string} kind
 * @property {string} group The kind in words.
 * @property {number} side
 * @property {number[][]} yards Each is x, y, width and height, from the item's top left tile.
 * @property {string} colour
 * @property {boolean} is_painted Whether many of its tiles share a step.
 * @property {OnlyIn} only_in
 * @property {Record<string, number>} cost
 */

/** @typedef {{id: number, name: string, label: string, only_in: OnlyIn}} MarkerKind */
/** @typedef {{side: number, items: Item[], markers: MarkerKind[]}} Catalogue */

/** @typedef {{item: string, tiles: Tile[]}} Part The tiles are top left corners. */
/** @typedef {{pause: boolean, parts: Part[]}} Step */
/** @typedef {{kind: number, tile: Tile}} Marker */
/** @typedef {{items: [step: number, tile: Tile][], markers: number[]}} Selection */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {boolean} unsaved
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {number} pause_length
 * @property {Step[]} steps The first is step 1.
 * @property {Marker[]} markers
 * @property {Item[]} other_items What the castle uses and the catalogue does not offer.
 * @property {MarkerKind[]} other_markers
 * @property {Record<string, Tile>} mirror_centres
 * @property {Finding[]} findings
 * @property {Record<string, number>} costs
 * @property {{step: number | null, selection: Selection} | null} applied Where the last edit left its work.
 */

/** @typedef {{op: string} & Record<string, unknown>} Edit */

/** @typedef {{placed: Part[], refused: Part[], markers: Marker[], marked: Tile[], refusal: Problem | null}} Preview */

export {};
