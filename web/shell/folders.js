// Choosing what to look at: on the static site any folder, and with the server the games that it has found.

import { get } from "../api.js";
import { fill, h } from "../dom.js";
import { site } from "../transport/chosen.js";
import { button } from "./controls.js";
import { ask } from "./dialog.js";
import { pickFiles } from "./drop.js";
import { icon } from "./icons.js";
import { complain } from "./toast.js";

/** @import { Dropped, Site } from "../types.js" */

/**
 * The one folder that all of these are in, if there is one.
 * @param {Dropped[]} dropped
 */
export function asFolder(dropped) {
  const [{ name, handle }] = dropped;
  if (handle) return dropped.length === 1 && handle.kind === "directory" ? { name, handle } : undefined;
  const start = name.slice(0, name.indexOf("/") + 1);
  if (!start || !dropped.every((each) => each.name.startsWith(start))) return undefined;
  return {
    name: start.slice(0, -1),
    files: dropped.map(({ name, file }) => ({ name: name.slice(start.length), file })),
  };
}

/** @param {Site} site */
const pickToRead = (site) =>
  pickFiles((files) => {
    const folder = files.length ? asFolder(files) : undefined;
    if (folder) site.open(folder);
  }, true);

/** @param {Site} site */
async function pickFolder(site) {
  if (!window.showDirectoryPicker) return pickToRead(site);
  const lines = [
    "Nothing leaves this computer, whatever the browser's question says.",
    "A folder that is opened to edit is saved in place. Browsers allow that for none under Program Files or AppData: open those to read, and download what you change.",
  ];
  const content = lines.map((line) => h("p", {}, line));
  const answer = await ask("Open a folder", content, ["To edit", "To read", "Cancel"]);
  if (answer === "To read") pickToRead(site);
  if (answer !== "To edit") return;
  try {
    const handle = await window.showDirectoryPicker();
    await site.open({ name: handle.name, handle });
  } catch (error) {
    if (!(error instanceof DOMException && error.name === "AbortError")) complain(error);
  }
}

/** @param {Site} site */
async function siteOffers(site) {
  const { name = "", handle, isReadable } = (await site.folder()) ?? {};
  const again = async () => {
    if (!handle) pickToRead(site);
    else if ((await handle.requestPermission?.({ mode: "read" })) === "granted") await site.open({ name, handle });
  };
  const shown = isReadable ? name : "Drop a folder or files here. They stay on this computer.";
  return [
    h("p", { class: isReadable ? "clipped" : "faint", title: name }, isReadable && icon("folder"), shown),
    h(
      "div",
      { class: "actions" },
      button("Open a folder", () => pickFolder(site), isReadable ? "small" : "small primary"),
      name && button("Samples", () => site.open({ name: "" }), "small"),
    ),
    name && !isReadable && button(`Open ${name} again`, () => again().catch(complain), "small"),
  ];
}

async function installOffers() {
  /** @type {{name: string, path: string}[]} */
  const installs = await get("installs");
  /** @type {(name: string, path: string, install?: number) => HTMLElement} */
  const row = (name, path, install) => {
    const query = new URLSearchParams(location.search);
    const isCurrent = query.get("install") === (install?.toString() ?? null);
    if (install === undefined) query.delete("install");
    else query.set("install", `${install}`);
    const label = h("span", { class: "clipped grow" }, name);
    return h("a", { class: "row", href: `?${query}`, title: path, "aria-current": isCurrent }, icon("folder"), label);
  };
  if (!installs.length) return [];
  const rows = installs.map(({ name, path }, number) => row(name, path, number));
  return [h("h3", { class: "group" }, "On this computer"), ...rows, row("Samples", "")];
}

export function folderOffers() {
  const element = h("div", { class: site ? "folders on-site" : "folders" });
  const refresh = () =>
    (site ? siteOffers(site) : installOffers()).then(
      (offers) => fill(element, ...offers),
      // The list of files says what is wrong.
      () => undefined,
    );
  refresh();
  return { element, refresh };
}
