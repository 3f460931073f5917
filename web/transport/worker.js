// Each request to the workbench as a message to a Worker: the static site's way out.

import { crashOf } from "../site/module.js";
import { ask, compiled, events, lasting } from "../site/tabs.js";
import { bodyOf, spelled } from "./query.js";

/** @import { Request } from "../site/bench.js" */
/** @import { Answer } from "../site/tabs.js" */
/** @import { Send, Site } from "../types.js" */

/** @type {(name: string, body?: unknown) => Promise<any>} */
async function askSite(name, body) {
  const { value, problem } = await ask({ name: `site/${name}`, query: "", body });
  if (problem) throw Object.assign(new Error(problem.message), { problem });
  return value;
}

/** @type {(request: Request, signal?: AbortSignal, showProgress?: (done: number, total: number) => void) => Promise<Answer>} */
async function inOwnWorker(request, signal, showProgress) {
  const task = { files: await askSite("files"), compiled: await compiled, request };
  signal?.throwIfAborted();
  const worker = new Worker(new URL("../site/side-worker.js", import.meta.url), { type: "module" });
  worker.postMessage(task);
  return new Promise((resolve, reject) => {
    signal?.addEventListener("abort", () => reject(signal.reason));
    worker.onerror = (event) => (event.preventDefault(), resolve({ problem: crashOf(event.message) }));
    worker.onmessage = ({ data }) =>
      data.progress ? showProgress?.(data.progress[0], data.progress[1]) : resolve({ ...data, problem: data.crash });
  }).finally(() => worker.terminate());
}

/**
 * Only the tab in which the user has just pressed Save may ask them for leave to write. A refusal shows in the write.
 * @param {string} name
 */
async function askLeaveToWrite(name) {
  /** @type {FileSystemHandle | undefined} */
  const guard = await askSite("guard", name);
  await guard?.requestPermission?.({ mode: "readwrite" }).catch(() => undefined);
}

/** @type {Send} */
export async function send(name, query, body, signal, showProgress) {
  const request = { name, query: spelled(query), body: bodyOf(name, body) };
  if (name === "castle/save") await askLeaveToWrite(/** @type {any} */ (body).name ?? query.file);
  const isLong = name === "job" || (name === "check" && query.thorough);
  const { bytes, isRefused, problem } = await (isLong ? inOwnWorker(request, signal, showProgress) : ask(request));
  signal?.throwIfAborted();
  return problem ?? (isRefused ? JSON.parse(new TextDecoder().decode(bytes)).error : bytes);
}

/** @type {Site} */
export const site = {
  events,
  folder: () => askSite("folder"),
  open: (folder) => askSite("open", folder),
  async drop(files, listed) {
    // Unsaved work on an earlier visit's drop keeps that drop's number.
    const taken = [...listed, ...lasting.map(({ body }) => body?.prefix ?? "")];
    const last = taken.reduce((most, name) => Math.max(most, Number(/^dropped: (\d+)/.exec(name)?.[1] ?? 0)), 0);
    await askSite("drop", { prefix: `dropped: ${last + 1}/`, files });
    return `dropped: ${last + 1}`;
  },
};

// Keeping the site for offline use fetches it all again, which must not hold up the first picture.
compiled
  .then(() => askSite("folder"))
  .then(() => navigator.serviceWorker?.register(new URL("../offline.js", import.meta.url)))
  .catch(() => undefined);
