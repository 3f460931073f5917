// A pack of lords: each with small pictures of its castles, and its findings.

import { get, getBlob, problemOf } from "../api.js";
import { byId, fill, h } from "../dom.js";
import { count, nameOf } from "../words.js";
import { button, empty, facts, labelled, panel } from "./controls.js";
import { findingRow, tallies } from "./findings.js";
import { portButton } from "./jobs.js";
import { hideNotice, showProblem, showWaiting } from "./notice.js";
import { showHint } from "./status.js";

/** @import { Finding } from "../types.js" */
/** @import { FileList } from "./files.js" */

/** @typedef {{name: string, layout: string, castles: {path: string}[], findings: Finding[] | null}} Lord */
/** @typedef {{part: string, names: string[]}} Alternatives */
/** @typedef {{lords: Lord[], alternatives: Alternatives[], findings: Finding[]}} Pack */

/** @type {Record<string, string>} */
const WORDS = {
  aic: "Personalities",
  aiv: "Castles",
  troops: "Troops",
  ucp2: "UCP2",
  ucp3: "UCP3",
  definitive: "Definitive Edition",
};

/**
 * A pack has an address as a file has, which ends in a slash.
 * @param {string} folder
 */
export const addressOfPack = (folder) => folder || "/";

export class PackPage {
  #closer = new AbortController();
  /** @type {Alternatives[]} */
  #offered = [];
  /** @type {Record<string, string>} */
  #choice = {};
  #loads = 0;
  #inSight = new IntersectionObserver((entries) => {
    for (const { target } of entries.filter((entry) => entry.isIntersecting))
      this.#paint(/** @type {HTMLCanvasElement} */ (target));
  });
  #folder;
  #files;
  #openFile;

  /**
   * @param {string} path
   * @param {{files: FileList, open: (path: string) => unknown}} window
   */
  constructor(path, { files, open }) {
    this.path = path;
    this.#folder = path === "/" ? "" : path;
    this.#files = files;
    this.#openFile = open;
  }

  get #name() {
    return nameOf(this.#folder.slice(0, -1)) || "Lords";
  }

  async open() {
    const name = this.#name;
    document.title = `${name} – worldkiln`;
    fill(byId("title"), h("span", { class: "clipped" }, name), h("span", { class: "chip" }, "Pack of lords"));
    [byId("picture").hidden, byId("pack").hidden] = [true, false];
    await this.#load();
  }

  close() {
    this.#closer.abort();
    this.#inSight.disconnect();
    for (const id of ["title", "view-actions", "right", "pack"]) fill(byId(id));
    [byId("picture").hidden, byId("pack").hidden] = [false, true];
    showHint("");
  }

  /** @returns {Promise<void>} */
  async #load() {
    const [{ signal }, load] = [this.#closer, ++this.#loads];
    const isWanted = () => !signal.aborted && load === this.#loads;
    showWaiting("Checking the lords…");
    try {
      /** @type {Pack} */
      const pack = await get("lords", { folder: this.#folder, ...this.#choice }, signal);
      if (!isWanted()) return;
      const open = pack.alternatives.filter(({ part }) => !(part in this.#choice));
      if (!open.length) return this.#show(pack);
      this.#offered.push(...open);
      for (const { part, names } of open) this.#choice[part] = names[0];
      await this.#load();
    } catch (error) {
      if (isWanted()) showProblem(problemOf(error), [button("Try again", () => this.#load())]);
    }
  }

  /** @param {Pack} pack */
  #show({ lords, findings }) {
    hideNotice();
    const port = portButton(this.#name, () => ({ folder: this.#folder, ...this.#choice }), this.#files);
    fill(byId("view-actions"), lords.some(({ layout }) => layout !== "definitive") && port);
    const choices = this.#offered.map((offer) => this.#chooser(offer));
    fill(
      byId("pack"),
      choices.length > 0 && h("div", { class: "actions" }, ...choices),
      ...lords.map((lord) => this.#card(lord)),
      !lords.length && empty("No lord was found."),
    );
    const all = [...findings, ...lords.flatMap((lord) => lord.findings ?? [])];
    const castles = lords.reduce((sum, lord) => sum + lord.castles.length, 0);
    const figures = facts([
      ["Lords", `${lords.length}`],
      ["Castles", `${castles}`],
    ]);
    const body = h("div", { class: "scrolls" }, figures, ...findings.map((finding) => this.#row(finding)));
    fill(byId("right"), panel("Pack", { extras: [h("span", {}, ...tallies(all))] }, body));
    showHint("Click a castle to edit it. Pictures and findings are those of the saved files");
  }

  /** @param {Alternatives} offer */
  #chooser({ part, names }) {
    const options = names.map((name) => h("option", { value: name, selected: name === this.#choice[part] }, name));
    /** @type {HTMLSelectElement} */
    const select = h("select", { onchange: () => ((this.#choice[part] = select.value), this.#load()) }, ...options);
    return labelled(WORDS[part], select);
  }

  /** @param {Lord} lord */
  #card(lord) {
    const findings = lord.findings ?? [];
    const isOpen = findings.some(({ severity }) => severity === "error");
    return h(
      "section",
      { class: "lord", "aria-label": lord.name },
      h("h2", {}, lord.name, h("span", { class: "chip" }, WORDS[lord.layout]), h("span", {}, ...tallies(findings))),
      h("div", { class: "thumbnails" }, ...lord.castles.map(({ path }) => this.#thumbnail(path, findings))),
      findings.length > 0 &&
        h(
          "details",
          { open: isOpen },
          h("summary", {}, count(findings.length, "finding")),
          ...findings.map((finding) => this.#row(finding)),
        ),
    );
  }

  /** @param {string} path */
  #listed(path) {
    return this.#files.listing?.files.find((file) => file.path === this.#folder + path);
  }

  /** @param {Finding} finding */
  #row(finding) {
    const file = this.#listed(finding.file);
    const message = finding.file ? `\`${nameOf(finding.file)}\`: ${finding.message}` : finding.message;
    return findingRow({ ...finding, message }, file && (() => this.#openFile(file.path)));
  }

  /** @type {(path: string, findings: Finding[]) => HTMLElement} */
  #thumbnail(path, findings) {
    const canvas = h("canvas", { "data-file": this.#folder + path });
    this.#inSight.observe(canvas);
    const caption = [
      h("span", { class: "clipped grow" }, nameOf(path)),
      this.#listed(path)?.unsaved && h("span", { class: "chip unsaved" }, "Unsaved"),
      ...tallies(findings.filter(({ file }) => file === path)),
    ];
    const onclick = () => this.#openFile(this.#folder + path);
    return h(
      "button",
      { class: "thumbnail", title: path, onclick },
      canvas,
      h("span", { class: "actions" }, ...caption),
    );
  }

  /** @param {HTMLCanvasElement} canvas */
  async #paint(canvas) {
    this.#inSight.unobserve(canvas);
    // A castle that cannot be read stays blank, and is among the findings.
    const png = await getBlob("castle/thumbnail", { file: canvas.dataset.file }).catch(() => undefined);
    if (!png) return;
    const image = await createImageBitmap(png);
    Object.assign(canvas, { width: image.width, height: image.height });
    canvas.getContext("bitmaprenderer")?.transferFromImageBitmap(image);
  }
}
