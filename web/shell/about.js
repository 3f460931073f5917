// What the file is, as `worldkiln info` says it.

import { get, problemOf } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { capital } from "../words.js";
import { empty, facts, panel, waiting } from "./controls.js";

/**
 * @param {string} file
 * @param {boolean} folded
 */
export function aboutPanel(file, folded) {
  const body = h("div", { class: "scrolls" }, waiting("Reading…"));
  const element = panel("About", { folded }, body);
  const refresh = async () => {
    if (element.classList.contains("folded")) return;
    try {
      /** @type {{title: string, facts: [string, string][]}} */
      const summary = await get("summary", { file });
      const pairs = facts(summary.facts.map(([key, text]) => [capital(key.replaceAll("_", " ")), text]));
      fill(body, prose(summary.title, "lead"), pairs);
    } catch (error) {
      fill(body, empty(problemOf(error).message));
    }
  };
  element.querySelector("header")?.addEventListener("click", refresh);
  return { element, refresh };
}
