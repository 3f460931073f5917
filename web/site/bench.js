// A workbench in a Worker, over the user's files.

import { Drafts } from "./drafts.js";
import { instantiate } from "./module.js";
import { Tree } from "./tree.js";

/** @import { Dropped } from "../types.js" */

/** @typedef {{name: string, query: string, body?: any}} Request */
/** @typedef {{bytes: ArrayBuffer, isRefused?: boolean}} Reply */

const PROGRESS_MS = 100;

export class Bench {
  tree = new Tree();
  drafts = new Drafts();
  /** @type {Awaited<ReturnType<typeof instantiate>>} */
  #call = () => undefined;
  /** @type {Request} */
  #request = { name: "", query: "" };
  /** @type {Reply} */
  #reply = { bytes: new ArrayBuffer() };
  /** @type {Dropped[]} */
  #samples = [];

  /** @type {(compiled: WebAssembly.Module, showProgress?: (done: number, total: number) => void) => Promise<this>} */
  async load(compiled, showProgress) {
    const { tree, drafts } = this;
    let shown = 0;
    this.#call = await instantiate(compiled, {
      request: () => [this.#request.name, this.#request.query],
      body: () => new TextEncoder().encode(JSON.stringify(this.#request.body)),
      reply: (bytes, isRefused) => void (this.#reply = { bytes: bytes.slice().buffer, isRefused }),
      sample: (bytes, name) => void this.#samples.push({ name, file: new File([bytes], name) }),
      progress: (_, done, total) => {
        if (performance.now() - shown < PROGRESS_MS) return;
        shown = performance.now();
        showProgress?.(done, total);
      },
      names: () => [...tree.entries].map(([name, { alone }]) => [name, alone]),
      size: (_, name) => tree.size(name),
      read: (_, name, offset, length) => tree.read(name, offset, length),
      write: (bytes, name, replace) => tree.write(name, bytes, replace),
      savesInPlace: (_, name) => tree.savesInPlace(name),
      hasFolder: () => tree.folders.has(""),
      lacksFiles: () => tree.lacksFiles,
      drafts: () => [...drafts.kept.keys()],
      draft: (_, name) => drafts.kept.get(name),
      keep: (bytes, name) => (bytes.length || !this.#isDownloaded(name)) && drafts.keep(name, bytes),
    });
    this.restart();
    return this;
  }

  /**
   * A page cannot know whether its download arrived, so the draft of such a save stays for the next visit.
   * @param {string} name
   */
  #isDownloaded(name) {
    return this.#request.name === "castle/save" && !this.#request.body.name && !this.tree.savesInPlace(name);
  }

  /** Starts a new workbench, which takes up the drafts that were loaded last. */
  restart() {
    this.#call("start");
  }

  /**
   * One part of the samples, or nothing past the last.
   * @param {number} part
   */
  samples(part) {
    return this.#call("make_samples", part) ? this.#samples.splice(0) : undefined;
  }

  /** @param {Request} request */
  async answer(request) {
    const { tree } = this;
    this.#request = request;
    // These must see what another program has done to the file.
    if (["open", "castle/save"].includes(request.name))
      await tree.fetch([new URLSearchParams(request.query).get("file") ?? ""]);
    // A search of a large folder finds files all the time, and must not have a texture read anew for each of its tiles.
    let looksAnew = ["files", "open", "join", "lords", "job/games", "castle/save"].includes(request.name);
    // This ends, since a request fetches each file once.
    for (; ; looksAnew = true) {
      if (tree.isChanged && looksAnew) {
        this.#call("forget_files");
        tree.isChanged = false;
      }
      this.#call("serve");
      if (!(await tree.catchUp())) break;
    }
    await Promise.all([tree.finish(), this.drafts.stored]);
    return this.#reply;
  }
}
