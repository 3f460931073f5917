// The Export menu, and handing files to the browser.

import { get, getBlob, Refusal } from "../api.js";
import { fill, h, prose } from "../dom.js";
import { nameOf, withoutExtension } from "../words.js";
import { ask } from "./dialog.js";
import { findingRow } from "./findings.js";
import { icon } from "./icons.js";
import { complain, toast } from "./toast.js";

/** @import { Finding, Opened, View } from "../types.js" */

/** @type {Record<string, string>} */
export const FORMAT_NAMES = {
  aiv: "Classic castle",
  aivjson: "Definitive Edition castle",
  "vtex-index": "Virtual texture",
  worlddir: "Mini-map",
  worldmap: "Mini-map tile",
  stbsp: "Streaming data",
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

/** @type {(done: string, findings: Finding[]) => void} */
export function reportWritten(done, findings) {
  if (findings.length)
    ask(
      done,
      findings.map((finding) => findingRow(finding)),
      ["Close"],
    );
  else toast("good", done);
}

/**
 * Downloads a file in another format, with whatever belongs beside it. Says whether the user went through with it.
 * @type {(file: string, format: string, rename?: string) => Promise<boolean | undefined>}
 */
export function exportAs(file, format, rename) {
  return askingBeforeLoss(async (allow_loss) => {
    /** @type {{names: string[], findings: Finding[]}} */
    const { names, findings } = await get("convert", { file, format, allow_loss });
    if (rename) names[0] = rename;
    for (const [part, name] of names.entries())
      download(name, await getBlob("export", { file, format, allow_loss, part }));
    reportWritten(`Exported ${names.join(" and ")}`, findings);
    return true;
  });
}

/** @type {(file: Opened, view: View) => HTMLElement[]} */
export function exportMenu({ path, targets }, view) {
  /** @param {string} extension */
  const exportPicture = async (extension) => {
    const name = `${withoutExtension(nameOf(path))}.${extension}`;
    download(name, await getBlob("picture", { file: path, svg: extension === "svg", ...view.pictureQuery?.() }));
    toast("good", `Exported ${name}`);
  };
  /** @type {(label: string, extension: string, run: () => Promise<unknown>) => HTMLElement} */
  const entry = (label, extension, run) => {
    const onclick = () => {
      menu.hidePopover();
      toast("note", "Exporting…");
      run().catch(complain);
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
    entry("Picture", "png", () => exportPicture("png")),
    entry("Drawing", "svg", () => exportPicture("svg")),
    ...targets.map(({ format, extension }) => entry(FORMAT_NAMES[format], extension, () => exportAs(path, format))),
  );
  return [opener, menu];
}
