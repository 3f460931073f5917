// The field tree beside the hex view, each selecting the other.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { findingRow } from "../shell/findings.js";
import { showStatus } from "../shell/status.js";
import { complain, toast } from "../shell/toast.js";
import { count, hex } from "../words.js";
import { HexView } from "./hex.js";
import { FieldTree } from "./tree.js";

/** @import { Finding } from "../types.js" */

/**
 * An offset as the page prints it: in hexadecimal, or as the bottom line's `byte 1,234`. It is NaN for anything else.
 * @param {string} text
 */
function offsetIn(text) {
  const digits = /^(?:0x)?([\da-f]+)h?$/i.exec(text)?.[1];
  return digits ? parseInt(digits, 16) : Number(/^(?:byte *)?(\d[\d,]*)$/i.exec(text)?.[1].replaceAll(",", ""));
}

/**
 * Builds the view of a file's bytes. It opens on the offset that it is given, or else where the file is damaged.
 * @param {string} file
 */
export async function openBytes(file) {
  /** @type {{size: number, fields: number, unexplained: number, stopped: Finding | null}} */
  const { size, fields, unexplained, stopped } = await get("inspect", { file });
  let caret = -1;

  /** @param {number} wanted */
  const goTo = async (wanted) => {
    const offset = (caret = Math.max(0, Math.min(size - 1, wanted)));
    /** @type {{path: number[], gap: import("./hex.js").Range | null}} */
    const { path, gap } = await get("locate", { file, offset });
    const field = await tree.reveal(path);
    const range =
      gap ?? (field ? { start: field.offset, end: field.offset + field.size } : { start: offset, end: offset });
    bytes.select(range, offset);
    showStatus(`0x${hex(offset)}`, `${gap ? "unexplained" : field?.name}: ${count(range.end - range.start, "byte")}`);
  };
  /** @param {number} offset */
  const pick = (offset) => void goTo(offset).catch(complain);
  const nextGap = async () => pick((await get("locate", { file, offset: Math.max(0, caret) })).next_gap);

  const bytes = new HexView(file, size, pick);
  const tree = new FieldTree(file, fields, ({ name, offset, size }) => {
    bytes.select({ start: offset, end: offset + size });
    showStatus(`0x${hex(offset)}`, `${name}: ${count(size, "byte")}`);
  });
  await tree.reveal([]);

  const address = h("input", { type: "text", placeholder: "Go to 0x…", "aria-label": "Go to offset" });
  address.addEventListener("keydown", ({ key }) => {
    if (key !== "Enter") return;
    const offset = offsetIn(address.value.trim());
    if (offset < size) pick(offset);
    else
      toast("warning", `Offsets here go from 0 to ${hex(size - 1)}, in hexadecimal`, "for decimal, type `byte 1234`");
  });
  const gaps = unexplained
    ? h(
        "button",
        { class: "button", title: "Go to the next", onclick: () => nextGap().catch(complain) },
        h("span", { class: "swatch unexplained" }),
        `${count(unexplained, "byte")} unexplained`,
      )
    : h("span", { class: "faint" }, "Every byte is explained");
  const failure = stopped && findingRow(stopped, "offset" in stopped ? () => pick(stopped.offset) : undefined);
  return {
    caret: () => (caret < 0 ? undefined : caret),
    /** @type {(parent: HTMLElement, offset?: number) => void} */
    mount: (parent, offset = stopped?.offset) => {
      fill(
        parent,
        h("section", {}, h("header", {}, h("h2", {}, "Fields")), failure, tree.element),
        h("section", {}, h("header", {}, h("h2", {}, count(size, "byte")), gaps, address), bytes.element),
      );
      if (offset !== undefined) pick(offset);
    },
  };
}
