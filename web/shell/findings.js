// The list of findings, each of which jumps to its place.

import { fill, h, prose } from "../dom.js";
import { count, grouped } from "../words.js";
import { empty, panel, waiting } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Finding } from "../types.js" */

const MOST_SHOWN = 200;
const SEVERITIES = /** @type {const} */ (["error", "warning", "note"]);

/**
 * @param {Finding} finding
 * @param {() => void} [onclick]
 */
export function findingRow({ severity, message, fix, code }, onclick) {
  const text = h("div", {}, prose(message), fix && prose(fix, "faint"), h("code", { class: "rule" }, code));
  return h(onclick ? "button" : "div", { class: "finding", title: severity, onclick }, icon(severity, severity), text);
}

/** @param {(finding: Finding) => (() => void) | undefined} locate */
export function findingsPanel(locate) {
  const tally = h("span");
  const list = h("div", { class: "scrolls" });
  /** @type {Finding[] | undefined} Nothing while the check is under way. */
  let checked;
  /** @type {Finding[]} */
  let notes = [];

  const draw = () => {
    const codes = new Set(checked?.map(({ code }) => code));
    const findings = [...(checked ?? []), ...notes.filter(({ code }) => !codes.has(code))];
    const groups = SEVERITIES.map((severity) => findings.filter((finding) => finding.severity === severity));
    const tallies = SEVERITIES.map((severity, at) => {
      const { length } = groups[at];
      return (
        length > 0 &&
        h("span", { class: "tally", title: count(length, severity) }, icon(severity, severity), grouped(length))
      );
    });
    fill(tally, ...tallies);
    fill(
      list,
      checked ? !findings.length && empty(icon("check", "good"), "Nothing to report.") : waiting("Checking…"),
      ...groups
        .flat()
        .slice(0, MOST_SHOWN)
        .map((finding) => findingRow(finding, locate(finding))),
      findings.length > MOST_SHOWN &&
        empty(`${grouped(findings.length - MOST_SHOWN)} more: worldkiln check lists them all.`),
    );
  };
  const element = panel("Findings", { extras: [tally] }, list);
  element.classList.add("findings");
  return {
    element,
    /** @param {Finding[]} [findings] */
    show: (findings) => ((checked = findings), draw()),
    /** @param {Finding[]} findings */
    showNotes: (findings) => ((notes = findings), draw()),
  };
}
