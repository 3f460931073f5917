// The tree of fields. A group's fields are fetched when it opens, a page at a time.

import { get } from "../api.js";
import { h } from "../dom.js";
import { icon } from "../shell/icons.js";
import { complain } from "../shell/toast.js";
import { byteSize, grouped, hex } from "../words.js";

/** @typedef {{name: string, value: string, offset: number, size: number, fields: number}} Field */

/**
 * @typedef {object} Branch
 * @property {number[]} path The index at each depth.
 * @property {Field} field
 * @property {{first: number, branches: Branch[]}} [open] The fields that are shown, if it is open.
 */

const PAGE = 100;

export class FieldTree {
  element = h("div", { class: "tree scrolls", role: "tree", tabindex: 0, "aria-label": "Fields" });
  /** @type {Branch} */
  #root;
  /** @type {Branch | undefined} */
  #selected;
  #file;
  #pick;

  /**
   * @param {string} file
   * @param {number} fields How many there are at the top.
   * @param {(field: Field) => void} pick
   */
  constructor(file, fields, pick) {
    this.#file = file;
    this.#pick = pick;
    this.#root = { path: [], field: { name: "", value: "", offset: 0, size: 0, fields } };
    this.element.addEventListener("keydown", (event) => this.#key(event));
  }

  /**
   * Opens the way to a field and selects it. The empty path selects nothing.
   * @param {number[]} path
   */
  async reveal(path) {
    let branch = this.#root;
    for (const index of path) {
      const shown = () => branch.open?.branches[index - branch.open.first];
      if (!shown()) await this.#open(branch, index - (index % PAGE));
      branch = shown() ?? branch;
    }
    if (!this.#root.open) await this.#open(this.#root, 0);
    this.#selected = path.length ? branch : undefined;
    this.#draw(true);
    return this.#selected?.field;
  }

  /** @type {(branch: Branch, first: number) => Promise<void>} */
  async #open(branch, first) {
    /** @type {Field[]} */
    const fields = await get("fields", { file: this.#file, at: branch.path.join("."), first, count: PAGE });
    branch.open = { first, branches: fields.map((field, at) => ({ field, path: [...branch.path, first + at] })) };
  }

  /** @type {(branch: Branch, open: boolean) => void} */
  #select(branch, open) {
    this.#selected = branch;
    this.#pick(branch.field);
    if (!open) branch.open = undefined;
    else if (!branch.open && branch.field.fields) this.#turnTo(branch, 0);
    this.#draw(true);
  }

  /** @type {(branch: Branch, first: number) => void} */
  #turnTo(branch, first) {
    this.#open(branch, first).then(() => this.#draw(false), complain);
  }

  /** @type {(branch: Branch) => Branch[]} */
  #visible(branch) {
    return (branch.open?.branches ?? []).flatMap((inner) => [inner, ...this.#visible(inner)]);
  }

  /** @param {KeyboardEvent} event */
  #key(event) {
    const visible = this.#visible(this.#root);
    const current = this.#selected ?? visible[0];
    const parent = visible.find((branch) => branch.open?.branches.includes(current));
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!current || event.target !== this.element) return;
    if (step) {
      const next = (this.#selected && visible[visible.indexOf(current) + step]) ?? current;
      this.#select(next, Boolean(next.open));
    } else if (event.key === "ArrowRight") this.#select(current, true);
    else if (event.key === "ArrowLeft") this.#select(current.open || !parent ? current : parent, false);
    else return;
    event.preventDefault();
  }

  /** @param {boolean} toSelection */
  #draw(toSelection) {
    this.element.replaceChildren(...this.#rows(this.#root));
    this.element.setAttribute("aria-activedescendant", this.#selected ? "selected-field" : "");
    if (toSelection) this.element.querySelector("#selected-field")?.scrollIntoView({ block: "nearest" });
  }

  /** @type {(branch: Branch) => HTMLElement[]} */
  #rows(branch) {
    if (!branch.open) return [];
    const { first, branches } = branch.open;
    const style = { "--depth": String(branch.path.length) };
    /** @type {(number: number, where: string, to: number) => HTMLElement[]} */
    const pager = (number, where, to) =>
      number > 0
        ? [
            h(
              "button",
              { class: "row note", style, onclick: () => this.#turnTo(branch, to) },
              icon("chevron"),
              `${grouped(number)} ${where}…`,
            ),
          ]
        : [];
    const rows = branches.flatMap((inner) => {
      const { name, value, offset, size, fields } = inner.field;
      const isSelected = inner === this.#selected;
      const row = h(
        "div",
        {
          class: "row",
          role: "treeitem",
          style,
          title: value,
          id: isSelected && "selected-field",
          "aria-level": inner.path.length,
          "aria-selected": isSelected,
          "aria-expanded": fields ? Boolean(inner.open) : undefined,
          onclick: () => this.#select(inner, !inner.open),
        },
        icon("chevron"),
        h("span", { class: "name clipped" }, name),
        h("span", { class: "faint clipped grow" }, value),
        size > 0 && h("span", { class: "aside" }, `${byteSize(size)} at 0x${hex(offset)}`),
      );
      return [row, ...this.#rows(inner)];
    });
    return [
      ...pager(first, "before", first - PAGE),
      ...rows,
      ...pager(branch.field.fields - first - branches.length, "more", first + PAGE),
    ];
  }
}
