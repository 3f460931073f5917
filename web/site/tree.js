// The files that the user has given to the browser, under their names in the workbench.
//
// The workbench cannot wait, and a browser hands over and writes files only after a wait. So whatever a request lacks is
// noted, and the request fails and is made again once `catchUp` has done that.

import { nameOf } from "../words.js";
import { isInOpenedFolder } from "./names.js";

/** @import { Dropped } from "../types.js" */

/**
 * @typedef {object} Entry
 * @property {File} [file] Its content when it was last fetched.
 * @property {FileSystemDirectoryHandle} [folder] Where to fetch it, if it was found in a folder.
 * @property {FileSystemFileHandle} [handle] The same, if it was dropped itself.
 * @property {boolean} [alone] If the user picked this very file, whether it was the only one.
 */

/** @typedef {{name: string, bytes: Uint8Array<ArrayBuffer>, replace: boolean, isDone?: boolean, failure?: unknown}} Write */

const FILES_AT_ONCE = 64;
const MOST_ALIKE = 2000;

/** @param {string} name */
const extensionOf = (name) => name.slice(name.lastIndexOf("."));

/** @type {(name: string, entry: Entry) => Promise<FileSystemFileHandle | undefined>} */
const handleOf = async (name, { handle, folder }) => handle ?? folder?.getFileHandle(nameOf(name));

export class Tree {
  /** @type {Map<string, Entry>} */
  entries = new Map();
  /** @type {Map<string, FileSystemDirectoryHandle>} The folders to search, under the start of their files' names. */
  folders = new Map();
  /** Whether the workbench must forget what it has read. */
  isChanged = false;
  /** @type {Promise<unknown>} */
  searched = Promise.resolve();
  /** @type {(folder: string) => unknown} */
  onUnreadable = () => undefined;
  #nextSearch = 0;
  /** @type {Set<string>} */
  #lacking = new Set();
  /** @type {Map<string, unknown>} The files that were fetched for this request, each with why that failed. */
  #fetched = new Map();
  /** @type {Write | undefined} */
  #write;
  #reader = new FileReaderSync();

  /** @type {(prefix: string, dropped: Dropped[], isPicked: boolean) => void} */
  add(prefix, dropped, isPicked) {
    for (const { name, file, handle } of dropped) {
      const alone = isPicked && !name.includes("/") ? dropped.length === 1 : undefined;
      if (handle instanceof FileSystemDirectoryHandle) this.folders.set(name ? `${prefix}${name}/` : prefix, handle);
      else this.entries.set(prefix + name, { file, handle: /** @type {FileSystemFileHandle} */ (handle), alone });
    }
    [this.isChanged, this.#nextSearch] = [true, 0];
  }

  /** @param {(name: string) => boolean} isGone */
  remove(isGone) {
    for (const map of [this.entries, this.folders]) for (const name of map.keys()) if (isGone(name)) map.delete(name);
    this.isChanged = true;
  }

  /** Looks for new files, unless that was slow and is not long ago. Requests are answered meanwhile. */
  search() {
    if (performance.now() < this.#nextSearch) return this.searched;
    const [start, folders] = [performance.now(), [...this.folders]];
    this.#nextSearch = Infinity;
    return (this.searched = Promise.all(folders.map((folder) => this.#searchUnder(...folder))).then(() => {
      if (this.#nextSearch === Infinity) this.#nextSearch = performance.now() + 20 * (performance.now() - start);
    }));
  }

  /**
   * The nearest files come first, since those that people look for are seldom deep.
   * @type {(prefix: string, root: FileSystemDirectoryHandle) => Promise<void>}
   */
  async #searchUnder(prefix, root) {
    const isInside = (/** @type {string} */ name) => (prefix ? name.startsWith(prefix) : isInOpenedFolder(name));
    const unseen = new Set([...this.entries.keys()].filter(isInside));
    const waiting = [{ start: prefix, folder: root }];
    for (const { start, folder } of waiting) {
      try {
        for await (const [leaf, handle] of folder.entries()) {
          if (this.folders.get(prefix) !== root) return;
          const name = start + leaf;
          if (handle instanceof FileSystemDirectoryHandle) waiting.push({ start: `${name}/`, folder: handle });
          else if (!unseen.delete(name) && !leaf.startsWith("._") && name !== this.#write?.name)
            this.#set(name, { folder });
        }
      } catch (error) {
        const isGone = error instanceof DOMException && error.name === "NotFoundError";
        if (!isGone) this.onUnreadable(start);
      }
    }
    if (this.folders.get(prefix) === root) for (const name of unseen) this.#set(name, undefined);
  }

  /** @type {(name: string, entry: Entry | undefined) => void} */
  #set(name, entry) {
    if (entry) this.entries.set(name, entry);
    else this.entries.delete(name);
    this.isChanged = true;
  }

  get lacksFiles() {
    return this.#lacking.size > 0;
  }

  /** @param {string} name */
  savesInPlace(name) {
    const entry = this.entries.get(name);
    return Boolean(entry?.folder ?? entry?.handle);
  }

  /**
   * What the user must allow to be changed, for this file to be written.
   * @param {string} name
   */
  guardOf(name) {
    const prefix = [...this.folders.keys()].find((start) => (start ? name.startsWith(start) : !name.includes(": ")));
    return this.entries.get(name)?.handle ?? (prefix === undefined ? undefined : this.folders.get(prefix));
  }

  /** @param {string} name */
  size(name) {
    const entry = this.entries.get(name);
    return entry && (entry.file ?? this.#lack(name, "the browser has not handed it over")).size;
  }

  /** @type {(name: string, offset: number, length: number) => Uint8Array} */
  read(name, offset, length) {
    try {
      const file = /** @type {File} */ (this.entries.get(name)?.file);
      return new Uint8Array(this.#reader.readAsArrayBuffer(file.slice(offset, offset + length)));
    } catch {
      return this.#lack(name, "it has been changed or moved since it was opened; open its folder or drop it again");
    }
  }

  /** @type {(name: string, why: string) => never} */
  #lack(name, why) {
    if (this.savesInPlace(name) && !this.#fetched.has(name)) this.#lacking.add(name);
    throw new Error(`cannot read ${nameOf(name)}: ${this.#fetched.get(name) ?? why}`);
  }

  /** @type {(name: string, bytes: Uint8Array, replace: boolean) => void} */
  write(name, bytes, replace) {
    const known = this.entries.get(name);
    if (known && !this.savesInPlace(name)) return this.#set(name, { ...known, file: new File([bytes.slice()], name) });
    if (this.#write?.isDone && !this.#write.failure) return;
    this.#write ??= { name, bytes: bytes.slice(), replace };
    throw this.#write.failure ?? new Error("it is not written yet");
  }

  /** Does what the last try of a request lacked. It says whether there was anything. */
  async catchUp() {
    if (this.lacksFiles) {
      // A write that was decided without these files must not be made.
      this.#write = this.#write?.isDone ? this.#write : undefined;
      await this.fetch([...new Set([...this.#lacking, ...this.#likelyNext()])]);
      this.#lacking.clear();
      return (this.isChanged = true);
    }
    const write = this.#write;
    if (!write || write.isDone) return false;
    await this.#writeOut(write).catch((error) => (write.failure = error));
    return (write.isDone = true);
  }

  /** The files beside those that were lacking, and those of their kind, such as a mod's other models. */
  #likelyNext() {
    const folders = new Set([...this.#lacking].map((name) => this.entries.get(name)?.folder));
    const kinds = new Set([...this.#lacking].map(extensionOf));
    const unread = [...this.entries].filter(([, { file, folder }]) => !file && folder);
    const alike = unread.filter(([name]) => kinds.has(extensionOf(name))).slice(0, MOST_ALIKE);
    return [...unread.filter(([, { folder }]) => folders.has(folder)), ...alike].map(([name]) => name);
  }

  /** Ends a request. A new file is listed only now, or the request's second try would have found its name taken. */
  async finish() {
    const [write, root] = [this.#write, this.folders.get("")];
    [this.#write, this.#fetched, this.#lacking] = [undefined, new Map(), new Set()];
    if (write?.isDone && !write.failure && root && !this.entries.has(write.name))
      this.#set(write.name, { folder: await this.#folderFor(root, write.name) });
  }

  /** @param {string[]} names */
  async fetch(names) {
    /** @param {string} name */
    const fetchOne = async (name) => {
      const entry = this.entries.get(name);
      if (!entry || !this.savesInPlace(name)) return;
      try {
        entry.file = await (await handleOf(name, entry))?.getFile();
        this.#fetched.set(name, undefined);
      } catch (error) {
        this.#fetched.set(name, error);
        if (error instanceof DOMException && error.name === "NotFoundError") this.#set(name, undefined);
      }
    };
    for (let at = 0; at < names.length; at += FILES_AT_ONCE)
      await Promise.all(names.slice(at, at + FILES_AT_ONCE).map(fetchOne));
  }

  /** @type {(root: FileSystemDirectoryHandle, name: string) => Promise<FileSystemDirectoryHandle>} */
  async #folderFor(root, name) {
    for (const part of name.split("/").slice(0, -1)) root = await root.getDirectoryHandle(part, { create: true });
    return root;
  }

  /**
   * The browser writes to a temporary file, and puts that in place on closing.
   * @param {Write} write
   */
  async #writeOut({ name, bytes, replace }) {
    const [known, root] = [this.entries.get(name), this.folders.get("")];
    let handle = known?.handle;
    const folder = handle ? undefined : (known?.folder ?? (root && (await this.#folderFor(root, name))));
    const isNew = folder && !(await folder.getFileHandle(nameOf(name)).catch(() => undefined));
    if (!replace && folder && !isNew) throw new Error("there is such a file already");
    handle ??= await folder?.getFileHandle(nameOf(name), { create: true });
    if (!handle) throw new Error("no folder is open to save in");
    try {
      const stream = await handle.createWritable();
      await stream.write(bytes);
      await stream.close();
    } catch (error) {
      if (isNew) await folder.removeEntry(nameOf(name));
      throw error;
    }
    if (known) this.#set(name, { ...known, file: await handle.getFile() });
  }
}
