// The list of steps. Only the rows in view exist, so that an edit redraws a few of a thousand.

import { chord, fill, h } from "../dom.js";
import { iconButton, labelled, panel, swatch } from "../shell/controls.js";
import { grouped } from "../words.js";
import { badge } from "./palette.js";
import { selectionOf } from "./plan.js";

/** @import { Stage } from "../stage/stage.js" */
/** @import { Session } from "./session.js" */
/** @import { Tools } from "./tools.js" */

const ROW_PIXELS = 26;

/** @type {(session: Session, tools: Tools, stage: Stage) => HTMLElement} */
export function stepsPanel(session, tools, stage) {
  const rows = h("div", { class: "steps" });
  const list = h(
    "div",
    { class: "scrolls", role: "listbox", tabindex: 0, "aria-label": "Steps", "aria-activedescendant": "current-step" },
    rows,
  );
  const total = h("span", { class: "chip" });
  const delay = h("input", { type: "number", min: -(2 ** 31), max: 2 ** 31 - 1, required: true });
  /** @type {number | undefined} */
  let dragged;

  /** @param {number} step */
  const togglePause = (step) =>
    session.edit(() => ({ op: "set-pause", step, pause: !session.state.steps[step - 1].pause }));
  /** @param {number} step */
  const remove = (step) => session.edit(() => ({ op: "delete-step", step }));
  const insert = () => session.edit(() => ({ op: "insert-step", after: session.step }));
  /** @type {(step: number, to: number) => unknown} */
  const move = (step, to) =>
    to !== step && to >= 1 && to <= session.state.steps.length && session.edit(() => ({ op: "move-step", step, to }));
  /** @param {number | undefined} step */
  const highlight = (step) => {
    tools.highlight = step;
    stage.redraw();
  };

  /** @param {number} step */
  const row = (step) => {
    const { plan, state, selection } = session;
    const content = state.steps[step - 1];
    const pause = iconButton("pause", `Pause after step ${step}`, () => togglePause(step));
    const erase = iconButton("trash", `Delete step ${step}`, () => remove(step));
    pause.ariaPressed = String(content.pause);
    [pause.tabIndex, erase.tabIndex] = [-1, -1];
    const marks = [
      step > session.step && "later",
      selection.items.some(([holder]) => holder === step) && "holds-selection",
    ];
    return h(
      "div",
      {
        class: ["row", ...marks].filter(Boolean).join(" "),
        id: step === session.step && "current-step",
        role: "option",
        "aria-selected": step === session.step,
        "data-step": step,
        draggable: "true",
        style: { top: `${(step - 1) * ROW_PIXELS}px` },
        onclick: (/** @type {MouseEvent} */ event) => {
          if (!(event.target instanceof Element) || event.target.closest("button")) return;
          session.goTo(step);
          if (event.detail < 2) return;
          tools.set({ tool: "select" });
          session.select(selectionOf(plan.pieces.filter((piece) => piece.step === step)));
        },
        onpointerenter: () => highlight(step),
        ondragstart: (/** @type {DragEvent} */ event) => {
          dragged = step;
          event.dataTransfer?.setData("application/x-worldkiln-step", `${step}`);
        },
      },
      h("span", { class: "aside number" }, `${step}`),
      content.parts.length ? badge(plan.item(content.parts[0].item)) : swatch("none"),
      h("span", { class: `clipped grow ${content.parts.length ? "" : "faint"}` }, plan.stepName(content)),
      erase,
      pause,
    );
  };

  // Asking the list for these would make the browser lay the page out in the middle of an edit.
  let [scrolled, height] = [0, 0];
  const draw = () => {
    const first = Math.max(0, Math.floor(scrolled / ROW_PIXELS) - 2);
    const end = Math.min(session.state.steps.length, first + Math.ceil(height / ROW_PIXELS) + 5);
    fill(rows, ...Array.from({ length: Math.max(0, end - first) }, (_, at) => row(first + at + 1)));
  };
  /** @param {number} step */
  const bringIntoView = (step) => {
    const top = (step - 1) * ROW_PIXELS;
    const wanted = Math.max(Math.min(scrolled, top), top + ROW_PIXELS + 6 - height);
    if (wanted !== scrolled) requestAnimationFrame(() => (list.scrollTop = wanted));
    scrolled = wanted;
  };
  let followed = 0;
  session.on(["castle", "step", "selection"], () => {
    const { state, step, selection } = session;
    rows.style.height = `${state.steps.length * ROW_PIXELS}px`;
    total.textContent = grouped(state.steps.length);
    if (document.activeElement !== delay) delay.value = `${state.pause_length}`;
    const wanted = selection.items.length === 1 ? selection.items[0][0] : step;
    if (step !== followed || wanted !== step) bringIntoView(step === followed ? wanted : step);
    followed = step;
    draw();
  });
  list.addEventListener("scroll", () => {
    if (list.scrollTop === scrolled) return;
    scrolled = list.scrollTop;
    draw();
  });
  list.addEventListener("pointerleave", () => highlight(undefined));
  new ResizeObserver(() => {
    [scrolled, height] = [list.scrollTop, list.clientHeight];
    bringIntoView(session.step);
    draw();
  }).observe(list);

  /**
   * How many steps lie above the gap nearest to the pointer.
   * @param {DragEvent} event
   */
  const gapAt = ({ clientY }) =>
    Math.max(
      0,
      Math.min(session.state.steps.length, Math.round((clientY - rows.getBoundingClientRect().top) / ROW_PIXELS)),
    );
  list.addEventListener("dragover", (event) => {
    if (dragged === undefined) return;
    event.preventDefault();
    rows.classList.add("reordering");
    rows.style.setProperty("--gap", `${gapAt(event) * ROW_PIXELS}px`);
  });
  list.addEventListener("dragleave", () => rows.classList.remove("reordering"));
  list.addEventListener("dragend", () => (dragged = undefined));
  list.addEventListener("drop", (event) => {
    rows.classList.remove("reordering");
    if (dragged === undefined) return;
    event.preventDefault();
    move(dragged, gapAt(event) + (gapAt(event) < dragged ? 1 : 0));
    dragged = undefined;
  });

  /** @type {Record<string, () => unknown>} */
  const keys = {
    arrowup: () => session.goTo(session.step - 1),
    arrowdown: () => session.goTo(session.step + 1),
    home: () => session.goTo(1),
    end: () => session.goTo(Infinity),
    "alt+arrowup": () => move(session.step, session.step - 1),
    "alt+arrowdown": () => move(session.step, session.step + 1),
    delete: () => (session.selection.items.length ? tools.deleteSelection() : remove(session.step)),
    insert,
    " ": () => togglePause(session.step),
  };
  list.addEventListener("keydown", (event) => {
    if (!Object.hasOwn(keys, chord(event))) return;
    event.preventDefault();
    keys[chord(event)]();
  });
  delay.addEventListener("change", () => {
    const turns = delay.valueAsNumber;
    if (delay.reportValidity()) session.edit(() => ({ op: "set-pause-length", turns }));
  });

  const extras = [total, iconButton("plus", "Insert an empty step after the current one", insert)];
  return panel(
    "Steps",
    { kind: "fills", extras },
    list,
    h("div", { class: "delay" }, labelled("A pause lasts", delay), h("span", { class: "faint" }, "turns")),
  );
}
