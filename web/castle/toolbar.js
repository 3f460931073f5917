// The rail of tools, and the bar with the settings of the one in use.

import { fill, h } from "../dom.js";
import { button, checkbox, iconButton, labelled, numberField, segments } from "../shell/controls.js";
import { ask } from "../shell/dialog.js";
import { toast } from "../shell/toast.js";
import { capital, count } from "../words.js";
import { badge } from "./palette.js";
import { readStamps, writeStamp } from "./stamps.js";

/** @import { Session } from "./session.js" */
/** @import { Tool, Tools } from "./tools.js" */
/** @import { Turn } from "./types.js" */

const LARGEST_BRUSH = 15;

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
  circle: {
    label: "Circle",
    key: "c",
    cursor: "crosshair",
    hint: "Drag from the centre outward. Esc drops the circle",
  },
  flood: {
    label: "Fill",
    key: "g",
    cursor: "crosshair",
    hint: "Click free ground, or a wall or moat, to fill all that joins it",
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

/** @type {[turn: Turn, label: string, keys: string][]} */
export const TURNS = [
  ["anticlockwise", "Turn left", "Shift+T"],
  ["clockwise", "Turn right", "T"],
  ["left-right", "Swap left and right", "F"],
  ["top-bottom", "Swap top and bottom", "Shift+F"],
];

/** @type {[value: string, text: string, title: string][]} */
const OVERS = [
  ["nothing", "Nothing", "Go around what stands"],
  [
    "alike",
    "Alike",
    "Walls, stairs, towers and gates replace walls; a drawbridge, moat and traps replace moat and pitch",
  ],
  ["anything", "All", "Replace whatever is in the way, but for the keep"],
];

/** @type {(tools: Tools, by: number) => void} */
export const resizeBrush = (tools, by) => tools.set({ size: Math.max(1, Math.min(LARGEST_BRUSH, tools.size + by)) });

/** @type {(session: Session, tools: Tools) => Promise<void>} */
async function keepStamp(session, tools) {
  const stamp = session.plan.stampOf(session.selection);
  const field = h("input", { type: "text", required: true, maxlength: 60 });
  const check = () =>
    field.setCustomValidity(readStamps().some(([name]) => name === field.value) ? "That name is taken." : "");
  field.addEventListener("input", check);
  const content = [labelled("Name", field), h("p", { class: "faint" }, "This browser keeps it, for any castle.")];
  if ((await ask("Keep as a stamp", content, ["Keep", "Cancel"])) !== "Keep") return;
  writeStamp(field.value, stamp);
  toast("good", `The stamp ${field.value} is at the top of the items`);
  tools.set({});
}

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
  const over = labelled(
    "Over",
    segments("Draw over", OVERS, tools.over, (over) => tools.set({ over })),
  );
  const sizeField = numberField([1, LARGEST_BRUSH], tools.size, (size) => tools.set({ size }));
  const size = labelled("Size", sizeField);
  const most = session.catalogue.markers_per_kind;
  const markerCount = labelled(
    "Markers",
    numberField([1, most], tools.markerCount, (markerCount) => tools.set({ markerCount })),
  );
  const turns = h(
    "div",
    { class: "actions" },
    ...TURNS.map(([turn, label, keys]) => iconButton(turn, label, () => tools.turn(turn), keys)),
  );
  const actions = h(
    "div",
    { class: "actions" },
    iconButton("stamp", "Keep as a stamp", () => keepStamp(session, tools)),
    button("Copy to…", () => tools.paste(session.plan.stampOf(session.selection))),
    button("Delete", () => tools.deleteSelection()),
  );

  const refresh = () => {
    const { chosen, isDrawing, isPasting, tool } = tools;
    const selected = session.selection.size;
    const isPainting = isDrawing && "is_painted" in chosen && chosen.is_painted;
    if (isDrawing) fill(title, badge(chosen), capital(chosen.name));
    else
      fill(title, isPasting ? "Click to place" : selected ? `${count(selected, "piece")} selected` : TOOLS[tool].label);
    mirrors.show(mirrorOf(tools));
    if (sizeField.valueAsNumber !== tools.size) sizeField.value = `${tools.size}`;
    mirror.hidden = !tools.usesMirror;
    centre.hidden = !tools.usesMirror || !mirrorOf(tools);
    fills.hidden = tool !== "rectangle" && tool !== "circle";
    joins.hidden = !isPainting;
    over.hidden = !(isDrawing && "side" in chosen);
    size.hidden = !(tool === "erase" || (isPainting && (tool === "brush" || tool === "line")));
    markerCount.hidden = !isDrawing || "side" in chosen || tool === "brush";
    turns.hidden = !selected && !isPasting;
    actions.hidden = !selected || isPasting;
  };
  tools.onChange(refresh);
  session.on(["selection"], refresh);
  return h(
    "div",
    { class: "tool-options" },
    title,
    size,
    markerCount,
    fills,
    over,
    mirror,
    centre,
    joins,
    turns,
    actions,
  );
}

/**
 * Lists what shares the clicked tile, so that each of several stacked markers can be picked.
 * @type {(session: Session, tools: Tools) => HTMLElement}
 */
export function stackChooser(session, tools) {
  const element = h("div", { class: "floating stack", role: "group", "aria-label": "On this tile", hidden: true });
  session.on(["selection"], () => {
    const stack = tools.stackTile && session.selection.size === 1 ? session.plan.stackAt(tools.stackTile) : [];
    const current = stack.findIndex(({ id }) => session.selection.has(id));
    const hadFocus = element.contains(document.activeElement);
    const rows = stack.map(({ name, id }, at) =>
      h("button", { class: "row", "aria-pressed": at === current, onclick: () => session.select(new Set([id])) }, name),
    );
    fill(element, h("h3", { class: "group" }, "On this tile"), ...rows).hidden = stack.length < 2 || current < 0;
    if (hadFocus) rows[current]?.focus();
  });
  return element;
}
