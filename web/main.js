// Puts the window together, and opens the file that the address names.

import { poll, post, problemOf } from "./api.js";
import { byId, chord, fill, h, isTyping } from "./dom.js";
import { button, iconButton } from "./shell/controls.js";
import { ask } from "./shell/dialog.js";
import { acceptDrops, pickFiles, upload } from "./shell/drop.js";
import { FileList } from "./shell/files.js";
import { asFolder, folderOffers } from "./shell/folders.js";
import { showHelp } from "./shell/help.js";
import { batchButton } from "./shell/jobs.js";
import { showEmpty, showProblem, showWaiting } from "./shell/notice.js";
import { addressOfPack, PackPage } from "./shell/pack.js";
import { themeButton } from "./shell/theme.js";
import { complain, toast } from "./shell/toast.js";
import { Workspace } from "./shell/workspace.js";
import { Stage } from "./stage/stage.js";
import { site } from "./transport/chosen.js";
import { byteSize, count, nameOf } from "./words.js";

const stage = new Stage(/** @type {HTMLCanvasElement} */ (document.querySelector("#stage > canvas")));
const files = new FileList(open, [
  iconButton("plus", "New castle", newCastle),
  iconButton("folder", "Open files", () => pickFiles(openDropped), "Ctrl+O"),
]);
const offers = folderOffers();
/** @type {Workspace | PackPage | undefined} */
let page;
/** @type {Workspace | undefined} The page, if it is that of a file. */
let workspace;

const pathInAddress = () => new URLSearchParams(location.hash.slice(1)).get("file");

/** @param {string} path */
async function open(path) {
  if (path !== pathInAddress())
    history[page ? "pushState" : "replaceState"](null, "", `#${new URLSearchParams({ file: path })}`);
  page?.close();
  files.setCurrent(path);
  workspace = path.endsWith("/") ? undefined : new Workspace(path, { stage, files, reopen });
  page = workspace ?? new PackPage(path, { files, open });
  await page.open();
}

/**
 * What to show first for a file: its pack, unless there is unsaved work to get back to.
 * @param {string | null | undefined} path
 */
function orItsPack(path) {
  const pack = files.hasUnsaved ? undefined : files.listing?.packs.find((folder) => path?.startsWith(folder));
  return pack === undefined ? path : addressOfPack(pack);
}

/** @param {string} path */
async function reopen(path) {
  await files.refresh().catch(complain);
  await open(path);
}

async function newCastle() {
  const text = "It starts with its keep. You can save it for the other edition later.";
  const answer = await ask("New castle", [h("p", {}, text)], ["Classic", "Definitive Edition", "Cancel"]);
  const edition = { Classic: "classic", "Definitive Edition": "definitive" }[answer];
  if (edition) await post("castle/new", { edition }).then(({ path }) => reopen(path), complain);
}

/** @param {import("./types.js").Dropped[]} dropped */
async function openDropped(dropped) {
  if (!dropped.length) return;
  try {
    // On the static site, the first folder takes the place of the samples.
    const whole = site && !(await site.folder())?.isReadable && asFolder(dropped);
    if (whole) return void (await site?.open(whole));
    if (dropped.length > 1) toast("note", `Reading ${count(dropped.length, "file")}…`);
    const listed = files.listing?.files.map((file) => file.path) ?? [];
    const folder = await (site?.drop(dropped, listed) ?? upload(dropped, files.listing?.upload_limit ?? Infinity));
    const path = workspace?.view && workspace.path;
    const { joined } = path ? await post("join", { file: path, folder }) : { joined: 0 };
    if (path && joined)
      return await reopen(path).then(() => toast("good", `Added ${count(joined, "file")} to ${nameOf(path)}`));
    const arrived = (await files.refresh()).files.filter((file) => file.path.startsWith(`${folder}/`));
    const first = orItsPack((arrived.find((file) => file.format !== "worldmap") ?? arrived[0])?.path);
    if (first) await open(first);
    else toast("warning", "None of these is a file that worldkiln opens");
  } catch (error) {
    complain(error);
  }
}

/** @type {Record<string, () => unknown>} */
const SHORTCUTS = {
  "ctrl+k": () => files.focus(),
  "ctrl+o": () => pickFiles(openDropped),
  "?": showHelp,
  x: () => workspace?.setMode(!workspace.showsBytes),
  "/": () => /** @type {HTMLInputElement} */ (document.querySelectorAll(".search input")[1])?.select(),
};

/** @param {KeyboardEvent} event */
function handleKey(event) {
  const keys = chord(event);
  if (event.defaultPrevented) return;
  // The browser would offer to save the page itself.
  if (document.querySelector("dialog")) return void (keys === "ctrl+s" && event.preventDefault());
  if (isTyping(event) && !["ctrl+k", "ctrl+o", "ctrl+s", "ctrl+shift+s"].includes(keys)) return;
  const seesPicture = workspace && !workspace.showsBytes;
  const commands = { ...SHORTCUTS, ...workspace?.view?.commands };
  if (Object.hasOwn(commands, keys)) commands[keys]();
  else if (!(seesPicture && (workspace?.view?.key?.(event) || stage.key(event)))) return;
  event.preventDefault();
}

async function start() {
  showWaiting("Looking for files…");
  const named = pathInAddress();
  try {
    const listing = await files.refresh();
    const known = [...listing.files.map((file) => file.path), ...listing.packs.map(addressOfPack)];
    const path = named && known.includes(named) ? named : orItsPack(listing.first);
    if (page) return;
    if (path) return await open(path);
    const limit = site ? "" : ` (up to ${byteSize(listing.upload_limit)})`;
    const text = `Drop castles, packs, maps, virtual textures, mini-maps or streaming data here${limit}, or start a castle.`;
    showEmpty("This folder holds no file that worldkiln opens", text, [
      button("New castle", newCastle, "primary"),
      button("Open files", () => pickFiles(openDropped)),
    ]);
  } catch (error) {
    showProblem(problemOf(error), [button("Try again", start)]);
  }
}

/** Another folder has been opened, in this tab or in another. */
function startAfresh() {
  if (files.hasUnsaved) toast("note", "Unsaved castles wait with their folder", "open it in the same way to go on");
  page?.close();
  [page, workspace] = [undefined, undefined];
  history.replaceState(null, "", location.pathname + location.search);
  offers.refresh();
  start();
}

/** @param {Event} event A new workbench has the unsaved work, but not the revisions that an editor goes by. */
async function resume(event) {
  const { detail } = /** @type {CustomEvent} */ (event);
  if (workspace?.view?.isLive) await reopen(workspace.path);
  if (detail) complain({ problem: detail });
}

site?.events.addEventListener("change", () => files.refresh().catch(() => undefined));
site?.events.addEventListener("unreadable", (event) =>
  toast(
    "warning",
    `The browser cannot read the folder \`${/** @type {CustomEvent} */ (event).detail || "./"}\``,
    "its files are left out",
  ),
);
site?.events.addEventListener("reopen", startAfresh);
site?.events.addEventListener("restart", resume);
fill(byId("left"), offers.element, files.panel);
fill(
  byId("actions"),
  batchButton(files),
  themeButton(() => stage.restyle()),
  iconButton("help", "Keys", showHelp, "?"),
);
fill(
  byId("zoom"),
  iconButton("plus", "Zoom in", () => stage.zoom(1.5), "+"),
  iconButton("minus", "Zoom out", () => stage.zoom(1 / 1.5), "−"),
  iconButton("fit", "Fit the window", () => stage.fit(), "0"),
);
acceptDrops(openDropped);
addEventListener("keydown", handleKey);
addEventListener("beforeunload", (event) => files.hasUnsaved && event.preventDefault());
addEventListener("popstate", () => {
  const path = pathInAddress();
  if (path && path !== page?.path) open(path);
});
start();
poll(async () => ((await files.refresh()).first && !page ? start() : undefined), 2000);
