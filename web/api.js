// Asking the workbench.

import { send } from "./transport/chosen.js";

/** @import { Problem } from "./types.js" */

/** What the workbench had to say against a file or a request. */
export class Refusal extends Error {
  /** @param {Problem} problem */
  constructor(problem) {
    super(problem.message);
    this.problem = problem;
  }
}

/**
 * Anything that was thrown, in the form of the library's errors.
 * @param {unknown} error
 * @returns {Problem}
 */
export function problemOf(error) {
  return /** @type {Refusal | undefined} */ (error)?.problem ?? { code: "page", message: String(error) };
}

/** @type {(...request: Parameters<typeof send>) => Promise<ArrayBuffer>} */
async function request(...parts) {
  const reply = await send(...parts);
  if (reply instanceof ArrayBuffer) return reply;
  throw new Refusal(reply);
}

/** @param {ArrayBuffer} bytes */
const parse = (bytes) => JSON.parse(new TextDecoder().decode(bytes));

/** @type {(name: string, query?: Record<string, unknown>, signal?: AbortSignal) => Promise<any>} */
export const get = async (name, query = {}, signal) => parse(await request(name, query, undefined, signal));

/** @type {(name: string, query: Record<string, unknown>, body?: unknown) => Promise<any>} */
export const post = async (name, query, body) => parse(await request(name, query, body));

/** @type {(name: string, query: Record<string, unknown>) => Promise<Blob>} */
export const getBlob = async (name, query) => new Blob([await request(name, query)]);

/**
 * An answer in several parts, each after its length. The first describes the others.
 * @type {(...request: Parameters<typeof send>) => Promise<[any, ArrayBuffer[]]>}
 */
export async function getParts(...asked) {
  const answer = await request(...asked);
  /** @type {ArrayBuffer[]} */
  const parts = [];
  for (let at = 0; at < answer.byteLength; at += 4 + parts[parts.length - 1].byteLength) {
    parts.push(answer.slice(at + 4, at + 4 + new DataView(answer).getUint32(at, true)));
  }
  return [parse(parts[0]), parts.slice(1)];
}

/**
 * A description, a picture if there is one, and any other data.
 * @type {(name: string, query: Record<string, unknown>) => Promise<{description: any, image?: ImageBitmap, data: ArrayBuffer}>}
 */
export async function getIllustrated(name, query) {
  const [description, [png, data]] = await getParts(name, query);
  return { description, data, image: png.byteLength ? await createImageBitmap(new Blob([png])) : undefined };
}

/**
 * Wraps a question that is asked on every pointer move: one is under way at a time, and only the newest waits.
 * @template Argument
 * @param {(argument: Argument) => Promise<void>} ask
 * @returns {(argument: Argument) => Promise<void>}
 */
export function newestOnly(ask) {
  /** @type {Argument[]} */
  let waiting = [];
  let busy = false;
  return async (argument) => {
    waiting = [argument];
    if (busy) return;
    busy = true;
    try {
      while (waiting.length) await ask(waiting.splice(0)[0]);
    } finally {
      busy = false;
    }
  };
}

/**
 * Asks again and again while the page is in view, and at once when it comes back. A slow question is asked less often.
 * @type {(ask: () => Promise<unknown>, pause: number, signal?: AbortSignal) => Promise<void>}
 */
export async function poll(ask, pause, signal) {
  for (let took = 0; ;) {
    const waited = new AbortController();
    await new Promise((resolve) => {
      setTimeout(resolve, Math.max(pause, 20 * took));
      for (const event of ["focus", "visibilitychange"]) addEventListener(event, resolve, { signal: waited.signal });
    });
    waited.abort();
    if (signal?.aborted) return;
    const start = performance.now();
    // The next thing that the user does will say what is wrong.
    const failure = document.hidden ? undefined : await ask().then(() => undefined, problemOf);
    if (failure?.code === "stopped" || failure?.code === "wrong-token") return;
    took = performance.now() - start;
  }
}
