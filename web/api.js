// Asking the server.

/** @import { Problem } from "./types.js" */

const token = new URLSearchParams(location.search).get("token") ?? "";

/** What the server had to say against a file or a request. */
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
  return error instanceof Refusal ? error.problem : { code: "page", message: String(error) };
}

/**
 * @param {string} route
 * @param {Record<string, unknown>} query
 * @param {BodyInit} [body]
 */
async function request(route, query, body) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const address = `api/${route}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
  const options = { method: body === undefined ? "GET" : "POST", headers: { "X-Worldkiln-Token": token }, body };
  const response = await fetch(address, options).catch(() => {
    const fix = "run `worldkiln view` again, and use the address that it prints";
    throw new Refusal({ code: "stopped", message: "worldkiln does not answer", fix });
  });
  if (response.headers.has("X-Worldkiln-Error")) throw new Refusal((await response.json()).error);
  if (!response.ok) throw new Refusal({ code: "refused", message: await response.text() });
  return response;
}

/** @type {(route: string, query?: Record<string, unknown>) => Promise<any>} */
export const get = async (route, query = {}) => (await request(route, query)).json();

/** @type {(route: string, query: Record<string, unknown>, body?: unknown) => Promise<any>} */
export const post = async (route, query, body = {}) =>
  (await request(route, query, body instanceof Blob ? body : JSON.stringify(body))).json();

/** @type {(route: string, query: Record<string, unknown>) => Promise<Blob>} */
export const getBlob = async (route, query) => (await request(route, query)).blob();

/**
 * An answer in several parts, each after its length. The first describes the others.
 * @type {(route: string, query: Record<string, unknown>, body?: unknown) => Promise<[any, ArrayBuffer[]]>}
 */
export async function getParts(route, query, body) {
  const answer = await (await request(route, query, JSON.stringify(body))).arrayBuffer();
  /** @type {ArrayBuffer[]} */
  const parts = [];
  for (let at = 0; at < answer.byteLength; at += 4 + parts[parts.length - 1].byteLength) {
    parts.push(answer.slice(at + 4, at + 4 + new DataView(answer).getUint32(at, true)));
  }
  return [JSON.parse(new TextDecoder().decode(parts[0])), parts.slice(1)];
}

/**
 * A description, a picture if there is one, and any other data.
 * @type {(route: string, query: Record<string, unknown>) => Promise<{description: any, image?: ImageBitmap, data: ArrayBuffer}>}
 */
export async function getIllustrated(route, query) {
  const [description, [png, data]] = await getParts(route, query);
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
