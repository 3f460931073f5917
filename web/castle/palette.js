// Every item and marker, to search and choose from.

import { h } from "../dom.js";
import { panel, searchList } from "../shell/controls.js";
import { capital, matches } from "../words.js";
import { inkOn, signOf } from "./shapes.js";

/** @import { Tools } from "./tools.js" */
/** @import { Catalogue, Item, MarkerKind } from "./types.js" */

/**
 * A small likeness of how an item or a marker is drawn.
 * @param {Item | MarkerKind} entry
 */
export function badge(entry) {
  if (!("side" in entry)) return h("span", { class: "marker", "data-sign": entry.label });
  const style = { background: entry.colour, color: inkOn(entry.colour) };
  return h("span", { class: "swatch", style, "data-sign": entry.id.endsWith("crenel") ? "▪" : signOf(entry) });
}

/** @param {Item} item */
const costOf = ({ cost }) =>
  Object.entries(cost)
    .flatMap(([name, amount]) => (amount ? [`${name} ${amount}`] : []))
    .join(", ");

/** @param {Item | MarkerKind} entry */
const groupOf = (entry) => ("group" in entry ? entry.group : "markers");

/** @type {(catalogue: Catalogue, tools: Tools, canvas: HTMLElement) => HTMLElement} */
export function palettePanel({ items, markers }, tools, canvas) {
  const entries = [...items, ...markers];
  const groups = [...new Set(entries.map(groupOf))];

  /** @param {Item | MarkerKind} entry */
  const row = (entry) => {
    const onclick = () => {
      tools.choose(entry);
      canvas.focus();
    };
    const isItem = "side" in entry;
    return h(
      "button",
      {
        class: "row",
        "aria-pressed": tools.isDrawing && entry === tools.chosen,
        title: isItem && costOf(entry),
        onclick,
      },
      badge(entry),
      h("span", { class: "clipped grow" }, capital(entry.name)),
      entry.only_in &&
        h(
          "span",
          { class: "chip", title: `Only in the ${entry.only_in} edition` },
          entry.only_in === "classic" ? "Classic" : "DE",
        ),
      isItem && entry.side > 1 && h("span", { class: "aside" }, `${entry.side} × ${entry.side}`),
    );
  };
  const search = searchList("Search items and markers", (text) => {
    // Names come before groups, so that Enter after "wall" takes a wall.
    const byName = entries.filter((entry) => matches(entry.name, text));
    const found = byName.length ? byName : entries.filter((entry) => matches(`${groupOf(entry)} ${entry.name}`, text));
    return groups.flatMap((group) => {
      const members = found.filter((entry) => groupOf(entry) === group);
      return members.length ? [h("h3", { class: "group" }, capital(group)), ...members.map(row)] : [];
    });
  });
  tools.onChange(search.refresh);
  const element = panel("Items", { kind: "fills" }, ...search.parts);
  element.classList.add("wide");
  return element;
}
