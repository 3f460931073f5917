// The castle being edited. The server holds it and its history; this holds the last answer, and the user's place in it.

import { get, post, problemOf } from "../api.js";
import { complain, toast } from "../shell/toast.js";
import { NOTHING, Plan } from "./plan.js";

/** @import { Catalogue, Edit, Preview, Selection, State } from "./types.js" */

/** @typedef {"castle" | "step" | "selection"} Change */

export class Session {
  selection = NOTHING;
  /** @type {[Change[], () => void][]} */
  #listeners = [];
  /** @type {Promise<void>} Requests go one at a time, in the order in which they were made. */
  #queue = Promise.resolve();

  /**
   * @param {string} file
   * @param {Catalogue} catalogue
   * @param {State} state
   * @param {AbortSignal} closed
   */
  constructor(file, catalogue, state, closed) {
    this.file = file;
    this.catalogue = catalogue;
    this.state = state;
    this.plan = new Plan(catalogue, state);
    /** The last step that is shown as built. New work goes after it. */
    this.step = state.steps.length;
    closed.addEventListener("abort", () => (this.#listeners = []));
  }

  /** @type {(changes: Change[], listener: () => void) => void} */
  on(changes, listener) {
    this.#listeners.push([changes, listener]);
  }

  /** @param {...Change} changes */
  announce(...changes) {
    for (const [wanted, listener] of this.#listeners) if (wanted.some((change) => changes.includes(change))) listener();
  }

  /** @param {number} step */
  goTo(step) {
    this.step = this.#existing(step);
    this.announce("step");
  }

  /** @param {Selection} selection */
  select(selection) {
    this.selection = selection;
    this.announce("selection");
  }

  /**
   * The edit is made when its turn comes, so that it can depend on the one before.
   * @param {() => Edit} edit
   */
  edit(edit) {
    return this.#change("castle/edit", edit);
  }

  undo() {
    return this.#change("castle/undo");
  }

  redo() {
    return this.#change("castle/redo");
  }

  /** @type {(edit: Edit) => Promise<Preview | undefined>} */
  preview(edit) {
    // A preview that fails shows nothing. The edit itself will say why.
    return post("castle/preview", { file: this.file }, edit).catch(() => undefined);
  }

  /** Waits for the edits under way. */
  settled() {
    return this.#queue;
  }

  async refresh() {
    this.#take(await get("castle", { file: this.file }));
  }

  /** @type {(route: string, body?: () => unknown) => Promise<void>} */
  #change(route, body) {
    const change = async () => {
      try {
        this.#take(await post(route, { file: this.file, revision: this.state.revision }, body?.()));
      } catch (error) {
        const { code, message, fix } = problemOf(error);
        if (code === "refused") toast("warning", message, fix);
        else complain(error);
        if (code === "stale") await this.refresh().catch(complain);
      }
    };
    return (this.#queue = this.#queue.then(change));
  }

  /** @param {State} state */
  #take(state) {
    const step = state.applied?.step ?? this.#stepIn(state);
    this.state = state;
    this.plan = new Plan(this.catalogue, state);
    this.step = this.#existing(step);
    this.selection = state.applied?.selection ?? NOTHING;
    this.announce("castle", "step", "selection");
  }

  /**
   * The number that the current step has once steps have come or gone before it.
   * @param {State} state
   */
  #stepIn({ steps }) {
    const added = steps.length - this.state.steps.length;
    if (!added) return this.step;
    const before = this.state.steps.slice(0, this.step + (added > 0 ? 1 : 0));
    const changed = before.findIndex((step, at) => JSON.stringify(step) !== JSON.stringify(steps[at]));
    return changed < 0 && this.step < this.state.steps.length ? this.step : Math.max(changed, this.step + added);
  }

  /** @param {number} step */
  #existing(step) {
    return Math.min(this.state.steps.length, Math.max(1, step));
  }
}
