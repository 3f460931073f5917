// What stands in the middle when there is no picture: loading, nothing open, or a failure.

import { byId, fill, h, prose, sentenceClass } from "../dom.js";
import { grouped, hex } from "../words.js";
import { icon } from "./icons.js";

/** @import { Child } from "../dom.js" */
/** @import { Problem } from "../types.js" */

const notice = byId("notice");

/** @type {(attributes: Record<string, string>, ...children: Child[]) => void} */
function show(attributes, ...children) {
  fill(notice, h("div", { class: "card", ...attributes }, ...children)).hidden = false;
}

export function hideNotice() {
  fill(notice).hidden = true;
}

/** @param {string} text */
export function showWaiting(text) {
  show({ class: "card waiting", role: "status" }, h("div", { class: "spinner" }), h("p", { class: "faint" }, text));
}

/** @type {(title: string, text: string, actions: HTMLElement[]) => void} */
export function showEmpty(title, text, actions) {
  show(
    {},
    icon("folder", "faint"),
    h("h2", {}, title),
    h("p", { class: "faint" }, text),
    h("div", { class: "actions" }, ...actions),
  );
}

/** @type {(problem: Problem, actions: HTMLElement[]) => void} */
export function showProblem({ message, details = [], fix, field, offset, line }, actions) {
  const place = [field, line && `line ${grouped(line)}`, offset !== undefined && `offset 0x${hex(offset)}`]
    .filter(Boolean)
    .join(", ");
  show(
    { role: "alert" },
    icon("error", "error"),
    h("h2", { class: sentenceClass(message) }, message),
    ...details.map((line) => prose(line)),
    place && h("code", { class: "faint" }, place),
    fix && prose(fix, "faint"),
    h("div", { class: "actions" }, ...actions),
  );
}
