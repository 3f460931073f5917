// Turns gestures into edits. Whether an edit fits is the server's to say: every preview is its answer.

import { newestOnly } from "../api.js";
import { toast } from "../shell/toast.js";
import { around, square } from "../stage/boxes.js";
import { count } from "../words.js";
import { includes, isSameTile, NOTHING, sizeOf, toggled } from "./plan.js";

/** @import { Box, Point } from "../types.js" */
/** @import { Drag, Stage } from "../stage/stage.js" */
/** @import { Session } from "./session.js" */
/** @import { Edit, Item, MarkerKind, Preview, Selection, Tile } from "./types.js" */

/** @typedef {"hand" | "select" | "brush" | "line" | "rectangle" | "erase" | "pick"} Tool */
/** @typedef {{move: (tile: Tile) => void, end: (tile: Tile) => void}} Gesture */

/** @type {(point: Point) => Tile} */
export const tileAt = ({ x, y }) => [Math.floor(x), Math.floor(y)];

export class Tools {
  /** @type {Tool} */
  tool = "hand";
  /** @type {Item | MarkerKind} */
  chosen;
  mirror = { left_right: false, top_bottom: false, centre: "keep" };
  fills = false;
  joins = false;
  /** @type {Preview | undefined} */
  preview;
  /** @type {Box | undefined} */
  marquee;
  /** @type {Tile | undefined} The tile under the pointer, or the one that the arrow keys have reached. */
  cursor;
  /** @type {Tile | undefined} Where the selection was last clicked. */
  stackTile;
  /** @type {number | undefined} A step to outline. */
  highlight;
  /** @type {Gesture | undefined} */
  #gesture;
  /** @type {{selection: Selection, revision: number} | undefined} */
  #copied;
  #isPasting = false;
  /** The revision and the edit that were last asked about. */
  #question = "";
  /** @type {(() => void)[]} */
  #listeners = [];
  #stage;
  #session;

  /**
   * @param {Stage} stage
   * @param {Session} session
   */
  constructor(stage, session) {
    this.#stage = stage;
    this.#session = session;
    this.chosen = session.catalogue.items[0];
    session.on(["castle"], () => {
      if (this.#gesture) return;
      this.preview = undefined;
      this.#show(this.#hoverEdit());
    });
  }

  /** @param {() => void} listener Called when the tool or its settings change. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<Pick<Tools, "tool" | "chosen" | "mirror" | "fills" | "joins">>} settings */
  set(settings) {
    Object.assign(this, settings);
    this.#isPasting = false;
    if (!["hand", "select"].includes(this.tool)) this.#session.select(NOTHING);
    this.#listeners.forEach((listener) => listener());
    this.cancel();
  }

  /** @param {Item | MarkerKind} chosen */
  choose(chosen) {
    const keepsTool = this.isDrawing && "is_painted" in chosen && chosen.is_painted;
    this.set({ chosen, tool: keepsTool ? this.tool : "brush" });
  }

  get isDrawing() {
    return ["brush", "line", "rectangle"].includes(this.tool);
  }

  get usesMirror() {
    return this.isDrawing || this.tool === "erase";
  }

  /** @param {Tile | undefined} tile */
  hover(tile) {
    if (tile && this.cursor && isSameTile(tile, this.cursor)) return;
    this.cursor = tile && this.#session.plan.holds(tile) ? tile : undefined;
    if (this.#gesture && tile) this.#gesture.move(tile);
    else if (!this.#gesture) this.#show(this.#hoverEdit());
    this.#stage.redraw();
  }

  /** @type {(point: Point, event: PointerEvent) => Drag | undefined} */
  press(point, event) {
    if (this.tool === "hand" && !this.#isPasting) return undefined;
    this.#gesture = this.#begin(tileAt(point), event);
    // The stage reports each move as a hover too, which carries the gesture on.
    return { move() {}, end: (at) => this.#finish(tileAt(at)), cancel: () => this.cancel() };
  }

  /**
   * Enter at the cursor. A line, a rectangle or a selection takes two.
   * @param {KeyboardEvent} event
   */
  enter(event) {
    if (!this.cursor) return;
    if (this.#gesture) return this.#finish(this.cursor);
    this.#gesture = this.#begin(this.cursor, event);
    if (this.#isPasting || !["line", "rectangle", "select"].includes(this.tool)) this.#finish(this.cursor);
  }

  get isMidGesture() {
    return this.#gesture !== undefined || this.#isPasting;
  }

  /** Drops the gesture under way. */
  cancel() {
    [this.#gesture, this.marquee] = [undefined, undefined];
    this.#show(this.#hoverEdit());
  }

  /** Steps back from whatever is going on. It never touches the castle. */
  escape() {
    if (this.#stage.cancelDrag() || this.isMidGesture) this.set({});
    else if (sizeOf(this.#session.selection)) this.#session.select(NOTHING);
    else this.set({ tool: "hand" });
  }

  /**
   * Selects the top thing on a tile, or the one under what is selected there.
   * @param {Tile} tile
   */
  pickFromStack(tile) {
    const { plan, selection } = this.#session;
    const stack = plan.stackAt(tile);
    const current = sizeOf(selection) === 1 ? stack.findIndex((each) => includes(selection, each.selection)) : -1;
    this.stackTile = tile;
    this.#session.select(stack[(current + 1) % stack.length]?.selection ?? NOTHING);
  }

  /**
   * Takes what is on a tile as the thing to draw.
   * @param {Tile} tile
   */
  takeFrom(tile) {
    const { plan, catalogue } = this.#session;
    const kind = plan.markers[plan.markersAt(tile).at(-1) ?? -1]?.kind;
    const chosen = catalogue.markers.find(({ id }) => id === kind) ?? plan.pieceAt(tile)?.item;
    if (chosen) this.choose(chosen);
  }

  /** @param {number[]} by */
  nudge(by) {
    this.#session.edit(() => ({ op: "move", selection: this.#session.selection, by }));
  }

  deleteSelection() {
    if (sizeOf(this.#session.selection))
      this.#session.edit(() => ({ op: "delete", selection: this.#session.selection }));
  }

  copy() {
    const { selection, state } = this.#session;
    if (!sizeOf(selection)) return;
    this.#copied = { selection, revision: state.revision };
    toast("note", `Copied ${count(sizeOf(selection), "piece")}`, "Ctrl+V, then a click, places them");
  }

  /** The next click places a copy: of what was copied, or of the selection once the castle has changed. */
  paste() {
    const session = this.#session;
    if (this.#copied && this.#copied.revision === session.state.revision) session.select(this.#copied.selection);
    if (!sizeOf(session.selection)) return toast("note", "Select something to copy first");
    this.set({ tool: "select" });
    this.#isPasting = true;
    this.#stage.canvas.focus();
    this.#show(this.#hoverEdit());
  }

  /** @type {(start: Tile, modifiers: PointerEvent | KeyboardEvent) => Gesture} */
  #begin(start, modifiers) {
    if (this.#isPasting) return this.#editing(start, (tile) => this.#pasteEdit(tile));
    if (this.tool === "pick") return { move() {}, end: (tile) => this.takeFrom(tile) };
    if (this.tool === "hand") return { move() {}, end: (tile) => this.pickFromStack(tile) };
    if (this.tool === "select") return this.#selecting(start, modifiers);
    /** @type {Tile[]} */
    const path = [];
    return this.#editing(start, (tile) => {
      if (!path.length || !isSameTile(tile, path[path.length - 1])) path.push(tile);
      return this.#strokeEdit(path);
    });
  }

  /** @type {(start: Tile, editAt: (tile: Tile) => Edit) => Gesture} */
  #editing(start, editAt) {
    this.#show(editAt(start));
    return {
      move: (tile) => this.#show(editAt(tile)),
      end: (tile) => {
        const edit = editAt(tile);
        // An earlier edit may still be under way, and move the step that this one goes after.
        this.#session
          .edit(() => ("after" in edit ? { ...edit, after: this.#session.step } : edit))
          .then(() => this.#gesture || this.cancel());
      },
    };
  }

  /** @type {(start: Tile, modifiers: PointerEvent | KeyboardEvent) => Gesture} */
  #selecting(start, { shiftKey, altKey, ctrlKey, metaKey }) {
    const session = this.#session;
    const stack = session.plan.stackAt(start).map((each) => each.selection);
    const isHeld = stack.some((each) => includes(session.selection, each));
    if (shiftKey || !stack.length) {
      return {
        move: (tile) => (this.marquee = around([square(...start), square(...tile)])),
        end: (tile) => {
          const found = isSameTile(tile, start)
            ? (stack[0] ?? NOTHING)
            : session.plan.within(around([square(...start), square(...tile)]));
          session.select(shiftKey ? toggled(session.selection, found) : found);
        },
      };
    }
    if (!isHeld) this.pickFromStack(start);
    const op = altKey || ctrlKey || metaKey ? "copy" : "move";
    /** @param {Tile} tile */
    const edit = (tile) => ({
      op,
      selection: session.selection,
      by: [tile[0] - start[0], tile[1] - start[1]],
      ...(op === "copy" && { after: session.step }),
    });
    return {
      move: (tile) => this.#show(isSameTile(tile, start) ? undefined : edit(tile)),
      end: (tile) => {
        if (!isSameTile(tile, start)) session.edit(() => edit(tile)).then(() => this.#gesture || this.cancel());
        else if (isHeld) this.pickFromStack(start);
      },
    };
  }

  /** @param {Tile} tile */
  #finish(tile) {
    const gesture = this.#gesture;
    [this.#gesture, this.marquee] = [undefined, undefined];
    gesture?.end(tile);
    this.#isPasting = false;
    this.#stage.redraw();
  }

  #hoverEdit() {
    if (!this.cursor) return undefined;
    if (this.#isPasting) return this.#pasteEdit(this.cursor);
    return this.usesMirror ? this.#strokeEdit([this.cursor]) : undefined;
  }

  /** @param {Tile} tile */
  #pasteEdit([x, y]) {
    const { plan, selection, step } = this.#session;
    const box = around([...plan.boxesOf(selection), ...(sizeOf(selection) ? [] : [square(x, y)])]);
    return { op: "copy", selection, by: [x - box.x - (box.width >> 1), y - box.y - (box.height >> 1)], after: step };
  }

  /** @type {(path: Tile[]) => Edit} */
  #strokeEdit(path) {
    const { chosen, mirror, tool } = this;
    const { plan, step } = this.#session;
    if (tool === "erase") {
      return { op: plan.markersAt(path[0]).length ? "erase-markers" : "erase", shape: { path: [...path] }, mirror };
    }
    if (!("side" in chosen)) return { op: "place-marker", kind: chosen.id, tile: path[path.length - 1], mirror };
    // A building hangs from the pointer by its middle.
    const corners = path.map(([x, y]) => [x - (chosen.side >> 1), y - (chosen.side >> 1)]);
    const ends = [corners[0], corners[corners.length - 1]];
    const shapes = {
      brush: { path: chosen.side > 1 ? ends.slice(1) : corners },
      line: { path: ends },
      rectangle: { [this.fills ? "area" : "frame"]: ends },
    };
    return {
      op: "place",
      item: chosen.id,
      shape: shapes[/** @type {keyof typeof shapes} */ (tool)],
      mirror,
      after: step,
      join: this.joins,
    };
  }

  /** @param {Edit | undefined} edit */
  #show(edit) {
    const question = edit ? JSON.stringify([this.#session.state.revision, edit]) : "";
    if (question === this.#question) return this.#stage.redraw();
    this.#question = question;
    if (edit) this.#ask(edit);
    else this.#setPreview(undefined);
  }

  #ask = newestOnly(async (/** @type {Edit} */ edit) => {
    const preview = await this.#session.preview(edit);
    if (this.#question) this.#setPreview(preview);
  });

  /** @param {Preview | undefined} preview */
  #setPreview(preview) {
    this.preview = preview;
    this.#stage.redraw();
  }
}
