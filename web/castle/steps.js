// The list of steps. Only the rows in view exist, so that an edit redraws a few of a thousand.

import { chord, h } from "../dom.js";
import { empty, iconButton, labelled, panel, searchField, swatch } from "../shell/controls.js";
import { found, grouped } from "../words.js";
import { orderEdits } from "./order.js";
import { badge } from "./palette.js";
import { selectionOf, toggled } from "./plan.js";

/** @import { Stage } from "../stage/stage.js" */
/** @import { Session } from "./session.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Step } from "./types.js" */

const ROW_PIXELS = 26;

/** @type {(session: Session, tools: Tools, stage: Stage) => HTMLElement} */
export function stepsPanel(session, tools, stage) {
  const edits = orderEdits(session);
  const rows = h("div", { class: "steps" });
  const none = empty("No step matches.");
  const list = h(
    "div",
    {
      class: "scrolls",
      role: "listbox",
      tabindex: 0,
      "aria-label": "Steps",
      "aria-multiselectable": true,
      "aria-activedescendant": "current-step",
    },
    rows,
    none,
  );
  const search = searchField("Search steps");
  const total = h("span", { class: "chip" });
  const delay = h("input", { type: "number", min: -(2 ** 31), max: 2 ** 31 - 1, required: true });
  const merge = iconButton("merge", "Merge the chosen steps", edits.merge);
  /** @type {Step[]} Those that the search finds, in their order. */
  let listed = [];
  /** @type {ReadonlySet<number>} The steps that hold some of the selection. */
  let holders = new Set();
  /** @type {ReadonlySet<number> | undefined} */
  let dragged;
  /** @type {number | undefined} The step at which a range starts. */
  let rangeStart;

  /** @param {Step} step */
  const namesOf = (step) => {
    const { plan } = session;
    const others = step.parts.flatMap(({ item }) => plan.item(item).other_names);
    return [plan.stepName(step), ...others, step.pause ? "pause" : ""];
  };
  const filter = () => {
    const [{ steps }, text] = [session.plan, search.input.value.trim()];
    if (!text) return steps;
    const matching = new Set(/^\d+$/.test(text) ? [steps[Number(text) - 1]] : found(steps, text, namesOf));
    return steps.filter((step) => matching.has(step));
  };
  /** @param {number | undefined} id */
  const rowOf = (id) => listed.findIndex((step) => step.id === id);

  /**
   * Goes to a step. With Shift it chooses all up to there, and with Ctrl it adds the step or takes it away.
   * @type {(step: Step | undefined, keys: {shiftKey?: boolean, ctrlKey?: boolean, metaKey?: boolean}) => void}
   */
  const choose = (step, { shiftKey, ctrlKey, metaKey }) => {
    if (!step) return;
    const { plan, chosenSteps } = session;
    if (!shiftKey || !chosenSteps.has(rangeStart ?? 0)) rangeStart = shiftKey ? session.stepId : step.id;
    const ends = [rowOf(rangeStart), rowOf(step.id)].filter((row) => row >= 0);
    const range = selectionOf(listed.slice(Math.min(...ends), Math.max(...ends) + 1));
    const chosen = ctrlKey || metaKey ? toggled(chosenSteps, range) : range;
    session.goTo(plan.numberOf(chosen.has(step.id) ? step.id : ([...chosen].at(-1) ?? step.id)), chosen);
  };
  /** @type {(by: number, shiftKey?: boolean) => void} */
  const walk = (by, shiftKey) => {
    /** @param {Step} step */
    const isBeyond = ({ id }) => by * (session.plan.numberOf(id) - session.step) > 0;
    choose(by > 0 ? listed.find(isBeyond) : listed.findLast(isBeyond), { shiftKey });
  };
  /** @param {number | undefined} id */
  const highlight = (id) => {
    tools.highlight = id;
    stage.redraw();
  };

  /** @type {(step: Step, index: number) => HTMLElement} */
  const row = (step, index) => {
    const { plan, chosenSteps } = session;
    const [{ id }, number] = [step, plan.numberOf(step.id)];
    const pause = iconButton("pause", `Pause after step ${number}`, () => edits.togglePause([id]));
    // The second click of a double click would find the next step's bin in this one's place.
    const erase = iconButton("trash", `Delete step ${number}`, (event) => event.detail < 2 && edits.remove([id]));
    pause.ariaPressed = String(step.pause);
    [pause.tabIndex, erase.tabIndex] = [-1, -1];
    return h(
      "div",
      {
        class: ["row", number > session.step && "later", holders.has(id) && "holds-selection"]
          .filter(Boolean)
          .join(" "),
        id: number === session.step && "current-step",
        role: "option",
        "aria-selected": chosenSteps.has(id),
        "data-step": number,
        draggable: "true",
        style: { top: `${index * ROW_PIXELS}px` },
        onclick: (/** @type {MouseEvent} */ event) => {
          if (!(event.target instanceof Element) || event.target.closest("button")) return;
          if (event.detail < 2) return choose(step, event);
          tools.set({ tool: "select" });
          session.select(selectionOf(session.plan.pieces.filter(({ stepId }) => stepId === id)));
        },
        onpointerenter: () => highlight(id),
        ondragstart: (/** @type {DragEvent} */ event) => {
          dragged = session.chosenSteps.has(id) ? session.chosenSteps : new Set([id]);
          event.dataTransfer?.setData("application/x-worldkiln-step", `${number}`);
        },
      },
      h("span", { class: "aside number" }, `${number}`),
      step.parts.length ? badge(plan.item(step.parts[0].item)) : swatch("none"),
      h("span", { class: `clipped grow ${step.parts.length ? "" : "faint"}` }, plan.stepName(step)),
      erase,
      pause,
    );
  };

  // Asking the list for these would make the browser lay the page out in the middle of an edit.
  let [scrolled, height] = [0, 0];
  /** @type {Map<string, HTMLElement>} The rows in view, by all that they show. */
  let drawn = new Map();
  const draw = () => {
    const { plan, chosenSteps } = session;
    const first = Math.max(0, Math.floor(scrolled / ROW_PIXELS) - 2);
    const inView = listed.slice(first, first + Math.ceil(height / ROW_PIXELS) + 5).map((step, at) => {
      const [{ id }, number] = [step, plan.numberOf(step.id)];
      const looks = [id, number, first + at, Math.sign(number - session.step), chosenSteps.has(id), holders.has(id)];
      const key = [...looks, step.pause, plan.stepName(step)].join();
      return /** @type {const} */ ([key, drawn.get(key) ?? row(step, first + at)]);
    });
    // A row that stays is left alone, so that a click that has begun on it still ends there.
    const old = drawn;
    drawn = new Map(inView);
    for (const [key, element] of old) if (!drawn.has(key)) element.remove();
    inView.forEach(([, element], at) => rows.children[at] === element || rows.insertBefore(element, rows.children[at]));
  };
  /** @param {number | undefined} id */
  const bringIntoView = (id) => {
    const top = Math.max(0, rowOf(id)) * ROW_PIXELS;
    const wanted = Math.max(0, Math.min(scrolled, top), top + ROW_PIXELS + 6 - Math.max(height, ROW_PIXELS + 6));
    if (wanted !== scrolled) requestAnimationFrame(() => (list.scrollTop = scrolled));
    scrolled = wanted;
  };
  let followed = "";
  const refresh = () => {
    const { state, plan, step, stepId, selection, chosenSteps } = session;
    listed = filter();
    holders = new Set(plan.selected(selection).pieces.map((piece) => piece.stepId));
    rows.style.height = `${listed.length * ROW_PIXELS}px`;
    none.hidden = listed.length > 0 || !state.steps.length;
    total.textContent = chosenSteps.size > 1 ? `${grouped(chosenSteps.size)} chosen` : grouped(state.steps.length);
    merge.disabled = chosenSteps.size < 2;
    if (document.activeElement !== delay) delay.value = `${state.pause_length}`;
    const place = `${step} ${search.input.value}`;
    if (place !== followed) bringIntoView(stepId);
    else if (selection.size === 1 && holders.size) bringIntoView([...holders][0]);
    followed = place;
    draw();
  };
  session.on(["castle", "step", "selection"], refresh);
  search.input.addEventListener("input", refresh);
  search.input.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter" && key !== "ArrowDown") return;
    choose(listed[0], {});
    list.focus();
  });
  list.addEventListener("scroll", () => {
    if (list.scrollTop === scrolled) return;
    scrolled = list.scrollTop;
    draw();
  });
  list.addEventListener("pointerleave", () => highlight(undefined));
  // A row's button goes when the row changes, and would take the focus with it.
  list.addEventListener("focusin", () => list.focus({ preventScroll: true }));
  new ResizeObserver(() => {
    [scrolled, height] = [list.scrollTop, list.clientHeight];
    bringIntoView(session.stepId);
    draw();
  }).observe(list);

  /**
   * How many rows lie above the gap nearest to the pointer.
   * @param {DragEvent} event
   */
  const gapAt = ({ clientY }) =>
    Math.max(0, Math.min(listed.length, Math.round((clientY - rows.getBoundingClientRect().top) / ROW_PIXELS)));
  list.addEventListener("dragover", (event) => {
    if (!dragged) return;
    event.preventDefault();
    rows.classList.add("reordering");
    rows.style.setProperty("--gap", `${gapAt(event) * ROW_PIXELS}px`);
  });
  list.addEventListener("dragleave", () => rows.classList.remove("reordering"));
  list.addEventListener("dragend", () => (dragged = undefined));
  list.addEventListener("drop", (event) => {
    rows.classList.remove("reordering");
    if (!dragged) return;
    event.preventDefault();
    const afterLast = session.plan.steps[session.plan.numberOf(listed.at(-1)?.id)];
    edits.moveBefore(dragged, (listed[gapAt(event)] ?? afterLast)?.id);
    dragged = undefined;
  });

  /** @type {Record<string, (event: KeyboardEvent) => unknown>} */
  const keys = {
    arrowup: () => walk(-1),
    arrowdown: () => walk(1),
    "shift+arrowup": () => walk(-1, true),
    "shift+arrowdown": () => walk(1, true),
    home: () => choose(listed[0], {}),
    end: () => choose(listed.at(-1), {}),
    "ctrl+a": () => listed.length && session.goTo(session.plan.numberOf(listed.at(-1)?.id), selectionOf(listed)),
    "alt+arrowup": () => edits.shift(-1),
    "alt+arrowdown": () => edits.shift(1),
    delete: ({ repeat }) => repeat || edits.remove(session.chosenSteps),
    backspace: ({ repeat }) => repeat || edits.remove(session.chosenSteps),
    insert: edits.insert,
  };
  list.addEventListener("keydown", (event) => {
    if (event.key === " ") event.preventDefault();
    if (!Object.hasOwn(keys, chord(event))) return;
    event.preventDefault();
    keys[chord(event)](event);
  });
  // Space that is held to pan is let go over the picture, which has the focus by then.
  list.addEventListener("keyup", ({ key }) => key === " " && edits.togglePause([session.stepId ?? 0]));
  delay.addEventListener("change", () => {
    const turns = delay.valueAsNumber;
    if (delay.reportValidity()) session.edit(() => ({ op: "set-pause-length", turns }));
  });

  const extras = [
    total,
    iconButton("move", "Move to step…", edits.askWhereTo),
    merge,
    iconButton("split", "Split off what is selected of the current step, or halve it", edits.split),
    iconButton("plus", "Insert an empty step after the current one", edits.insert),
  ];
  return panel(
    "Steps",
    { kind: "fills", extras },
    search.element,
    list,
    h("div", { class: "delay" }, labelled("A pause lasts", delay), h("span", { class: "faint" }, "turns")),
  );
}
