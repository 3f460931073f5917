// The castle being edited. The workbench holds it and its history; this holds the last answer, and the user's place in it.

import { get, poll, post, problemOf } from "../api.js";
import { complain, toast } from "../shell/toast.js";
import { NOTHING, Plan, selectionOf } from "./plan.js";

/** @import { Catalogue, Edit, Preview, Selection, State } from "./types.js" */

/** @typedef {"castle" | "step" | "selection"} Change */

/**
 * A place in the build order. Moving the timeline starts a new one, and an edit carries on the one that it was made at,
 * so an edit that is still waiting lands where the user aimed it.
 * @typedef {{step: number}} Cursor
 */

const FOLLOW_MS = 800;

/**
 * Identities hold for one run of the workbench, which the address's token stands for.
 * @param {string} file
 */
const stepKey = (file) => `step ${location.search} ${file}`;

export class Session {
  selection = NOTHING;
  /** @type {ReadonlySet<number>} The steps that were chosen together, if there are several. */
  #chosenSteps = NOTHING;
  /** @type {Cursor} */
  #cursor;
  /** @type {Cursor[]} One for each piece of work in the queue. */
  #waiting = [];
  /** @type {[Change[], () => void][]} */
  #listeners = [];
  /** @type {Promise<unknown>} Requests go one at a time, in the order in which they were made. */
  #queue = Promise.resolve();
  /** How often the castle turned out to have been changed elsewhere. */
  #surprises = 0;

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
    this.#cursor = { step: this.plan.numberOf(Number(sessionStorage.getItem(stepKey(file)))) || state.steps.length };
    addEventListener("pagehide", () => this.rememberStepFor(file), { signal: closed });
    closed.addEventListener("abort", () => (this.rememberStepFor(file), (this.#listeners = [])));
    poll(() => this.#follow(closed), FOLLOW_MS, closed);
  }

  /** The last step that is shown as built. New work goes after it. */
  get step() {
    return this.#cursor.step;
  }

  /** Settles once the work that is in the queue now is done. */
  get settled() {
    return this.#queue;
  }

  /** @returns {number | undefined} */
  get stepId() {
    return this.plan.steps[this.step - 1]?.id;
  }

  /** The steps that the list acts on: those that were chosen together, or else the current one. */
  get chosenSteps() {
    return this.#chosenSteps.size > 1
      ? this.#chosenSteps
      : selectionOf(this.plan.steps.slice(this.step - 1, this.step));
  }

  /** @type {(changes: Change[], listener: () => void) => void} */
  on(changes, listener) {
    this.#listeners.push([changes, listener]);
  }

  /** @param {...Change} changes */
  announce(...changes) {
    for (const [wanted, listener] of this.#listeners) if (wanted.some((change) => changes.includes(change))) listener();
  }

  /** @type {(step: number, chosenSteps?: ReadonlySet<number>) => void} */
  goTo(step, chosenSteps = NOTHING) {
    [this.#cursor, this.#chosenSteps] = [{ step: this.#existing(step) }, chosenSteps];
    this.announce("step");
  }

  /**
   * Has this tab open that file at the current step.
   * @param {string} file
   */
  rememberStepFor(file) {
    sessionStorage.setItem(stepKey(file), this.step < this.plan.steps.length ? `${this.stepId}` : "");
  }

  /** @param {Selection} selection */
  select(selection) {
    this.selection = selection;
    this.announce("selection");
  }

  /**
   * The edit is spelled out when its turn comes, from the plan and the cursor's step as they are by then.
   * It gives nothing if what it was aimed at is gone.
   * @param {(plan: Plan, after: number) => Edit | false | undefined} spell
   */
  edit(spell) {
    return this.inTurn(async (_, cursor) => {
      const edit = spell(this.plan, cursor.step);
      if (edit) await this.#change("castle/edit", cursor, edit);
    });
  }

  undo() {
    return this.inTurn((_, cursor) => this.#change("castle/undo", cursor));
  }

  redo() {
    return this.inTurn((_, cursor) => this.#change("castle/redo", cursor));
  }

  /** @type {(edit: Edit) => Promise<Preview | undefined>} */
  preview(edit) {
    // A preview that fails shows nothing. The edit itself will say why.
    return post("castle/preview", { file: this.file }, edit).catch(() => undefined);
  }

  /**
   * Does something after the edits under way, and before any later one. It is dropped if another tab's work shows up first.
   * @param {(revision: number, cursor: Cursor) => unknown} work
   */
  inTurn(work) {
    const [cursor, surprises] = [this.#cursor, this.#surprises];
    this.#waiting.push(cursor);
    return (this.#queue = this.#queue.then(async () => {
      try {
        if (surprises === this.#surprises) await work(this.state.revision, cursor);
        else toast("warning", "The castle has changed in another tab", "nothing was done, so look and try again");
      } catch (error) {
        const { code, message, fix } = problemOf(error);
        if (code === "refused" || code === "stale") toast("warning", message, fix);
        else complain(error);
        if (code === "stale") await this.#catchUp().catch(complain);
      }
      this.#waiting.shift();
    }));
  }

  /** Fetches the whole castle. Call it in a turn. */
  async refresh() {
    this.#take(await get("castle", { file: this.file }));
  }

  async #catchUp() {
    const before = JSON.stringify([this.state.steps, this.state.markers, this.state.pause_length]);
    await this.refresh();
    const isChanged = before !== JSON.stringify([this.state.steps, this.state.markers, this.state.pause_length]);
    this.#surprises += Number(isChanged);
    if (isChanged) this.select(NOTHING);
    return isChanged;
  }

  /** @param {AbortSignal} closed */
  async #follow(closed) {
    if (this.#waiting.length) return;
    const known = this.state.revision;
    const { revision } = await get("castle/revision", { file: this.file });
    if (revision === known || known !== this.state.revision || this.#waiting.length || closed.aborted) return;
    await this.inTurn(async () => (await this.#catchUp()) && toast("note", "The castle has changed in another tab"));
  }

  /** @type {(request: string, cursor: Cursor, edit?: Edit) => Promise<void>} */
  async #change(request, cursor, edit) {
    const seen = { file: this.file, revision: this.state.revision, cursor: cursor.step, brief: true };
    this.#take(await post(request, seen, edit), cursor, edit?.op === "copy" || edit?.op === "paste");
  }

  /** @type {(reply: State, cursor?: Cursor, selectsResult?: boolean) => void} */
  #take(reply, cursor, selectsResult = false) {
    const [{ steps: old }, [start, end]] = [this.state, reply.unchanged];
    this.state = { ...reply, steps: [...old.slice(0, start), ...reply.steps, ...old.slice(old.length - end)] };
    const plan = (this.plan = new Plan(this.catalogue, this.state));
    for (const each of new Set([this.#cursor, ...this.#waiting])) {
      // A cursor stays at the end, or with its step, or else with the nearest before it that is left.
      const kept = () => old.slice(0, each.step).findLast(({ id }) => plan.numberOf(id));
      const step = each.step >= old.length ? Infinity : plan.numberOf(kept()?.id);
      each.step = this.#existing((each === cursor && reply.cursor) || step);
    }
    const { pieces, markers } = plan.selected(this.selection);
    this.selection =
      selectsResult && reply.applied ? plan.selectionAt(reply.applied.selection) : selectionOf([...pieces, ...markers]);
    this.#chosenSteps = new Set([...this.#chosenSteps].filter((id) => plan.numberOf(id)));
    if (!this.#chosenSteps.has(this.stepId ?? 0)) this.#chosenSteps = NOTHING;
    this.announce("castle", "step", "selection");
  }

  /** @param {number} step */
  #existing(step) {
    return Math.min(this.state.steps.length, Math.max(1, step));
  }
}
