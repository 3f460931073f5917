// The Export menu, and handing files to the browser.

import { get, getBlob, getParts, Refusal } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { count, nameOf, withoutExtension } from "../words.js";
import { ask } from "./dialog.js";
import { findingRow } from "./findings.js";
import { icon } from "./icons.js";
import { clearToasts, complain, toast } from "./toast.js";

/** @import { Finding, Opened, View } from "../types.js" */

/** @type {Record<string, string>} */
export const FORMAT_NAMES = {
  aiv: "Classic castle",
  aivjson: "Definitive Edition castle",
  "vtex-index": "Virtual texture",
  worlddir: "Mini-map",
  worldmap: "Mini-map tile",
  stbsp: "Streaming data",
  map: "Map or saved game",
  bsp: "Level",
  json: "Editable document",
  csv: "Table",
  obj: "Model with materials",
  glb: "Model as binary glTF",
};

/** @type {(name: string, blob: Blob) => void} */
export function download(name, blob) {
  const href = URL.createObjectURL(blob);
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * Runs a conversion. If it would lose something, says what, and runs it again only if the user agrees.
 * @template Result
 * @param {(allow_loss: boolean) => Promise<Result>} attempt
 */
export async function askingBeforeLoss(attempt) {
  try {
    return await attempt(false);
  } catch (error) {
    if (!(error instanceof Refusal) || error.problem.code !== "would-lose") throw error;
    const lines = [error.message, ...(error.problem.details ?? [])].map((line) => prose(line));
    const answer = await ask("This format cannot hold everything", lines, ["Cancel", "Go on without it"]);
    return answer === "Go on without it" ? attempt(true) : undefined;
  }
}

/**
 * Says that something was written, with all that there is to say about it.
 * @type {(done: string, findings: Finding[]) => void}
 */
export function reportWritten(done, findings) {
  const faults = findings.filter(({ severity }) => severity !== "note").length;
  const rows = findings.map((finding) => findingRow(finding));
  clearToasts();
  if (faults) ask(`${done}, with ${count(faults, "problem")}`, rows, ["Close"]);
  else toast("good", done, findings.map(({ message }) => message).join("; "));
}

/**
 * Downloads a file in another format, with whatever belongs beside it. Says whether the user let it lose something,
 * or nothing if they did not go through with it.
 * @type {(source: {file: string, revision?: number}, format: string, rename?: string) => Promise<{isLossy: boolean} | undefined>}
 */
export function exportAs(source, format, rename) {
  return askingBeforeLoss(async (allow_loss) => {
    /** @type {{names: string[], findings: Finding[]}} */
    const { names, findings } = await get("convert", { ...source, format, allow_loss });
    if (rename) names[0] = rename;
    for (const [part, name] of names.entries())
      download(name, await getBlob("export", { ...source, format, allow_loss, part }));
    reportWritten(`Exported ${names.join(" and ")}`, findings);
    return { isLossy: allow_loss };
  });
}

/** @type {(file: Opened, view: View) => HTMLElement[]} */
export function exportMenu({ path: file, targets }, view) {
  /** @type {(extension: string, bare?: boolean) => HTMLElement} */
  const pictureEntry = (extension, bare = false) =>
    entry(
      bare ? "Plain, with no heading or marks" : extension === "svg" ? "Drawing" : "Picture",
      extension,
      async (revision) => {
        const name = `${withoutExtension(nameOf(file))}.${extension}`;
        const query = { file, revision, bare, svg: extension === "svg", ...view.pictureQuery?.() };
        const [{ findings }, [picture]] = await getParts("render", query);
        download(name, new Blob([picture]));
        reportWritten(`Exported ${name}`, findings);
      },
    );
  /** @type {(label: string, extension: string, run: (revision?: number) => Promise<unknown>) => HTMLElement} */
  const entry = (label, extension, run) => {
    const onclick = () => {
      menu.hidePopover();
      toast("note", "Exporting…");
      if (view.withShown) view.withShown(run);
      else run().catch(complain);
    };
    return h("button", { onclick }, label, h("code", { class: "faint" }, `.${extension}`));
  };
  const menu = h("div", { id: "exports", class: "menu", popover: "auto" });
  const place = () => {
    const { bottom, right } = opener.getBoundingClientRect();
    Object.assign(menu.style, { top: `${bottom + 4}px`, right: `${innerWidth - right}px` });
  };
  const opener = h("button", { class: "button", popovertarget: "exports", onclick: place }, icon("download"), "Export");
  fill(
    menu,
    pictureEntry("png"),
    pictureEntry("png", true),
    pictureEntry("svg"),
    ...targets.map(({ format, extension }) =>
      entry(FORMAT_NAMES[format], extension, (revision) => exportAs({ file, revision }, format)),
    ),
  );
  return [opener, menu];
}
