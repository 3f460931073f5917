// Opening files from anywhere, by drag and drop or with the system's picker.
// The server takes them into its memory, and the static site reads them where they lie.

import { post, Refusal } from "../api.js";
import { h } from "../dom.js";
import { site } from "../transport/chosen.js";
import { byteSize } from "../words.js";
import { complain } from "./toast.js";

/** @import { Dropped } from "../types.js" */

/**
 * @param {FileSystemEntry} entry
 * @returns {Promise<Dropped[]>}
 */
async function filesUnder(entry) {
  if (entry.isFile) {
    const file = await new Promise((resolve, reject) =>
      /** @type {FileSystemFileEntry} */ (entry).file(resolve, reject),
    );
    return [{ name: entry.fullPath.slice(1), file }];
  }
  const reader = /** @type {FileSystemDirectoryEntry} */ (entry).createReader();
  const found = [];
  for (;;) {
    /** @type {FileSystemEntry[]} */
    const entries = await new Promise((resolve, reject) => reader.readEntries(resolve, reject));
    if (!entries.length) return found;
    for (const inner of entries) found.push(...(await filesUnder(inner)));
  }
}

/** @param {Iterable<File>} files */
const named = (files) => [...files].map((file) => ({ name: file.webkitRelativePath || file.name, file }));

/** @param {(files: Dropped[]) => void} take */
export function acceptDrops(take) {
  /** @param {DragEvent} event */
  const carriesFiles = (event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (!carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.add("dropping");
  });
  addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
  addEventListener("drop", async (event) => {
    if (!event.dataTransfer || !carriesFiles(event)) return;
    event.preventDefault();
    document.body.classList.remove("dropping");
    const loose = named(event.dataTransfer.files);
    const items = [...event.dataTransfer.items].filter((item) => item.kind === "file");
    const entries = items.flatMap((item) => item.webkitGetAsEntry() ?? []);
    // A handle can be written to. Browsers give none for what lies among the system's own files.
    const handles = await Promise.all(items.map((item) => site && item.getAsFileSystemHandle?.().catch(() => null)));
    if (handles.every((handle) => !!handle)) return take(handles.map((handle) => ({ name: handle.name, handle })));
    if (!entries.some((entry) => entry.isDirectory)) return take(loose);
    Promise.all(entries.map(filesUnder)).then((files) => take(files.flat()), complain);
  });
}

/** @type {(take: (files: Dropped[]) => void, webkitdirectory?: boolean) => void} */
export function pickFiles(take, webkitdirectory = false) {
  const onchange = () => take(named(input.files ?? []));
  const input = h("input", { type: "file", multiple: true, webkitdirectory, onchange });
  input.click();
}

/**
 * Sends files that belong together, and gives the folder under which they are now listed.
 * @param {Dropped[]} files
 * @param {number} limit
 * @returns {Promise<string>}
 */
export async function upload(files, limit) {
  const size = files.reduce((sum, { file }) => sum + (file?.size ?? 0), 0);
  if (size > limit) {
    const message = `that is ${byteSize(size)}, and the limit for dropped files is ${byteSize(limit)}`;
    throw new Refusal({
      code: "over-limit",
      message,
      fix: "`worldkiln view FOLDER` opens files of any size where they lie",
    });
  }
  let folder;
  for (const { name, file } of files)
    ({ folder } = await post("upload", { name, folder, alone: files.length === 1 }, file));
  return folder;
}
