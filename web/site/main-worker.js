// The Worker that holds the workbench of every tab: the opened folder, the drops and the unsaved castles.

import { Bench } from "./bench.js";
import { keep, recall } from "./database.js";
import { crashOf } from "./module.js";
import { isInOpenedFolder } from "./names.js";
import { VERSION } from "./version.js";

/** @import { Dropped } from "../types.js" */
/** @import { Request } from "./bench.js" */

/** @typedef {{key: string, name: string, handle?: FileSystemHandle}} Folder */

/** @type {Folder} */
const SAMPLES = { key: "samples:", name: "" };
/** A list of files waits this long for a search to end, and else has what is found so far. */
const SEARCH_MS = 400;
/** Making the other samples waits this long, so as not to hold up the first picture. */
const FIRST_PICTURE_MS = 500;

const bench = new Bench();
const { tree, drafts } = bench;
/** @type {WebAssembly.Module} */
let compiled;
/** The folder that the user opened last, and whether the browser lets the site read it now. */
let [folder, isReadable] = [SAMPLES, false];
/** @type {Worker | undefined} */
let sampler;
/** @type {Request[]} */
const joins = [];

/** @type {Set<string>} */
const unreadable = new Set();
tree.onUnreadable = (detail) => {
  if (!unreadable.has(detail)) postMessage({ event: "unreadable", detail });
  unreadable.add(detail);
};

/** The first part takes no time and is shown at once. Another Worker makes the rest. */
async function addSamples() {
  const kept = await recall("samples");
  const files = kept?.version === VERSION ? kept.files : (bench.samples(0) ?? []);
  tree.add("", files, false);
  if (kept?.version === VERSION) return;
  const started = (sampler = new Worker(new URL("side-worker.js", import.meta.url), { type: "module" }));
  setTimeout(() => started.postMessage({ compiled, firstSamples: 1 }), FIRST_PICTURE_MS);
  sampler.onmessage = ({ data: { samples } }) => {
    if (!samples) return void keep("samples", { version: VERSION, files }).catch(() => undefined);
    files.push(...samples);
    tree.add("", samples, false);
    postMessage({ event: "change" });
  };
}

/** @type {(next: Folder, files?: Dropped[]) => Promise<void>} */
async function show(next, files) {
  sampler?.terminate();
  joins.length = 0;
  tree.remove(isInOpenedFolder);
  const { handle } = (folder = next);
  const permission = await handle?.queryPermission?.({ mode: "read" });
  files ??= permission === "granted" ? [{ name: "", handle }] : undefined;
  isReadable = files !== undefined;
  // Unsaved work stays within reach, also if its folder is not.
  const hasDrafts = (await drafts.load(folder.key)) > 0;
  if (files) tree.add("", files, false);
  else if (folder.key === SAMPLES.key || !hasDrafts) await Promise.all([drafts.load(SAMPLES.key), addSamples()]);
  bench.restart();
}

/**
 * Two folders of one name must not share their drafts. Only a handle tells them apart.
 * @type {(name: string, handle?: FileSystemHandle) => Promise<Folder>}
 */
async function identify(name, handle) {
  if (!handle) return name ? { key: `named:${name}`, name } : SAMPLES;
  /** @type {Folder[]} */
  const known = (await recall("folders")) ?? [];
  for (const each of known) if (await each.handle?.isSameEntry(handle)) return { ...each, handle };
  const added = { key: `${known.length}:${name}`, name, handle };
  await keep("folders", [...known, added]).catch(() => undefined);
  return added;
}

/** @type {Record<string, (body: any) => unknown>} What only the site is asked. */
const OWN = {
  "site/start": async (module) => {
    await bench.load((compiled = module));
    await show((await recall("folder")) ?? SAMPLES);
  },
  "site/open": async ({ name, handle, files }) => {
    await show(await identify(name, handle), files);
    await keep("folder", folder).catch(() => undefined);
  },
  "site/drop": ({ prefix, files }) => tree.add(prefix, files, true),
  "site/folder": () => ({ ...folder, isReadable }),
  "site/guard": (name) => tree.guardOf(name),
  "site/files": () => ({ entries: tree.entries, folders: tree.folders, joins }),
};

/** @param {Request} request */
async function answer(request) {
  if (Object.hasOwn(OWN, request.name)) return { value: await OWN[request.name](request.body) };
  if (request.name === "join") joins.push(request);
  return bench.answer(request);
}

/** @param {string} name */
async function waitForSearch(name) {
  if (name === "site/files") return tree.searched;
  const timeOut = new Promise((resolve) => setTimeout(resolve, SEARCH_MS));
  if (name === "files" || name === "join") await Promise.race([tree.search(), timeOut]);
}

/** @type {Promise<unknown>} */
let queue = Promise.resolve();

addEventListener("message", async ({ data: { id, ...request } }) => {
  // Other requests go ahead while a folder is searched.
  if (["files", "join", "site/files"].includes(request.name)) await queue.then(() => waitForSearch(request.name));
  queue = queue
    .then(() => answer(request))
    .then(
      (reply) => postMessage({ id, ...reply }, { transfer: "bytes" in reply ? [reply.bytes] : [] }),
      (error) => postMessage({ crash: crashOf(error) }),
    );
});
