// The searchable list of files.

import { get } from "../api.js";
import { h } from "../dom.js";
import { byteSize, folderOf, found, grouped, nameOf, withoutExtension } from "../words.js";
import { empty, panel, searchList, waiting } from "./controls.js";
import { icon } from "./icons.js";
import { addressOfPack } from "./pack.js";

/** @typedef {{path: string, format: string | null, size: number | null, unsaved: boolean}} Listed */
/** @typedef {{first: string | null, upload_limit: number, files: Listed[], packs: string[]}} Listing */

const ROWS_AT_A_TIME = 400;

/** @type {Record<string, import("./icons.js").IconName>} */
const ICONS = {
  aiv: "castle",
  aivjson: "castle",
  "vtex-index": "texture",
  worlddir: "map",
  worldmap: "map",
  stbsp: "heat",
  map: "map",
  bsp: "texture",
};

/** It fires `change` when files have come or gone. */
export class FileList extends EventTarget {
  /** @type {Listing | undefined} */
  listing;
  #current = "";
  #shown = ROWS_AT_A_TIME;
  /** @type {Map<string, boolean>} The folders that the user has opened or closed. */
  #unfolded = new Map();
  #open;
  #search = searchList("Search files", (search) => this.#rows(search));

  /**
   * @param {(path: string) => void} open
   * @param {HTMLElement[]} buttons
   */
  constructor(open, buttons) {
    super();
    this.#open = open;
    this.panel = panel("Files", { kind: "fills", extras: buttons }, ...this.#search.parts);
    this.#search.refresh();
  }

  async refresh() {
    const listing = /** @type {Listing} */ (await get("files"));
    const isNew = JSON.stringify(listing) !== JSON.stringify(this.listing);
    this.listing = listing;
    if (!isNew) return listing;
    this.#search.refresh();
    this.dispatchEvent(new Event("change"));
    return listing;
  }

  get current() {
    return this.#current;
  }

  focus() {
    this.panel.unfold();
    this.#search.input.select();
  }

  /** @param {string} path */
  setCurrent(path) {
    this.#current = path;
    this.#search.refresh();
    this.#search.list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
  }

  /** @type {(path: string, unsaved: boolean) => void} */
  setUnsaved(path, unsaved) {
    const file = this.listing?.files.find((each) => each.path === path);
    if (!file || file.unsaved === unsaved) return;
    file.unsaved = unsaved;
    this.#search.refresh();
  }

  get hasUnsaved() {
    return this.listing?.files.some((file) => file.unsaved) ?? false;
  }

  /** @param {string} search */
  #rows(search) {
    if (!this.listing) return [waiting("Looking for files…")];
    if (!this.listing.files.length) return [empty("No files yet.")];
    const matching = found(this.listing.files, search, ({ path }) => [
      nameOf(path),
      withoutExtension(nameOf(path)),
      path,
    ]);
    const all = [...Map.groupBy(matching, (file) => folderOf(file.path))].flatMap(([folder, files]) => {
      // A zone's hundreds of tiles would bury the files that people look for.
      const isClutter =
        files.length > 8 && files.every(({ format, path }) => format === "worldmap" && path !== this.#current);
      const isOpen = !folder || search !== "" || (this.#unfolded.get(folder) ?? !isClutter);
      return [
        ...(folder ? [() => this.#heading(folder, files.length, isOpen, search === "")] : []),
        ...(isOpen ? files : []).map((file) => () => this.#row(file)),
      ];
    });
    const rows = all.slice(0, this.#shown).map((build) => build());
    const showMore = () => {
      this.#shown += ROWS_AT_A_TIME;
      this.#search.refresh();
    };
    const rest = all.length - this.#shown;
    const packs = search ? [] : this.listing.packs.map((folder) => this.#packRow(folder));
    return [
      ...packs,
      ...rows,
      rest > 0 && h("button", { class: "row faint", onclick: showMore }, `${grouped(rest)} more…`),
    ];
  }

  /** @type {(folder: string, files: number, isOpen: boolean, folds: boolean) => HTMLElement} */
  #heading(folder, files, isOpen, folds) {
    if (!folds) return h("h3", { class: "group clipped", title: folder }, folder);
    const onclick = () => {
      this.#unfolded.set(folder, !isOpen);
      this.#search.refresh();
    };
    return h(
      "button",
      { class: "row folder", title: folder, "aria-expanded": isOpen, onclick },
      h("span", { class: "clipped grow" }, folder),
      !isOpen && h("span", { class: "chip" }, grouped(files)),
      icon("chevron"),
    );
  }

  /** @param {string} folder */
  #packRow(folder) {
    const path = addressOfPack(folder);
    return h(
      "button",
      { class: "row", title: path, "aria-current": path === this.#current, onclick: () => this.#open(path) },
      icon("folder"),
      h("span", { class: "clipped grow" }, nameOf(folder.slice(0, -1)) || "Lords"),
      h("span", { class: "aside" }, "pack"),
    );
  }

  /** @param {Listed} file */
  #row({ path, format, size, unsaved }) {
    return h(
      "button",
      { class: "row", title: path, "aria-current": path === this.#current, onclick: () => this.#open(path) },
      icon(ICONS[format ?? ""] ?? "file"),
      h("span", { class: "clipped grow" }, nameOf(path)),
      unsaved
        ? h("span", { class: "dot", title: "Unsaved" })
        : size !== null && h("span", { class: "aside" }, byteSize(size)),
    );
  }
}
