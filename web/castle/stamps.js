// The clipboard and the stamps: parts of castles that the browser keeps, for any castle in any tab.

/** @import { Stamp } from "./types.js" */

const VERSION = 1;

/** @param {string} key */
function read(key) {
  const stored = JSON.parse(localStorage.getItem(key) ?? "null");
  return stored?.version === VERSION ? stored.content : undefined;
}

/** @type {(key: string, content: unknown) => void} */
const write = (key, content) => localStorage.setItem(key, JSON.stringify({ version: VERSION, content }));

/** @returns {Stamp | undefined} */
export const readClipboard = () => read("clipboard");

/** @param {Stamp} stamp */
export const writeClipboard = (stamp) => write("clipboard", stamp);

/** @returns {[name: string, stamp: Stamp][]} */
export const readStamps = () => read("stamps") ?? [];

/**
 * Without a stamp, it removes the one of that name.
 * @type {(name: string, stamp?: Stamp) => void}
 */
export function writeStamp(name, stamp) {
  write("stamps", [...readStamps().filter(([other]) => other !== name), ...(stamp ? [[name, stamp]] : [])]);
}
