// Edits of the build order. Each takes the identities of its steps when the user acts, and finds their numbers in its turn.

import { h } from "../dom.js";
import { labelled } from "../shell/controls.js";
import { ask } from "../shell/dialog.js";
import { count } from "../words.js";

/** @import { Plan } from "./plan.js" */
/** @import { Session } from "./session.js" */
/** @import { Edit } from "./types.js" */
/** @typedef {Iterable<number>} StepIds */

/** @param {Session} session */
export function orderEdits(session) {
  /** @type {(ids: StepIds, spell: (steps: number[], plan: Plan) => Edit | false) => unknown} */
  const on = (ids, spell) =>
    session.edit((plan) => {
      const steps = plan.numbersOf(ids);
      return steps.length > 0 && spell(steps, plan);
    });

  return {
    insert: () => session.edit((_, after) => ({ op: "insert-step", after })),

    /** @param {StepIds} ids */
    remove: (ids) => on(ids, (steps) => ({ op: "delete-steps", steps })),

    /** @param {StepIds} ids */
    togglePause: (ids) => on(ids, ([step], plan) => ({ op: "set-pause", step, pause: !plan.steps[step - 1].pause })),

    /** @param {number} by */
    shift: (by) =>
      on(session.chosenSteps, (steps, plan) => {
        const to = steps[0] + by;
        return to >= 1 && to + steps.length - 1 <= plan.steps.length && { op: "move-steps", steps, to };
      }),

    /**
     * Without a step to go before, they go to the end.
     * @type {(ids: StepIds, beforeId?: number) => unknown}
     */
    moveBefore: (ids, beforeId) =>
      on(ids, (steps, plan) => {
        const before = beforeId ? plan.numberOf(beforeId) : plan.steps.length + 1;
        return before > 0 && { op: "move-steps", steps, to: before - steps.filter((step) => step < before).length };
      }),

    askWhereTo: async () => {
      const ids = session.chosenSteps;
      const field = h("input", { type: "number", min: 1, max: session.plan.steps.length, required: true });
      const title = ids.size > 1 ? `Move ${count(ids.size, "step")}` : `Move step ${session.step}`;
      if ((await ask(title, [labelled("To step", field)], ["Move", "Cancel"])) !== "Move") return;
      on(ids, (steps) => ({ op: "move-steps", steps, to: field.valueAsNumber }));
    },

    merge: () => on(session.chosenSteps, (steps) => ({ op: "merge-steps", steps })),

    /** What is selected of the current step becomes a step of its own. */
    split: () => {
      const { selection, stepId } = session;
      on(stepId ? [stepId] : [], ([step], plan) => {
        const pieces = plan.piecesIn(plan.steps[step - 1]);
        const tiles = pieces.flatMap(({ id, at }) => (selection.has(id) ? [at] : []));
        return { op: "split-step", step, tiles: tiles.length < pieces.length ? tiles : [] };
      });
    },
  };
}
