// Long work: checking or converting a folder, porting a pack and baking a level. Each ends in one download.

import { get, getParts, problemOf } from "../api.js";
import { byId, fill, h, prose } from "../dom.js";
import { capital, count, folderOf, nameOf } from "../words.js";
import { button, segments } from "./controls.js";
import { ask, unlessAsking } from "./dialog.js";
import { download, FORMAT_NAMES } from "./exports.js";
import { findingRow } from "./findings.js";
import { toast } from "./toast.js";

/** @import { Child } from "../dom.js" */
/** @import { Finding } from "../types.js" */
/** @import { FileList } from "./files.js" */

/** @typedef {{findings: number, files: number, examples: [string, Finding][]}} Group */

/** @type {(label: string, choices: [value: string, text: string][]) => {row: HTMLElement, field: HTMLSelectElement}} */
function choice(label, choices) {
  const field = h("select", { "aria-label": label }, ...choices.map(([value, text]) => h("option", { value }, text)));
  return { row: h("label", { class: "stacked" }, h("span", { class: "faint" }, label), field), field };
}

/** @type {(label: string, option: string) => {row: HTMLElement, field: HTMLInputElement}} */
function flag(label, option) {
  const field = h("input", { type: "checkbox" });
  return { row: h("label", { class: "labelled" }, field, label, h("code", { class: "faint" }, option)), field };
}

function lossChoices() {
  const split = flag("Split crowded steps, so that all is built", "split_steps");
  const loss = flag("Drop what the format cannot hold", "allow_loss");
  return {
    rows: [split.row, loss.row],
    query: () => ({ split_steps: split.field.checked, allow_loss: loss.field.checked }),
  };
}

/** @param {FileList} files */
const unsavedNote = (files) =>
  files.hasUnsaved && h("p", { class: "faint" }, "Castles are taken as they are saved, without their unsaved edits.");

/** @param {Group} group */
function groupRows({ findings, files, examples }) {
  const rows = examples.map(([file, finding]) =>
    findingRow({ ...finding, message: file ? `\`${file}\`: ${finding.message}` : finding.message }),
  );
  const more = `${count(findings, "finding")} of this kind in ${count(files, "file")}`;
  return [...rows, findings > examples.length && h("p", { class: "faint more" }, more)];
}

/**
 * Runs a job on a card of its own, so that the rest of the page can be used meanwhile.
 * @type {(title: string, query: Record<string, unknown>) => Promise<void>}
 */
async function run(title, query) {
  const [stopper, bar] = [new AbortController(), h("progress", { "aria-label": title })];
  const card = byId("jobs").appendChild(h("section", { class: "job", "aria-label": title }));
  /** @type {(content: Child[], ...buttons: Child[]) => unknown} */
  const show = (content, ...buttons) =>
    fill(card, h("h2", { class: "clipped" }, title), ...content, h("div", { class: "actions" }, ...buttons));
  const end = () => (stopper.abort(), card.remove());
  show([bar], button("Cancel", end));
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: stopper.signal });
  try {
    const [{ summary, name, groups }, [bytes]] = await getParts("job", query, undefined, stopper.signal, (value, max) =>
      Object.assign(bar, { max: max || 1, value }),
    );
    const blob = name && new Blob([bytes]);
    const findings = groups.length > 0 && h("div", { class: "scrolls" }, ...groups.flatMap(groupRows));
    const words = h("div", { role: "status" }, prose(summary.replace(/ {2,}/g, " ").trim(), "summary"));
    const take = blob && button(`Download ${name}`, () => (download(name, blob), stopper.abort()), "primary");
    // Until then, leaving the page would lose the result.
    if (!blob) stopper.abort();
    show([words, findings], take, button("Close", end));
  } catch (error) {
    const { message, details = [], fix } = problemOf(error);
    const lines = [prose(message, "error"), ...[...details, fix].map((line) => line && prose(line, "faint"))];
    show([h("div", { role: "alert" }, ...lines)], button("Close", end));
    stopper.abort();
  }
}

/** @type {(label: string, start: () => Promise<unknown>, kind?: string) => HTMLElement} */
const starter = (label, start, kind) => button(label, unlessAsking(start), kind);

/** @param {FileList} files */
async function askForBatch(files) {
  const paths = (files.listing?.files ?? []).map(({ path }) => path).filter((path) => !path.startsWith("new: "));
  if (!paths.length) return toast("note", "There is no file to work on yet");
  const above = (/** @type {string} */ path) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  const hasOwn = paths.some((path) => !path.startsWith("dropped: "));
  const folders = [...(hasOwn ? [""] : []), ...new Set(paths.flatMap(above))];
  const folder = choice(
    "Folder, with its subfolders",
    folders.map((name) => [name, name || "The whole opened folder"]),
  );
  if (files.current.startsWith("dropped: ")) folder.field.value = above(files.current)[0];
  const targets = ["aivjson", "aiv", "json", "csv", "obj", "glb", "stbsp", "map", "worlddir", "worldmap", "vtex-index"];
  const format = choice(
    "Convert to",
    targets.map((name) => [name, `${FORMAT_NAMES[name]} (${name})`]),
  );
  const loss = lossChoices();
  const converting = h("div", { class: "stacked", hidden: true }, format.row, ...loss.rows);
  const jobs = segments(
    "Job",
    [
      [false, "Check"],
      [true, "Convert"],
    ],
    false,
    (converts) => (converting.hidden = !converts),
  );
  const content = [h("div", {}, jobs), folder.row, converting, unsavedNote(files)];
  if ((await ask("Check or convert a folder", content, ["Start", "Cancel"])) !== "Start") return;
  const job = converting.hidden ? "check" : "convert";
  const title = `${capital(job)} ${nameOf(folderOf(folder.field.value)) || "the folder"}`;
  run(title, { job, folder: folder.field.value, format: format.field.value, ...loss.query() });
}

/** @param {FileList} files */
export const batchButton = (files) => starter("Whole folder…", () => askForBatch(files));

/** @type {(name: string, pack: () => Record<string, string>, files: FileList) => HTMLElement} */
export const portButton = (name, pack, files) =>
  starter(
    "Port…",
    async () => {
      const loss = lossChoices();
      const about = h("p", {}, "Each lord becomes a folder for CustomLords. No port has been tried in the game.");
      const content = [about, ...loss.rows, unsavedNote(files)];
      if ((await ask("Port to the Definitive Edition", content, ["Start", "Cancel"])) !== "Start") return;
      run(`Port ${name}`, { job: "port", ...pack(), ...loss.query() });
    },
    "primary",
  );

/** @param {string} file */
async function askForBake(file) {
  /** @type {string[]} */
  const games = await get("job/games").catch(() => []);
  const quality = choice("Quality", [
    ["normal", "Normal, for a release"],
    ["draft", "Draft, which is quicker"],
    ["reference", "Reference, which is exact and slow"],
  ]);
  /** @type {[string, string][]} */
  const places = games.map((name) => [name, name === "./" ? "The opened folder" : name]);
  const game = choice("The game's models", [...places, ["", "None: only those of the map's own mod"]]);
  const reachable = flag("Leave out scenery", "reachable_only");
  const hint =
    !games.length && h("p", { class: "faint" }, "To have the game's props, open its folder and drop the map.");
  const content = [quality.row, game.row, hint, reachable.row, h("p", {}, "No baked file has been tried in the game.")];
  if ((await ask("Bake streaming data", content, ["Start", "Cancel"])) !== "Start") return;
  const chosen = { quality: quality.field.value, game: game.field.value || undefined };
  run(`Bake ${nameOf(file)}`, { job: "bake", file, reachable_only: reachable.field.checked, ...chosen });
}

/** @param {string} file */
export const bakeButton = (file) => starter("Bake…", () => askForBake(file), "primary");
