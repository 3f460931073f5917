// How both transports spell a request.

/** The requests that change something and have no body. */
const COMMANDS = ["join", "job", "castle/new", "castle/undo", "castle/redo", "castle/repair", "castle/discard"];

/** @type {(name: string, body: unknown) => unknown} */
export const bodyOf = (name, body) => body ?? (COMMANDS.includes(name) ? {} : undefined);

/** @param {Record<string, unknown>} query */
export function spelled(query) {
  const given = Object.entries(query).filter(([, value]) => value !== undefined);
  return String(new URLSearchParams(given.map(([key, value]) => [key, String(value)])));
}
