// Questions that need an answer before anything else.

import { h } from "../dom.js";

/** @import { Child } from "../dom.js" */

/**
 * Gives the label of the button that was pressed, or "" for Esc. The first button is the one that Enter presses.
 * @param {string} title
 * @param {Child[]} content
 * @param {string[]} answers
 * @returns {Promise<string>}
 */
export function ask(title, content, answers) {
  const asksForText = content.some((child) => child instanceof Element && child.querySelector("input"));
  const buttons = answers.map((value, at) =>
    h(
      "button",
      { class: at ? "button" : "button primary", value, formnovalidate: at > 0, autofocus: !at && !asksForText },
      value,
    ),
  );
  const form = h(
    "form",
    { method: "dialog" },
    h("h2", {}, title),
    ...content,
    h("div", { class: "actions" }, ...buttons),
  );
  const dialog = document.body.appendChild(h("dialog", { "aria-label": title }, form));
  dialog.showModal();
  return new Promise((resolve) => {
    dialog.addEventListener("close", () => {
      dialog.remove();
      resolve(dialog.returnValue);
    });
  });
}

/**
 * A double click or a held key must not ask twice.
 * @type {(question: () => Promise<unknown>) => () => Promise<void>}
 */
export function unlessAsking(question) {
  let isAsking = false;
  return async () => {
    if (isAsking) return;
    isAsking = true;
    await question().finally(() => (isAsking = false));
  };
}
