// One workbench for all tabs, as with the server. The first tab runs its Worker and the others ask through that tab.
// When it closes, the next takes over.

import { SITE_NAME } from "./database.js";
import { crashOf } from "./module.js";

/** @import { Problem } from "../types.js" */
/** @import { Request } from "./bench.js" */

/** @typedef {{bytes?: ArrayBuffer, isRefused?: boolean, value?: any, problem?: Problem}} Answer */

/** A new Worker is told these again. It finds the drafts by itself. */
const LASTING = ["site/open", "site/drop", "join"];
/** @type {Problem} */
const HANDED_OVER = { code: "restarted", message: "the tab that did the work was closed", fix: "try again" };

/** It fires `change` for new files, `reopen` for another folder, `unreadable` for a subfolder, and `restart`, with a problem after a crash. */
export const events = new EventTarget();

export const compiled = fetch(new URL("../worldkiln.wasm", import.meta.url))
  .then((response) => response.arrayBuffer())
  .then(WebAssembly.compile);

const tab = Math.random().toString(36).slice(2);
// Locks need a secure address. Without them each tab works alone.
const channel = new BroadcastChannel(navigator.locks ? SITE_NAME : tab);
/** @type {Map<string, (answer: Answer) => void>} */
const waiting = new Map();
const someoneLeads = Promise.withResolvers();
/** @type {Request[]} */
export let lasting = [];
let [asked, leads, hasLeader] = [0, false, false];
/** @type {Promise<Worker> | undefined} */
let worker;

/** @param {any} message From the tab that leads, which may be this one. */
function hear({ id, event, detail, told, isNew, ...answer }) {
  waiting.get(id)?.(answer);
  waiting.delete(id);
  if (isNew && hasLeader) hear({ event: "restart" });
  if (told) {
    [lasting, hasLeader] = [told, true];
    someoneLeads.resolve(undefined);
  }
  if (event === "restart") for (const each of waiting.keys()) hear({ id: each, problem: detail ?? HANDED_OVER });
  if (event) events.dispatchEvent(new CustomEvent(event, { detail }));
}

/** @param {any} message */
function tell(message) {
  if (!message.id?.startsWith(tab)) channel.postMessage(message);
  hear(message);
}

async function startWorker() {
  const started = new Worker(new URL("main-worker.js", import.meta.url), { type: "module" });
  const told = lasting;
  /** @param {Problem} detail */
  const end = (detail) => {
    started.terminate();
    // The next request starts another, so a Worker that cannot start is not tried without end.
    worker = undefined;
    tell({ event: "restart", detail });
  };
  started.onerror = (event) => (event.preventDefault(), end(crashOf(event.message ?? "its Worker cannot be loaded")));
  started.onmessage = ({ data }) => (data.crash ? end(data.crash) : (data.id || data.event) && tell(data));
  started.postMessage({ name: "site/start", body: await compiled });
  for (const request of told) started.postMessage(request);
  return started;
}

/** @param {Request & {id: string}} message */
async function serve({ id, ...request }) {
  try {
    (await (worker ??= startWorker())).postMessage({ id, ...request });
  } catch (error) {
    const fix = "reload the page; it needs a browser from 2024 or later";
    return tell({ id, problem: { code: "stopped", message: `worldkiln cannot start: ${error}`, fix } });
  }
  if (!LASTING.includes(request.name)) return;
  const isOutdated = (/** @type {Request} */ { name }) => request.name === "site/open" && name !== "site/drop";
  tell({ told: [...lasting.filter((each) => !isOutdated(each)), request] });
  if (request.name === "site/open") tell({ event: "reopen" });
}

function lead() {
  leads = true;
  tell({ told: lasting, isNew: true });
  return new Promise(() => undefined);
}

channel.onmessage = ({ data }) => {
  if (!data.name) hear(data);
  else if (leads && data.name === "site/hello") tell({ told: lasting });
  else if (leads) serve(data);
};
channel.postMessage({ name: "site/hello" });
if (navigator.locks) navigator.locks.request(SITE_NAME, lead).catch(lead);
else lead();

/** @type {(request: Request) => Promise<Answer>} */
export async function ask(request) {
  await someoneLeads.promise;
  const message = { id: `${tab} ${++asked}`, ...request };
  return new Promise((resolve) => {
    waiting.set(message.id, resolve);
    if (leads) serve(message);
    else channel.postMessage(message);
  });
}
