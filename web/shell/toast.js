// Short messages that go away by themselves.

import { problemOf } from "../api.js";
import { byId, fill, h, prose } from "../dom.js";
import { icon } from "./icons.js";

/**
 * @param {"good" | "note" | "warning" | "error"} kind
 * @param {string} message
 * @param {string} [advice]
 */
export function toast(kind, message, advice) {
  const lines = h("div", {}, prose(message), advice && prose(advice, "faint"));
  const element = h("div", { class: "toast" }, icon(kind === "good" ? "check" : kind, kind), lines);
  fill(byId("toasts"), element);
  setTimeout(() => element.remove(), 2000 + 45 * (message + (advice ?? "")).length);
}

export const clearToasts = () => fill(byId("toasts"));

/** @param {unknown} error */
export function complain(error) {
  const { message, details = [], fix } = problemOf(error);
  toast("error", message, [...details, fix].filter(Boolean).join("; "));
}
