// The key that floats over a picture.

import { fill, h, sentenceClass } from "../dom.js";
import { swatch } from "../shell/controls.js";

export const legendBox = () => h("div", { class: "floating legend" });

/** @type {(mark: HTMLElement | SVGElement, label: string) => HTMLElement} */
export const legendKey = (mark, label) => h("div", { class: "key" }, mark, h("span", { class: "clipped" }, label));

export const missingMark = () => h("span", { class: "swatch hatched" });

/**
 * The rows of a heat map's legend, as the library words them. The highest value is at the top.
 * @param {{rows: [colour: string, label: string][], is_gradient: boolean}} legend
 */
export function heatRows({ rows, is_gradient }) {
  if (!is_gradient || rows.length < 2) return rows.map(([colour, label]) => legendKey(swatch(colour), label));
  const ramp = h("div", { class: "ramp", style: { background: `linear-gradient(${rows.map(([colour]) => colour)})` } });
  return [h("div", { class: "scale" }, ramp, h("div", {}, ...rows.map(([, label]) => h("div", {}, label))))];
}

/** A legend that a click on its title folds away. */
export function foldingLegend() {
  const [heading, body] = [h("summary"), h("div", { class: "rows" })];
  /** @type {(title: string, ...rows: import("../dom.js").Child[]) => void} */
  const show = (title, ...rows) => {
    fill(heading, h("b", { class: sentenceClass(title) }, title));
    fill(body, ...rows);
  };
  return Object.assign(h("details", { class: "floating legend", open: true }, heading, body), { show });
}
