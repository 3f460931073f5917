// The hex view. Only the lines in view exist, so a file of any size scrolls alike.

import { get, newestOnly } from "../api.js";
import { arrow, fill, h } from "../dom.js";
import { showStatus } from "../shell/status.js";
import { complain } from "../shell/toast.js";
import { grouped, hex } from "../words.js";

/** @typedef {{start: number, end: number}} Range */

const LINE_BYTES = 16;
const LINE_PIXELS = 20;
/** Browsers cap an element's height, so past this a pixel of scrolling stands for more. */
const TALLEST = 8_000_000;

export class HexView {
  #window = h("div", { class: "window" });
  #selected = { start: 0, end: 0 };
  #caret = -1;
  #firstLine = 0;
  /** Where `#firstLine` was last set from, which tells the user's scrolling from ours. */
  #scrollTop = 0;
  #file;
  #size;
  #lines;
  #refresh = newestOnly(() => this.#load().catch(complain));

  /**
   * @param {string} file
   * @param {number} size
   * @param {(offset: number) => void} pick
   */
  constructor(file, size, pick) {
    this.#file = file;
    this.#size = size;
    this.#lines = Math.ceil(size / LINE_BYTES);
    const spacer = h("div", { style: { height: `${Math.min(TALLEST, (this.#lines + 1) * LINE_PIXELS)}px` } });
    this.element = h("div", { class: "hex", tabindex: 0, role: "group", "aria-label": "Bytes" }, this.#window, spacer);
    new ResizeObserver(() => this.#refresh(undefined)).observe(this.element);
    this.element.addEventListener("scroll", () => this.#scrolled());
    this.element.addEventListener("click", (event) => offsetUnder(event).forEach(pick));
    this.element.addEventListener("pointerover", (event) => {
      for (const offset of offsetUnder(event)) showStatus(`0x${hex(offset)}`, `byte ${grouped(offset)}`);
    });
    this.element.addEventListener("keydown", (event) => {
      const direction = arrow(event);
      if (!direction) return;
      event.preventDefault();
      pick(Math.max(0, Math.min(size - 1, this.#caret + direction[0] + direction[1] * LINE_BYTES)));
    });
  }

  /**
   * @param {Range} range
   * @param {number} caret The byte to bring into view.
   */
  select(range, caret = range.start) {
    [this.#selected, this.#caret] = [range, caret];
    const line = Math.floor(caret / LINE_BYTES);
    if (line < this.#firstLine || line >= this.#firstLine + this.#fitting) {
      this.#firstLine = Math.max(0, Math.min(this.#lastFirstLine, line - 4));
      this.element.scrollTop = (this.#firstLine / this.#lastFirstLine) * this.#scrollRange;
      this.#scrollTop = this.element.scrollTop;
    }
    this.#refresh(undefined);
  }

  get #fitting() {
    return Math.floor(this.element.clientHeight / LINE_PIXELS);
  }

  get #lastFirstLine() {
    return Math.max(0, this.#lines - this.#fitting);
  }

  get #scrollRange() {
    return Math.max(1, this.element.scrollHeight - this.element.clientHeight);
  }

  #scrolled() {
    if (this.element.scrollTop === this.#scrollTop) return;
    this.#scrollTop = this.element.scrollTop;
    this.#firstLine = Math.round((this.#scrollTop / this.#scrollRange) * this.#lastFirstLine);
    this.#refresh(undefined);
  }

  async #load() {
    const offset = this.#firstLine * LINE_BYTES;
    const length = Math.min(this.#fitting * LINE_BYTES, this.#size - offset);
    /** @type {{bytes: number[], unexplained: Range[]}} */
    const { bytes, unexplained } = await get("bytes", { file: this.#file, offset, length });
    /** @type {(kind: string, index: number, text: (byte: number) => string) => HTMLElement} */
    const cell = (kind, index, text) => {
      if (index >= bytes.length) return h("span", { class: kind });
      const at = offset + index;
      /** @param {Range} range */
      const holds = ({ start, end }) => at >= start && at < end;
      const marks = [
        !bytes[index] && "zero",
        unexplained.some(holds) && "unexplained",
        holds(this.#selected) && "selected",
        at === this.#caret && "caret",
      ];
      return h("span", { class: [kind, ...marks].filter(Boolean).join(" "), "data-offset": at }, text(bytes[index]));
    };
    const lines = Array.from({ length: Math.ceil(bytes.length / LINE_BYTES) }, (_, line) => {
      const indexes = Array.from({ length: LINE_BYTES }, (_, column) => line * LINE_BYTES + column);
      return h(
        "div",
        { class: "line" },
        h("span", { class: "offset" }, hex(offset + indexes[0], 8)),
        ...indexes.map((index) => cell("byte", index, (byte) => hex(byte, 2))),
        ...indexes.map((index) =>
          cell("letter", index, (byte) => (byte > 31 && byte < 127 ? String.fromCharCode(byte) : "·")),
        ),
      );
    });
    fill(this.#window, ...lines);
  }
}

/** @param {Event} event */
function offsetUnder({ target }) {
  return target instanceof HTMLElement && target.dataset.offset ? [Number(target.dataset.offset)] : [];
}
