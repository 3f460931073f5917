// Unsaved castles, which wait in the browser's storage.

import { keep, recallAll } from "./database.js";
import { isInOpenedFolder } from "./names.js";

/** @type {(folder: string, name: string) => string} */
const keyOf = (folder, name) => `draft\n${isInOpenedFolder(name) ? folder : ""}\n${name}`;

export class Drafts {
  /** @type {Map<string, Uint8Array>} */
  kept = new Map();
  /** @type {Promise<unknown>} Settles once the browser has stored every change. */
  stored = Promise.resolve();
  /** @type {unknown} Why the last one could not be stored. */
  #failure;
  #folder = "";

  /** @param {string} folder The key of the opened folder. */
  async load(folder) {
    const records = await Promise.all([keyOf(folder, ""), keyOf("", "")].map(recallAll));
    [this.#folder, this.kept] = [folder, new Map(records.flat().map(({ name, bytes }) => [name, bytes]))];
    return records[0].length;
  }

  /**
   * No bytes drop the draft. The browser answers later, so a failure shows at the next edit.
   * @type {(name: string, bytes: Uint8Array) => void}
   */
  keep(name, bytes) {
    const record = bytes.length ? { name, bytes: bytes.slice() } : undefined;
    this.stored = keep(keyOf(this.#folder, name), record).then(
      () => (this.#failure = undefined),
      (error) => (this.#failure = error),
    );
    if (record && this.#failure) throw new Error(`the browser does not keep them: ${this.#failure}`);
  }
}
