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

/** @type {Record<string, string>} Letters that Unicode does not take apart, and the other slash. */
const PLAIN = { ß: "ss", ł: "l", ø: "o", đ: "d", ı: "i", æ: "ae", œ: "oe", ς: "σ", "\\": "/" };

/**
 * Text without its case, its accents or its Unicode form.
 * @param {string} text
 */
const folded = (text) =>
  text
    .normalize("NFKD")
    .toLowerCase()
    .replace(/\p{M}/gu, "")
    .replace(/[ßłøđıæœς\\]/g, (letter) => PLAIN[letter]);

/**
 * The entries that a search finds: those with just that name, then those with every word in one of their names.
 * Among equals, an earlier name counts for more, and then the entries keep their order.
 * @template Entry
 * @param {Entry[]} entries
 * @param {string} search
 * @param {(entry: Entry) => string[]} namesOf
 */
export function found(entries, search, namesOf) {
  if (!search) return entries;
  const wanted = folded(search);
  const words = wanted.split(/\s+/);
  const ranked = entries.flatMap((entry) => {
    const names = namesOf(entry).map(folded);
    const first = names.findIndex((name) => words.every((word) => name.includes(word)));
    return first < 0
      ? []
      : [{ entry, rank: names.includes(wanted) ? Number(names[0] !== wanted) - 2 : Math.min(first, 1) }];
  });
  return ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry);
}
