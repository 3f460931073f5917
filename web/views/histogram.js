// What is seen from one cell: a row of bars for each material, one bar a mip level.

import { h } from "../dom.js";
import { empty } from "../shell/controls.js";
import { count, figure, nameOf } from "../words.js";

/** @typedef {{index: number, material: string, coverage: number, bins: {bin: number, coverage: number}[]}} Seen */
/** @typedef {{cell: number[], bounds: number[][], unit: string, coverage: number, materials: Seen[]}} Histogram */

/**
 * @param {Histogram} histogram
 * @param {number} binCount
 * @param {(material: number) => void} pick
 */
export function histogramChart({ cell, unit, coverage, materials }, binCount, pick) {
  const heading = h(
    "p",
    { class: "lead" },
    h("b", {}, `Cell ${cell.join(", ")}`),
    h(
      "span",
      { class: "faint" },
      ` · ${count(materials.length, "material")}, ${figure(coverage)} ${unit.replaceAll("-", " ")}`,
    ),
  );
  if (!materials.length) return [heading, empty("Nothing is seen from here.")];
  const highest = Math.max(...materials.flatMap(({ bins }) => bins.map((each) => each.coverage)));
  const allBins = Array.from({ length: binCount }, (_, bin) => bin);
  const rows = materials.map(({ index, material, coverage, bins }) => {
    const bars = allBins.map((bin) => {
      const value = bins.find((each) => each.bin === bin)?.coverage;
      // The square root keeps faint bins visible beside the floor's.
      const height = value === undefined ? "0" : `max(2px, ${100 * Math.sqrt(value / highest)}%)`;
      return h("i", { style: { height }, title: `bin ${bin}: ${figure(value ?? 0)}` });
    });
    return h(
      "button",
      { class: "histogram", title: material, onclick: () => pick(index) },
      h("span", { class: "clipped" }, nameOf(material)),
      h("span", { class: "faint" }, figure(coverage)),
      h("span", { class: "bars" }, ...bars),
    );
  });
  const axis = h(
    "div",
    { class: "bars axis", title: "Bins, from the finest mip. Heights are square roots of coverage" },
    ...allBins.map((bin) => h("span", {}, `${bin}`)),
  );
  return [heading, axis, ...rows];
}
