// The open file: its view, its bytes, and the panels around them.

import { get, newestOnly, problemOf } from "../api.js";
import { openBytes } from "../bytes/bytes.js";
import { openCastle } from "../castle/editor.js";
import { byId, fill, h } from "../dom.js";
import { repairFile } from "../castle/repair.js";
import { openMinimap } from "../views/minimap.js";
import { openPicture } from "../views/picture.js";
import { openStbsp } from "../views/stbsp.js";
import { openVtex } from "../views/vtex.js";
import { nameOf } from "../words.js";
import { aboutPanel } from "./about.js";
import { button, segments } from "./controls.js";
import { exportMenu, FORMAT_NAMES } from "./exports.js";
import { findingsPanel, isRepairable } from "./findings.js";
import { hideNotice, showProblem, showWaiting } from "./notice.js";
import { showHint, showStatus } from "./status.js";
import { complain } from "./toast.js";

/** @import { Host, Opened, Problem, View } from "../types.js" */
/** @import { Stage } from "../stage/stage.js" */
/** @import { FileList } from "./files.js" */

/** @type {Record<string, (host: Host) => Promise<View>>} */
const VIEWS = {
  aiv: openCastle,
  aivjson: openCastle,
  "vtex-index": openVtex,
  worlddir: openMinimap,
  worldmap: openMinimap,
  stbsp: openStbsp,
};

export class Workspace {
  /** @type {View | undefined} */
  view;
  showsBytes = false;
  /** @type {Problem | undefined} Why there is no view. */
  #problem;
  /** @type {Awaited<ReturnType<typeof openBytes>> | undefined} */
  #bytes;
  #closer = new AbortController();
  #modes = segments(
    "View",
    [
      [false, "Picture"],
      [true, "Bytes"],
    ],
    false,
    (bytes) => this.setMode(bytes),
  );
  #stage;
  #files;
  #reopen;

  /**
   * @param {string} path
   * @param {{stage: Stage, files: FileList, reopen: Host["reopen"]}} window
   */
  constructor(path, { stage, files, reopen }) {
    this.path = path;
    this.#stage = stage;
    this.#files = files;
    this.#reopen = reopen;
  }

  async open() {
    const { path } = this;
    document.title = `${nameOf(path)} – worldkiln`;
    fill(byId("title"), h("span", { class: "clipped", title: path }, nameOf(path)));
    fill(byId("modes"), this.#modes);
    showWaiting(`Opening ${nameOf(path)}…`);
    try {
      await this.#openView(await get("open", { file: path }));
    } catch (error) {
      this.#problem = problemOf(error);
    }
    if (!this.#closer.signal.aborted) await this.setMode(this.showsBytes);
  }

  close() {
    this.#closer.abort();
    this.#stage.show(undefined);
    for (const id of ["title", "modes", "view-actions", "options", "overlay", "below", "right", "bytes"])
      fill(byId(id));
    this.view?.left?.forEach((panel) => panel.remove());
    this.#layOut(false);
    showHint("");
  }

  /**
   * @param {boolean} bytes
   * @param {number} [offset] A byte to go to.
   */
  async setMode(bytes, offset) {
    this.#layOut(bytes);
    if (!bytes) return this.#showPicture();
    showWaiting("Reading the fields…");
    await this.#loadBytes(offset);
  }

  #loadBytes = newestOnly(async (/** @type {number | undefined} */ offset) => {
    const isWanted = () => this.showsBytes && !this.#closer.signal.aborted;
    try {
      this.#bytes = await openBytes(this.path);
      if (!isWanted()) return;
      hideNotice();
      this.#bytes.mount(byId("bytes"), offset);
    } catch (error) {
      if (isWanted()) showProblem(problemOf(error), []);
    }
  });

  /** @param {boolean} bytes */
  #layOut(bytes) {
    this.showsBytes = bytes;
    this.#modes.show(bytes);
    document.body.classList.toggle("bytes", bytes);
    [byId("picture").hidden, byId("bytes").hidden] = [bytes, !bytes];
    showStatus();
  }

  #showPicture() {
    const problem = this.#problem;
    if (!problem) return hideNotice();
    const hasBytes = ["truncated", "malformed", "unsupported"].includes(problem.code);
    const again = button("Try again", () => this.#reopen(this.path));
    const readable = button("Show what is readable", () => this.setMode(true, problem.offset), "primary");
    const repair = button("Repair", () =>
      repairFile({ file: this.path }).then(() => this.#reopen(this.path), complain),
    );
    showProblem(problem, [...(hasBytes ? [readable] : []), ...(isRepairable(problem) ? [repair] : []), again]);
  }

  /** @param {Opened} file */
  async #openView(file) {
    const closed = this.#closer.signal;
    const unsaved = h("span", { class: "chip unsaved" });
    const findings = findingsPanel(
      (finding) => {
        const inPicture = this.view?.locate(finding);
        return inPicture ?? ("offset" in finding ? () => void this.setMode(true, finding.offset) : undefined);
      },
      () => this.view?.repair?.(),
    );
    const view = await (VIEWS[file.format] ?? openPicture)({
      file,
      closed,
      stage: this.#stage,
      reopen: this.#reopen,
      showFindings: (list) => {
        findings.show(list);
        about.refresh();
      },
      showNotes: findings.showNotes,
      onFiles: (listener) => this.#files.addEventListener("change", listener, { signal: closed }),
      filesOf: (format) =>
        this.#files.listing?.files.flatMap((each) => (each.format === format ? [each.path] : [])) ?? [],
      changed: (isUnsaved) => {
        if (this.showsBytes && this.#bytes) this.#loadBytes(this.#bytes.caret());
        unsaved.textContent = isUnsaved ? "Unsaved" : "";
        this.#files.setUnsaved(file.path, isUnsaved);
      },
    });
    if (closed.aborted) return;
    const about = aboutPanel(file.path, Boolean(view.foldsAbout));
    this.view = view;
    byId("title").append(h("span", { class: "chip" }, FORMAT_NAMES[file.format]), unsaved);
    fill(byId("view-actions"), ...(view.actions ?? []), ...exportMenu(file, view));
    fill(byId("options"), ...(view.options ?? []));
    fill(byId("overlay"), ...(view.overlay ?? []));
    fill(byId("below"), ...(view.below ?? []));
    fill(byId("right"), ...(view.right ?? []), findings.element, about.element);
    byId("left").append(...(view.left ?? []));
    this.#files.setCurrent(file.path);
    this.#stage.show(view.scene);
    view.start?.();
    if (view.isLive) return;
    findings.show();

    let checking = new AbortController();
    closed.addEventListener("abort", () => checking.abort());
    /** @param {boolean} thorough */
    const check = (thorough) => {
      findings.show();
      const ifNone =
        view.thoroughCheck && !thorough ? "The index is sound. The tiles are not verified yet." : undefined;
      checking.abort();
      const { signal } = (checking = new AbortController());
      get("check", { file: file.path, thorough }, signal).then(
        (list) => findings.show(list, ifNone),
        (error) => signal.aborted || findings.show([{ ...problemOf(error), severity: "error" }]),
      );
    };
    let isVerified = false;
    Promise.resolve(view.drawn).then(
      () => closed.aborted || (about.refresh(), isVerified || check(!view.thoroughCheck)),
    );
    if (!view.thoroughCheck) return;
    /** @type {HTMLElement} */
    const offer = h(
      "div",
      { class: "offer" },
      button(view.thoroughCheck, () => (offer.remove(), check((isVerified = true)))),
    );
    findings.element.append(offer);
  }
}
