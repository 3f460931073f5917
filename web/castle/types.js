// The shapes of the requests and replies about a castle.

/** @import { Finding, Problem } from "../types.js" */

/** @typedef {[x: number, y: number]} Tile */
/** @typedef {"classic" | "definitive" | null} OnlyIn */

/**
 * @typedef {object} Item
 * @property {string} id
 * @property {string} name
 * @property {string[]} other_names What players call it.
 * @property {"up-down" | "left-right" | null} passage Which way a gate leads.
 * @property {string} label A shorter name.
 * @property {string} kind
 * @property {string} group The kind in words.
 * @property {number} side
 * @property {number[][]} yards Each is x, y, width and height, from the item's top left tile.
 * @property {string} colour
 * @property {boolean} is_painted Whether many of its tiles share a step.
 * @property {boolean} takes_ground False for a dummy step, which builds nothing.
 * @property {OnlyIn} only_in
 * @property {Record<string, number>} cost
 */

/** @typedef {{id: number, name: string, other_names: string[], label: string, only_in: OnlyIn}} MarkerKind */
/** @typedef {{side: number, markers_per_kind: number, items: Item[], markers: MarkerKind[]}} Catalogue */

/** @typedef {{item: string, tiles: Tile[]}} Part The tiles are top left corners. */
/** @typedef {{id: number, pause: boolean, parts: Part[], piece_ids: number[]}} Step */
/** @typedef {{kind: number, tile: Tile}} Marker */
/** @typedef {{items: [step: number, tile: Tile][], markers: number[]}} Addresses Things as an edit names them. */
/** @typedef {ReadonlySet<number>} Selection The identities of pieces and markers. */
/** @typedef {{steps: {item: string, tile: Tile}[][], markers: Marker[]}} Stamp A part of a castle, apart from it. */
/** @typedef {"clockwise" | "anticlockwise" | "left-right" | "top-bottom"} Turn */

/**
 * @typedef {object} State
 * @property {number} revision
 * @property {boolean} unsaved
 * @property {boolean} can_undo
 * @property {boolean} can_redo
 * @property {number} pause_length
 * @property {number[]} unchanged How many steps at the start and at the end a brief reply leaves out.
 * @property {Step[]} steps
 * @property {Marker[]} markers
 * @property {number[]} marker_ids
 * @property {number | null} cursor The step that the timeline should stand at.
 * @property {string | null} draft_problem Why unsaved work would not outlast the program.
 * @property {Item[]} other_items What the castle uses and the catalogue does not offer.
 * @property {MarkerKind[]} other_markers
 * @property {Record<string, Tile>} mirror_centres
 * @property {Finding[]} findings
 * @property {Record<string, number>} costs
 * @property {Record<string, number[]>} step_costs For each good, what each step adds.
 * @property {{step: number | null, selection: Addresses} | null} applied Where the last edit left its work.
 */

/** @typedef {{op: string} & Record<string, unknown>} Edit */

/** @typedef {{placed: Part[], refused: Part[], markers: Marker[], marked: Tile[], refusal: Problem | null}} Preview */

export {};
