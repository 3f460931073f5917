// Numbers and names as people read them.

export const grouped = new Intl.NumberFormat("en-GB").format;

/** @type {(number: number, noun: string) => string} */
export const count = (number, noun) => `${grouped(number)} ${noun}${number === 1 ? "" : "s"}`;

export const figure = new Intl.NumberFormat("en-GB", { maximumSignificantDigits: 3 }).format;

/** @param {string} text */
export const capital = (text) => text.charAt(0).toUpperCase() + text.slice(1);

/** @type {(number: number, digits?: number) => string} */
export const hex = (number, digits = 1) => number.toString(16).toUpperCase().padStart(digits, "0");

/** @param {string} path */
export const nameOf = (path) => path.slice(path.lastIndexOf("/") + 1);

/** @param {string} path */
export const folderOf = (path) => path.slice(0, Math.max(0, path.lastIndexOf("/")));

/** @param {string} path */
export const withoutExtension = (path) => path.replace(/(\.aiv)?\.[^./]*$/i, "");

/** @param {number} bytes */
export function byteSize(bytes) {
  const power = Math.min(3, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${figure(bytes / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

/**
 * Whether every word of a search is in the text.
 * @param {string} text
 * @param {string} search
 */
export function matches(text, search) {
  const lower = text.toLowerCase();
  return search
    .toLowerCase()
    .split(/\s+/)
    .every((word) => lower.includes(word));
}
