// The rail of tools, and the bar with the settings of the one in use.

import { fill, h } from "../dom.js";
import { button, checkbox, iconButton, labelled, segments } from "../shell/controls.js";
import { capital, count } from "../words.js";
import { badge } from "./palette.js";
import { includes, sizeOf } from "./plan.js";

/** @import { Session } from "./session.js" */
/** @import { Tool, Tools } from "./tools.js" */

/** @type {Record<Tool, {label: string, key: string, hint: string, cursor: string}>} */
export const TOOLS = {
  hand: {
    label: "Look around",
    key: "h",
    cursor: "grab",
    hint: "Drag to pan, scroll to zoom. Choose an item to start building",
  },
  select: {
    label: "Select and move",
    key: "v",
    cursor: "default",
    hint: "Drag to move, Ctrl+drag to copy, Shift to add. Right drag pans",
  },
  brush: { label: "Brush", key: "b", cursor: "crosshair", hint: "Click or drag to build. Right drag pans" },
  line: { label: "Line", key: "l", cursor: "crosshair", hint: "Drag from end to end. Esc drops the line" },
  rectangle: {
    label: "Rectangle",
    key: "r",
    cursor: "crosshair",
    hint: "Drag from corner to corner. Esc drops the rectangle",
  },
  erase: {
    label: "Erase",
    key: "e",
    cursor: "crosshair",
    hint: "Drag over items, or start on a marker to erase only markers",
  },
  pick: { label: "Take an item", key: "i", cursor: "copy", hint: "Click an item to build more of it" },
};

/** @type {[value: number, text: string, title: string][]} Bit 0 is left and right, bit 1 top and bottom. */
const MIRRORS = [
  [0, "Off", "No mirror"],
  [1, "↔", "Left and right"],
  [2, "↕", "Top and bottom"],
  [3, "Both", "Four ways"],
];

/** @param {Tools} tools */
const mirrorOf = ({ mirror }) => Number(mirror.left_right) + 2 * Number(mirror.top_bottom);

/** @type {(tools: Tools, bits?: number) => void} */
export function setMirror(tools, bits = (mirrorOf(tools) + 1) % MIRRORS.length) {
  tools.set({ mirror: { ...tools.mirror, left_right: (bits & 1) > 0, top_bottom: (bits & 2) > 0 } });
}

/** @param {Tools} tools */
export function toolRail(tools) {
  const names = /** @type {Tool[]} */ (Object.keys(TOOLS));
  const buttons = names.map((tool) =>
    iconButton(tool, TOOLS[tool].label, () => tools.set({ tool }), TOOLS[tool].key.toUpperCase()),
  );
  tools.onChange(() => buttons.forEach((each, at) => (each.ariaPressed = String(names[at] === tools.tool))));
  return h("div", { class: "floating rail", role: "toolbar", "aria-label": "Tools" }, ...buttons);
}

/** @type {(session: Session, tools: Tools) => HTMLElement} */
export function toolOptions(session, tools) {
  const title = h("b", { class: "chosen clipped" });
  const mirrors = segments("Mirror", MIRRORS, 0, (bits) => setMirror(tools, bits));
  const centres = segments(
    "Mirror about",
    [
      ["keep", "Keep"],
      ["grid", "Grid"],
    ],
    "keep",
    (centre) => tools.set({ mirror: { ...tools.mirror, centre } }),
  );
  const [mirror, centre] = [labelled("Mirror", mirrors), labelled("about", centres)];
  const fills = checkbox("Filled", false, (on) => tools.set({ fills: on }));
  const joins = checkbox("Same step", false, (on) => tools.set({ joins: on }));
  joins.title = "Add strokes to the current step if it is of this item, in place of making a step for each";
  const actions = h(
    "div",
    { class: "actions" },
    button("Copy to…", () => tools.paste()),
    button("Delete", () => tools.deleteSelection()),
  );

  const refresh = () => {
    const { chosen, isDrawing, tool } = tools;
    const selected = sizeOf(session.selection);
    if (isDrawing) fill(title, badge(chosen), capital(chosen.name));
    else fill(title, selected ? `${count(selected, "piece")} selected` : TOOLS[tool].label);
    mirrors.show(mirrorOf(tools));
    mirror.hidden = !tools.usesMirror;
    centre.hidden = !tools.usesMirror || !mirrorOf(tools);
    fills.hidden = tool !== "rectangle";
    joins.hidden = !(isDrawing && "is_painted" in chosen && chosen.is_painted);
    actions.hidden = !selected;
  };
  tools.onChange(refresh);
  session.on(["selection"], refresh);
  return h("div", { class: "tool-options" }, title, mirror, centre, fills, joins, actions);
}

/**
 * Lists what shares the clicked tile, so that each of several stacked markers can be picked.
 * @type {(session: Session, tools: Tools) => HTMLElement}
 */
export function stackChooser(session, tools) {
  const element = h("div", { class: "floating stack", role: "group", "aria-label": "On this tile", hidden: true });
  session.on(["selection"], () => {
    const stack = tools.stackTile ? session.plan.stackAt(tools.stackTile) : [];
    const current =
      sizeOf(session.selection) === 1 ? stack.findIndex(({ selection }) => includes(session.selection, selection)) : -1;
    const hadFocus = element.contains(document.activeElement);
    const rows = stack.map(({ name, selection }, at) =>
      h("button", { class: "row", "aria-pressed": at === current, onclick: () => session.select(selection) }, name),
    );
    fill(element, h("h3", { class: "group" }, "On this tile"), ...rows).hidden = stack.length < 2 || current < 0;
    if (hadFocus) rows[current]?.focus();
  });
  return element;
}
