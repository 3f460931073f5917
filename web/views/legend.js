// The key that floats over a picture.

import { h } from "../dom.js";
import { swatch } from "../shell/controls.js";

export const legendBox = () => h("div", { class: "floating legend" });

/** @type {(mark: HTMLElement | SVGElement, label: string) => HTMLElement} */
export const legendKey = (mark, label) => h("div", { class: "key" }, mark, h("span", { class: "clipped" }, label));

export const missingMark = () => h("span", { class: "swatch hatched" });

/**
 * A heat map's legend, as the library words it.
 * @param {{title: string, rows: [colour: string, label: string][], is_gradient: boolean}} legend
 */
export function heatLegend({ title, rows, is_gradient }) {
  const heading = h("b", { class: "sentence" }, title);
  if (!is_gradient || rows.length < 2)
    return [heading, ...rows.map(([colour, label]) => legendKey(swatch(colour), label))];
  const rising = rows.toReversed();
  const ramp = h("div", {
    class: "ramp",
    style: { background: `linear-gradient(90deg, ${rising.map(([colour]) => colour)})` },
  });
  return [heading, ramp, h("div", { class: "ends" }, ...rising.map(([, label]) => h("span", {}, label)))];
}
