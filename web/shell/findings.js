// The list of findings, each of which jumps to its place.

import { fill, h, prose } from "../dom.js";
import { count, grouped } from "../words.js";
import { button, empty, panel, waiting } from "./controls.js";
import { icon } from "./icons.js";

/** @import { Finding } from "../types.js" */

const ROWS_AT_A_TIME = 200;
const SEVERITIES = /** @type {const} */ (["error", "warning", "note"]);

/**
 * @param {Finding} finding
 * @param {() => void} [onclick]
 */
export function findingRow({ severity, message, fix, code }, onclick) {
  const text = h("div", {}, prose(message), fix && prose(fix, "faint"), h("code", { class: "rule" }, code));
  return h(onclick ? "button" : "div", { class: "finding", title: severity, onclick }, icon(severity, severity), text);
}

/**
 * How many there are of each severity.
 * @param {Finding[]} findings
 */
export const tallies = (findings) =>
  SEVERITIES.map((severity) => {
    const { length } = findings.filter((finding) => finding.severity === severity);
    return (
      length > 0 &&
      h("span", { class: "tally", title: count(length, severity) }, icon(severity, severity), grouped(length))
    );
  });

/**
 * Whether `castle repair` mends a finding or an error.
 * @param {{code: string, remedies?: {job?: string}[]}} problem
 */
export const isRepairable = ({ remedies = [] }) => remedies.some(({ job }) => job === "castle repair");

/**
 * @param {(finding: Finding) => (() => void) | undefined} locate
 * @param {() => unknown} repair
 */
export function findingsPanel(locate, repair) {
  const tally = h("span");
  const list = h("div", { class: "scrolls" });
  /** @type {Finding[] | undefined} Nothing while the check is under way. */
  let checked;
  /** @type {Finding[]} */
  let notes = [];
  let [shown, allClear] = [ROWS_AT_A_TIME, ""];

  /** @param {Finding} finding */
  const row = (finding) => {
    const text = findingRow(finding, locate(finding));
    if (!isRepairable(finding)) return text;
    const mend = button("Repair", repair, "small");
    mend.title = "Mends all that can be mended, and lists the changes. Nothing is written until you save";
    return h("div", { class: "mendable" }, text, mend);
  };

  const draw = () => {
    const said = new Set(checked?.map(({ message }) => message));
    const findings = [...(checked ?? []), ...notes.filter(({ message }) => !said.has(message))];
    const groups = SEVERITIES.map((severity) => findings.filter((finding) => finding.severity === severity));
    fill(tally, ...tallies(findings));
    fill(
      list,
      checked ? !findings.length && empty(icon("check", "good"), allClear) : waiting("Checking…"),
      ...groups.flat().slice(0, shown).map(row),
      findings.length > shown &&
        button(`${grouped(findings.length - shown)} more…`, () => ((shown += ROWS_AT_A_TIME), draw())),
    );
  };
  const element = panel("Findings", { extras: [tally] }, list);
  element.classList.add("findings");
  return {
    element,
    /** @type {(findings?: Finding[], ifNone?: string) => void} */
    show: (findings, ifNone = "Nothing to report.") => (([checked, allClear] = [findings, ifNone]), draw()),
    /** @param {Finding[]} findings */
    showNotes: (findings) => ((notes = findings), draw()),
  };
}
