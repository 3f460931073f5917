// Turns gestures into edits. Whether an edit fits is the workbench's to say: every preview is its answer.

import { newestOnly } from "../api.js";
import { toast } from "../shell/toast.js";
import { around, square } from "../stage/boxes.js";
import { count } from "../words.js";
import { isSameTile, NOTHING, selectionOf, toggled } from "./plan.js";
import { readClipboard, writeClipboard } from "./stamps.js";
import { strokeEdit } from "./strokes.js";

/** @import { Box, Point } from "../types.js" */
/** @import { Drag, Stage } from "../stage/stage.js" */
/** @import { Plan } from "./plan.js" */
/** @import { Session } from "./session.js" */
/** @import { Edit, Item, MarkerKind, Preview, Stamp, Tile, Turn } from "./types.js" */

/** @typedef {"hand" | "select" | "brush" | "line" | "rectangle" | "circle" | "flood" | "erase" | "pick"} Tool */
/** @typedef {{move: (tile: Tile) => void, end: (tile: Tile) => void}} Gesture */
/** @typedef {(plan: Plan, after: number) => Edit} Spelling An edit, for whichever plan and step it meets. */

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
  over = "alike";
  size = 1;
  /** How many markers go along a line or an outline. */
  markerCount = 5;
  /** @type {Preview | undefined} */
  preview;
  /** @type {Box | undefined} */
  marquee;
  /** @type {Tile | undefined} The tile under the pointer, or the one that the arrow keys have reached. */
  cursor;
  /** @type {Tile | undefined} Where the selection was last clicked. */
  stackTile;
  /** @type {number | undefined} The identity of a step to outline. */
  highlight;
  /** @type {Gesture | undefined} */
  #gesture;
  /** @type {{stamp: Stamp, turns: Turn[]} | undefined} What the next click places. */
  #pasting;
  /** The revision and the edit that were last asked about. */
  #question = "";
  /** @type {Promise<unknown> | undefined} Settles once the last edit is on screen, which a preview must not hold up. */
  #shown;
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
      this.#shown = new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      this.#show(this.#hoverEdit());
    });
  }

  /** @param {() => void} listener Called when the tool or its settings change. */
  onChange(listener) {
    this.#listeners.push(listener);
  }

  /** @param {Partial<Pick<Tools, "tool" | "chosen" | "mirror" | "fills" | "joins" | "over" | "size" | "markerCount">>} settings */
  set(settings) {
    Object.assign(this, settings);
    this.#pasting = undefined;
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
    return ["brush", "line", "rectangle", "circle", "flood"].includes(this.tool);
  }

  get isPasting() {
    return this.#pasting !== undefined;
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
    if (this.tool === "hand" && !this.isPasting) return undefined;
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
    if (this.isPasting || !["line", "rectangle", "circle", "select"].includes(this.tool)) this.#finish(this.cursor);
  }

  get isMidGesture() {
    return this.#gesture !== undefined || this.isPasting;
  }

  /** Drops the gesture under way. */
  cancel() {
    [this.#gesture, this.marquee] = [undefined, undefined];
    this.#show(this.#hoverEdit());
  }

  /** Steps back from whatever is going on. It never touches the castle. */
  escape() {
    if (this.#stage.cancelDrag() || this.isMidGesture) this.set({});
    else if (this.#session.selection.size) this.#session.select(NOTHING);
    else this.set({ tool: "hand" });
  }

  /**
   * Selects the top thing on a tile, or the one under what is selected there.
   * @param {Tile} tile
   */
  pickFromStack(tile) {
    const { plan, selection } = this.#session;
    const stack = plan.stackAt(tile);
    const current = selection.size === 1 ? stack.findIndex(({ id }) => selection.has(id)) : -1;
    const next = (current + 1) % stack.length;
    this.stackTile = tile;
    this.#session.select(selectionOf(stack.slice(next, next + 1)));
  }

  /**
   * Takes what is on a tile as the thing to draw.
   * @param {Tile} tile
   */
  takeFrom(tile) {
    const { plan, catalogue } = this.#session;
    const kind = plan.markersAt(tile).at(-1)?.kind;
    const chosen = catalogue.markers.find(({ id }) => id === kind) ?? plan.pieceAt(tile)?.item;
    if (chosen) this.choose(chosen);
  }

  /** @param {number[]} by */
  nudge(by) {
    this.#session.edit(this.#onSelection({ op: "move", by }));
  }

  deleteSelection() {
    if (this.#session.selection.size) this.#session.edit(this.#onSelection({ op: "delete" }));
  }

  /**
   * Turns what is about to be pasted, or else the selection.
   * @param {Turn} turn
   */
  turn(turn) {
    if (this.#pasting) {
      this.#pasting.turns.push(turn);
      this.#show(this.#hoverEdit());
    } else if (this.#session.selection.size) this.#session.edit(this.#onSelection({ op: "turn", turn }));
  }

  copy() {
    const session = this.#session;
    const { selection } = session;
    if (!selection.size) return;
    session.inTurn(() => {
      writeClipboard(session.plan.stampOf(selection));
      toast("note", `Copied ${count(selection.size, "piece")}`, "Ctrl+V, then a click, places them in any castle");
    });
  }

  pasteClipboard() {
    this.#session.inTurn(() => {
      const stamp = readClipboard();
      if (stamp) this.paste(stamp);
      else toast("note", "Select something and copy it first");
    });
  }

  /**
   * The next click places this.
   * @param {Stamp} stamp
   */
  paste(stamp) {
    this.set({ tool: "select" });
    this.#pasting = { stamp, turns: [] };
    this.#listeners.forEach((listener) => listener());
    this.#stage.canvas.focus();
    this.#show(this.#hoverEdit());
  }

  /**
   * An edit of what is selected now, wherever that is when its turn comes.
   * @type {(edit: Edit) => Spelling}
   */
  #onSelection(edit) {
    const { selection } = this.#session;
    return (plan, after) => ({ ...edit, selection: plan.addressesOf(selection), ...(edit.op === "copy" && { after }) });
  }

  /** @type {(start: Tile, modifiers: PointerEvent | KeyboardEvent) => Gesture} */
  #begin(start, modifiers) {
    if (this.#pasting) return this.#editing(start, (tile) => this.#pasteEdit(tile));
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

  /** @type {(start: Tile, editAt: (tile: Tile) => Spelling) => Gesture} */
  #editing(start, editAt) {
    this.#show(editAt(start));
    return { move: (tile) => this.#show(editAt(tile)), end: (tile) => this.#make(editAt(tile)) };
  }

  /** @param {Spelling} edit */
  #make(edit) {
    this.#session.edit(edit).then(() => this.#gesture || this.cancel());
  }

  /** @type {(start: Tile, modifiers: PointerEvent | KeyboardEvent) => Gesture} */
  #selecting(start, { shiftKey, altKey, ctrlKey, metaKey }) {
    const session = this.#session;
    const stack = session.plan.stackAt(start);
    const isHeld = stack.some(({ id }) => session.selection.has(id));
    if (shiftKey || !stack.length) {
      return {
        move: (tile) => (this.marquee = around([square(...start), square(...tile)])),
        end: (tile) => {
          const found = isSameTile(tile, start)
            ? selectionOf(stack.slice(0, 1))
            : session.plan.within(around([square(...start), square(...tile)]));
          session.select(shiftKey ? toggled(session.selection, found) : found);
        },
      };
    }
    if (!isHeld) this.pickFromStack(start);
    const op = altKey || ctrlKey || metaKey ? "copy" : "move";
    /** @param {Tile} tile */
    const edit = (tile) => this.#onSelection({ op, by: [tile[0] - start[0], tile[1] - start[1]] });
    return {
      move: (tile) => this.#show(isSameTile(tile, start) ? undefined : edit(tile)),
      end: (tile) => {
        if (!isSameTile(tile, start)) this.#make(edit(tile));
        else if (isHeld) this.pickFromStack(start);
      },
    };
  }

  /** @param {Tile} tile */
  #finish(tile) {
    const gesture = this.#gesture;
    // An edit's preview stays until its answer, which a frame drawn now would only hold up.
    if (this.marquee) this.#stage.redraw();
    [this.#gesture, this.marquee] = [undefined, undefined];
    gesture?.end(tile);
    if (this.#pasting) {
      this.#pasting = undefined;
      this.#listeners.forEach((listener) => listener());
    }
  }

  #hoverEdit() {
    if (!this.cursor) return undefined;
    if (this.isPasting) return this.#pasteEdit(this.cursor);
    return this.usesMirror ? this.#strokeEdit([this.cursor]) : undefined;
  }

  /** @type {(centre: Tile) => Spelling} */
  #pasteEdit(centre) {
    const edit = { op: "paste", ...this.#pasting?.stamp, turns: [...(this.#pasting?.turns ?? [])], centre };
    return (_, after) => ({ ...edit, after });
  }

  /** @type {(path: Tile[]) => Spelling} */
  #strokeEdit(path) {
    const edit = strokeEdit(this, path, this.#session.plan.markersAt(path[0]).length > 0);
    return (_, after) => (edit.op === "draw" ? { ...edit, after } : edit);
  }

  /** @param {Spelling | undefined} spell */
  #show(spell) {
    const edit = spell?.(this.#session.plan, this.#session.step);
    const question = edit ? JSON.stringify([this.#session.state.revision, edit]) : "";
    if (question === this.#question) return this.#stage.redraw();
    this.#question = question;
    if (edit) this.#ask(edit);
    else this.#setPreview(undefined);
  }

  #ask = newestOnly(async (/** @type {Edit} */ edit) => {
    await this.#shown;
    const preview = await this.#session.preview(edit);
    if (this.#question) this.#setPreview(preview);
  });

  /** @param {Preview | undefined} preview */
  #setPreview(preview) {
    this.preview = preview;
    this.#stage.redraw();
  }
}
