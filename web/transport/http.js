// The page's only way out: each request to the workbench as a route of `worldkiln view`.

/** @import { Problem } from "../types.js" */

const token = new URLSearchParams(location.search).get("token") ?? "";

/** The requests that change something and have no body. */
const COMMANDS = ["join", "castle/new", "castle/undo", "castle/redo", "castle/repair", "castle/discard"];

/**
 * Gives the reply's bytes, or why there is none. Aborting the signal stops the work, and rejects.
 * @param {string} name
 * @param {Record<string, unknown>} query
 * @param {unknown} [body] A blob goes as it is, and anything else as JSON.
 * @param {AbortSignal} [signal]
 * @returns {Promise<ArrayBuffer | Problem>}
 */
export async function send(name, query, body = COMMANDS.includes(name) ? {} : undefined, signal) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  const address = `api/${name}?${new URLSearchParams(given.map(([key, value]) => [key, String(value)]))}`;
  try {
    const response = await fetch(address, {
      method: body === undefined ? "GET" : "POST",
      headers: { "X-Worldkiln-Token": token },
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal,
    });
    if (response.headers.has("X-Worldkiln-Error")) return (await response.json()).error;
    return response.ok ? await response.arrayBuffer() : { code: "refused", message: await response.text() };
  } catch {
    signal?.throwIfAborted();
    const fix = "run `worldkiln view` again, and use the address that it prints";
    return { code: "stopped", message: "worldkiln does not answer", fix };
  }
}
