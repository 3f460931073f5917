// The small controls that every view is made of.

import { h } from "../dom.js";
import { icon } from "./icons.js";

/** @import { Child } from "../dom.js" */
/** @import { IconName } from "./icons.js" */

/** @type {(label: string, onclick: () => unknown, kind?: string) => HTMLButtonElement} */
export const button = (label, onclick, kind = "") =>
  h("button", { type: "button", class: `button ${kind}`, onclick }, label);

/** @type {(name: IconName, label: string, onclick: (event: MouseEvent) => unknown, keys?: string) => HTMLButtonElement} */
export const iconButton = (name, label, onclick, keys) =>
  h(
    "button",
    { class: "icon-button", "aria-label": label, title: keys ? `${label} (${keys})` : label, onclick },
    icon(name),
  );

/** @type {(label: string, control: HTMLElement) => HTMLElement} */
export const labelled = (label, control) =>
  h(control.matches("input, select") ? "label" : "div", { class: "labelled" }, h("span", {}, label), control);

/** @param {string} colour */
export const swatch = (colour) => h("span", { class: "swatch", style: { background: colour } });

/** @param {...Child} children */
export const empty = (...children) => h("p", { class: "empty" }, ...children);

/** @param {string} text */
export const waiting = (text) => empty(h("span", { class: "spinner" }), text);

/** @type {(label: string, checked: boolean, change: (checked: boolean) => void) => HTMLElement} */
export function checkbox(label, checked, change) {
  const box = h("input", { type: "checkbox", checked, onchange: () => change(box.checked) });
  return h("label", { class: "labelled" }, box, label);
}

/**
 * A field for a whole number, which reports only those that it allows.
 * @type {(range: [least: number, most: number], first: number, change: (value: number) => void) => HTMLInputElement}
 */
export function numberField([min, max], first, change) {
  const oninput = () => field.checkValidity() && change(field.valueAsNumber);
  const field = h("input", { type: "number", class: "short", min, max, value: first, required: true, oninput });
  return field;
}

/**
 * A row of buttons of which one is pressed.
 * @template Value
 * @param {string} label
 * @param {[value: Value, text: string, title?: string][]} choices
 * @param {Value} first
 * @param {(value: Value) => void} change
 */
export function segments(label, choices, first, change) {
  /** @param {Value} value */
  const show = (value) => buttons.forEach((each, at) => (each.ariaPressed = String(choices[at][0] === value)));
  const buttons = choices.map(([value, text, title]) =>
    h("button", { type: "button", title, onclick: () => (show(value), change(value)) }, text),
  );
  show(first);
  return Object.assign(h("div", { class: "segments", role: "group", "aria-label": label }, ...buttons), { show });
}

/**
 * A side panel that folds.
 * @param {string} title
 * @param {{kind?: "fills" | "fixed", extras?: Child[], folded?: boolean}} options `extras` go in its header.
 * @param {...Child} children
 */
export function panel(title, { kind, extras = [], folded = false }, ...children) {
  /** @param {boolean} [fold] */
  const toggle = (fold) => (heading.ariaExpanded = String(!section.classList.toggle("folded", fold)));
  const heading = h("button", { onclick: () => toggle() }, icon("chevron"), title);
  const header = h("header", {}, h("h2", {}, heading), ...extras);
  const section = h("section", { class: `panel ${kind ?? ""}`, "aria-label": title }, header, ...children);
  toggle(folded);
  return Object.assign(section, { unfold: () => toggle(false) });
}

/** @param {string} label */
export function searchField(label) {
  const input = h("input", { type: "search", placeholder: label, "aria-label": label, spellcheck: "false" });
  return { input, element: h("div", { class: "search" }, icon("search"), input) };
}

/**
 * A search field over a list of buttons. The list is one stop for Tab: arrows walk it, and Enter takes the first match.
 * @param {string} label
 * @param {(search: string) => Child[]} rows
 */
export function searchList(label, rows) {
  const { input, element } = searchField(label);
  const list = h("div", { class: "scrolls", tabindex: -1 });
  const buttons = () => [...list.querySelectorAll("button")];
  const refresh = () => {
    const focused = buttons().findIndex((each) => each === document.activeElement);
    const found = rows(input.value.trim()).flatMap((row) => (row ? [row] : []));
    list.replaceChildren(...(found.length ? found : [empty("Nothing matches.")]));
    buttons().forEach((each, at) => (each.tabIndex = at === 0 ? 0 : -1));
    buttons()[focused]?.focus({ preventScroll: true });
  };
  /** @param {KeyboardEvent} event */
  const walk = (event) => {
    const all = [input, ...buttons()];
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) all[all.findIndex((each) => each === event.target) + step]?.focus();
    else if (event.key === "Enter" && event.target === input) list.querySelector("button")?.click();
    else return;
    event.preventDefault();
  };
  input.addEventListener("input", refresh);
  input.addEventListener("keydown", walk);
  list.addEventListener("keydown", walk);
  return { parts: [element, list], input, list, refresh };
}

/** @param {[string, string][]} pairs */
export const facts = (pairs) =>
  h("dl", { class: "facts" }, ...pairs.flatMap(([label, text]) => [h("dt", {}, label), h("dd", {}, text)]));
