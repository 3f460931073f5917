// The list of keys.

import { h } from "../dom.js";
import { ask } from "./dialog.js";

const KEYS = {
  Everywhere: [
    ["Search the files", "Ctrl+K"],
    ["Open files", "Ctrl+O"],
    ["Picture or bytes", "X"],
    ["Pan", "Right drag", "Space", "Arrows"],
    ["Zoom", "Wheel", "+", "−"],
    ["Fit the window", "0"],
    ["Search items, assets or materials", "/"],
    ["Details of the picture's centre", "Enter"],
    ["This list", "?"],
  ],
  Castles: [
    ["Look around", "H"],
    ["Select and move", "V"],
    ["Brush, line, rectangle, circle, fill", "B", "L", "R", "C", "G"],
    ["Smaller, larger brush", "[", "]"],
    ["Erase", "E"],
    ["Take the item under the pointer", "I"],
    ["Next mirror", "M"],
    ["Move the cursor or the selection", "Arrows"],
    ["Use the tool at the cursor", "Enter"],
    ["Copy, cut, paste", "Ctrl+C", "Ctrl+X", "Ctrl+V"],
    ["Turn the selection or the paste", "T", "Shift+T"],
    ["Mirror it", "F", "Shift+F"],
    ["Delete the selection", "Delete"],
    ["Drop the stroke or the selection", "Esc"],
    ["Play; step back, step on", "P", ",", "."],
    ["In Steps: reorder", "Alt+↑", "Alt+↓"],
    ["In Steps: choose more", "Shift+↑", "Shift+↓"],
    ["In Steps: pause, delete", "Space", "Delete"],
    ["Undo, redo", "Ctrl+Z", "Ctrl+Y"],
    ["Save, save as", "Ctrl+S", "Ctrl+Shift+S"],
  ],
};

export function showHelp() {
  const columns = Object.entries(KEYS).map(([title, rows]) => {
    const pairs = rows.flatMap(([what, ...keys]) => [
      h("dt", {}, what),
      h("dd", {}, ...keys.flatMap((key) => [" ", h("kbd", {}, key)])),
    ]);
    return h("div", {}, h("h3", {}, title), h("dl", {}, ...pairs));
  });
  return ask("Keys", [h("div", { class: "keys" }, ...columns)], ["Close"]);
}
