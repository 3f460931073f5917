// Each request to the workbench as a route of `worldkiln view`.

import { bodyOf, spelled } from "./query.js";

/** @import { Send, Site } from "../types.js" */

const PROGRESS_MS = 200;

const address = new URLSearchParams(location.search);
const headers = { "X-Worldkiln-Token": address.get("token") ?? "" };
const install = address.get("install") ?? undefined;

/** @type {Site | undefined} */
export const site = undefined;

/** @type {Send} */
export async function send(name, query, given, signal, showProgress) {
  const [body, ticket] = [bodyOf(name, given), showProgress && crypto.randomUUID()];
  const follow = async () => {
    const reply = await send("progress", { ticket });
    const progress = reply instanceof ArrayBuffer && JSON.parse(new TextDecoder().decode(reply));
    if (progress) showProgress?.(progress[0], progress[1]);
  };
  const timer = showProgress && setInterval(follow, PROGRESS_MS);
  try {
    const response = await fetch(`api/${name}?${spelled({ ...query, install, ticket: ticket ?? query.ticket })}`, {
      method: body === undefined ? "GET" : "POST",
      headers,
      body: body instanceof Blob ? body : JSON.stringify(body),
      signal,
    });
    if (response.headers.has("X-Worldkiln-Error")) return (await response.json()).error;
    return response.ok ? await response.arrayBuffer() : { code: "refused", message: await response.text() };
  } catch {
    signal?.throwIfAborted();
    const fix = "run `worldkiln view` again, and use the address that it prints";
    return { code: "stopped", message: "worldkiln does not answer", fix };
  } finally {
    clearInterval(timer);
  }
}
