// Every item, marker and stamp, to search and choose from.

import { h } from "../dom.js";
import { iconButton, panel, searchList } from "../shell/controls.js";
import { ask } from "../shell/dialog.js";
import { icon } from "../shell/icons.js";
import { capital, found } from "../words.js";
import { inkOn, signOf } from "./shapes.js";
import { readStamps, writeStamp } from "./stamps.js";

/** @import { Tools } from "./tools.js" */
/** @import { Catalogue, Item, MarkerKind, Stamp } from "./types.js" */

/**
 * A small likeness of how an item or a marker is drawn.
 * @param {Item | MarkerKind} entry
 */
export function badge(entry) {
  if (!("side" in entry)) return h("span", { class: "marker", "data-sign": entry.label });
  const style = { background: entry.colour, color: inkOn(entry.colour) };
  return h("span", { class: "swatch", style, "data-sign": entry.id.endsWith("crenel") ? "▪" : signOf(entry) });
}

const LEADS = { "up-down": "leads up and down", "left-right": "leads left and right" };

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
        title: [
          entry.other_names[0] && capital(entry.other_names[0]),
          isItem && entry.passage && LEADS[entry.passage],
          isItem && costOf(entry),
        ]
          .filter(Boolean)
          .join("; "),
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
  /** @param {[string, Stamp]} entry */
  const stampRow = ([name, stamp]) => {
    const remove = async () => {
      if ((await ask(`Remove the stamp ${name}?`, [], ["Keep it", "Remove"])) === "Remove") writeStamp(name);
      search.refresh();
    };
    const use = h(
      "button",
      { class: "row", onclick: () => tools.paste(stamp) },
      icon("stamp"),
      h("span", { class: "clipped grow" }, name),
    );
    return h("div", { class: "actions" }, use, iconButton("trash", `Remove the stamp ${name}`, remove));
  };
  /** @type {(group: string, rows: HTMLElement[]) => HTMLElement[]} */
  const headed = (group, rows) => (rows.length ? [h("h3", { class: "group" }, capital(group)), ...rows] : []);
  const search = searchList("Search items and markers", (text) => {
    // Names come before groups, so that Enter after "wall" takes a wall.
    const byName = found(entries, text, (entry) => [entry.name, ...entry.other_names]);
    const matching = byName.length ? byName : found(entries, text, (entry) => [`${groupOf(entry)} ${entry.name}`]);
    const groups = [...Map.groupBy(matching, groupOf)].flatMap(([group, members]) => headed(group, members.map(row)));
    const stamps = headed("stamps", found(readStamps(), text, ([name]) => [name]).map(stampRow));
    return text ? [...groups, ...stamps] : [...stamps, ...groups];
  });
  tools.onChange(search.refresh);
  const element = panel("Items", { kind: "fills" }, ...search.parts);
  element.classList.add("wide");
  return element;
}
