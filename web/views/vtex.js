// A virtual texture: deep zoom through its levels. One unit of the scene is a tile of level 0.

import { get, getParts } from "../api.js";
import { fill, h } from "../dom.js";
import { checkbox, empty, iconButton, labelled, panel, searchList, segments } from "../shell/controls.js";
import { download, reportWritten } from "../shell/exports.js";
import { icon } from "../shell/icons.js";
import { showHint } from "../shell/status.js";
import { complain, toast } from "../shell/toast.js";
import { around, contains, overlap, square } from "../stage/boxes.js";
import { markDamaged, markMissing, nameTag, outline } from "../stage/marks.js";
import { TileCache } from "../stage/tiles.js";
import { count, found, grouped } from "../words.js";
import { legendBox, legendKey, missingMark } from "./legend.js";

/** @import { Box, Finding, Host, Point, View } from "../types.js" */

/** @typedef {Box & {number: number, assets: (number | null)[], paths: (string | null)[]}} PlacedImage */
/** @typedef {{side: number, texels: number, levels: boolean[], damaged_levels: number[], level_bytes: number, layers: number, images: PlacedImage[], places_fit: boolean}} Atlas */

/** A level that would take more tiles than this to fill the window waits until the view is closer. */
const MOST_TILES = 700;
const MOST_ROWS = 200;
/** A set of up to this size is verified unasked, which takes about a second. */
const MOST_VERIFIED_BYTES = 32e6;
const AUTOMATIC = -1;

/** @type {(host: Host) => Promise<View>} */
export async function openVtex(host) {
  return new VtexView(host, await get("vtex", { file: host.file.path }));
}

class VtexView {
  #firstPicture = Promise.withResolvers();
  drawn = this.#firstPicture.promise;
  #layer = 0;
  #channels = "rgb";
  #wantedLevel = AUTOMATIC;
  #outlines = true;
  /** @type {PlacedImage | undefined} */
  #selected;
  #legend = legendBox();
  #legendText = "";
  /** @type {Map<string, Finding>} The damaged tiles that have come into view. */
  #damage = new Map();
  #search = searchList("Search by asset id or path", (search) => this.#rows(search));
  #host;
  #atlas;
  #tiles;
  #layers;
  #levels;

  /**
   * @param {Host} host
   * @param {Atlas} atlas
   */
  constructor(host, atlas) {
    const { stage } = host;
    this.#host = host;
    this.#atlas = atlas;
    this.thoroughCheck = atlas.level_bytes > MOST_VERIFIED_BYTES ? "Unpack and verify every tile" : undefined;
    this.#tiles = new TileCache(host.file.path, () => stage.redraw(), host.closed);
    const whole = square(0, 0, Math.max(1, atlas.side));
    /** @type {View["scene"]} */
    this.scene = {
      bounds: atlas.places_fit && atlas.images.length ? around(atlas.images) : whole,
      closest: atlas.texels * 24,

      draw: (pen) => this.#draw(pen),
      describe: (point) => this.#describe(point),
      click: (point) => this.#select(this.#imageAt(point)),
    };
    /** @type {<Value>(set: (value: Value) => void) => (value: Value) => void} */
    const redrawing = (set) => (value) => (set(value), stage.redraw(), stage.describe());
    const layers = Array.from(
      { length: atlas.layers },
      (_, layer) => /** @type {[number, string]} */ ([layer, `${layer}`]),
    );
    const channels = ["RGB", "RGBA", "R", "G", "B", "A"].map(
      (name) => /** @type {[string, string]} */ ([name.toLowerCase(), name]),
    );
    this.#layers = segments(
      "Layer",
      layers,
      0,
      redrawing((layer) => ((this.#layer = layer), this.#select(this.#selected))),
    );
    this.#levels = h(
      "select",
      { onchange: () => this.#chooseLevel(Number(this.#levels.value)) },
      h("option", { value: AUTOMATIC }, "Automatic"),
      ...atlas.levels.map((atHand, level) =>
        h(
          "option",
          { value: level },
          atHand ? `${level}` : `${level} (${atlas.damaged_levels.includes(level) ? "damaged" : "missing"})`,
        ),
      ),
    );
    this.options = [
      labelled("Layer", this.#layers),
      labelled(
        "Channels",
        segments(
          "Channels",
          channels,
          "rgb",
          redrawing((value) => (this.#channels = value)),
        ),
      ),
      labelled("Level", this.#levels),
      checkbox(
        "Outlines",
        true,
        redrawing((on) => (this.#outlines = on)),
      ),
    ];
    this.overlay = [this.#legend];
    this.right = [
      panel(
        "Assets",
        { kind: "fills", extras: [h("span", { class: "chip" }, count(atlas.images.length, "image"))] },
        ...this.#search.parts,
      ),
    ];
    this.#search.refresh();
  }

  /** @param {Finding} finding */
  locate({ level, x, y, assets, image }) {
    if (typeof level === "number" && typeof x === "number" && typeof y === "number") {
      return () => {
        this.#host.stage.reveal(square(x << level, y << level, 1 << level), 4 << level);
        this.#chooseLevel(level);
      };
    }
    const found = this.#atlas.images.find((each) => each.number === image || each.assets.includes(assets?.[0]));
    return found && (() => this.#goTo(found, this.#layer));
  }

  pictureQuery() {
    const level = this.#wantedLevel === AUTOMATIC ? undefined : this.#wantedLevel;
    return { layer: this.#layer, level, channels: this.#channels, hide_outlines: !this.#outlines };
  }

  /** @param {number} level */
  #chooseLevel(level) {
    const { stage } = this.#host;
    [this.#wantedLevel, this.#levels.value] = [level, `${level}`];
    for (let tries = 0; level !== AUTOMATIC && this.#isTooFar(level) && tries < 20; tries++) stage.zoom(1.5);
    stage.redraw();
    stage.describe();
  }

  /** @param {number} level */
  #span(level) {
    const { x, y, width, height } = this.#host.stage.visible();
    const { bounds } = this.scene;
    /** @type {(from: number, to: number) => number[]} */
    const tiles = (from, to) => [
      Math.max(0, Math.floor(from / 2 ** level)),
      Math.min(this.#atlas.side >> level, Math.ceil(to / 2 ** level)),
    ];
    return [
      ...tiles(Math.max(x, bounds.x), Math.min(x + width, bounds.x + bounds.width)),
      ...tiles(Math.max(y, bounds.y), Math.min(y + height, bounds.y + bounds.height)),
    ];
  }

  /** @param {number} level */
  #isTooFar(level) {
    const [left, right, top, bottom] = this.#span(level);
    return Math.max(0, right - left) * (bottom - top) > MOST_TILES;
  }

  /** The level that was asked for, or else the one at hand whose texels are nearest to pixels. */
  get #level() {
    if (this.#wantedLevel !== AUTOMATIC && !this.#isTooFar(this.#wantedLevel)) return this.#wantedLevel;
    const { levels, texels } = this.#atlas;
    const ideal = Math.log2(texels / (this.#host.stage.scale * this.#host.stage.density)) - 0.2;
    const candidates = [...levels.keys()].filter(
      (level) => (levels[level] || !levels.includes(true)) && !this.#isTooFar(level),
    );
    return candidates.sort((a, b) => Math.abs(a - ideal) - Math.abs(b - ideal)).at(0);
  }

  /** @type {(level: number, x: number, y: number) => import("../stage/tiles.js").TileAt} */
  #tileAt(level, x, y) {
    return { level, x, y, layer: this.#layer, channels: this.#channels };
  }

  /** @param {CanvasRenderingContext2D} pen */
  #draw(pen) {
    const { stage } = this.#host;
    const level = this.#level;

    pen.fillStyle = stage.theme.field;
    pen.fillRect(...stage.toScreen(this.scene.bounds));
    pen.save();
    // A coarse tile reaches past the images, with texels that mean nothing.
    pen.beginPath();
    pen.rect(...stage.toScreen(this.scene.bounds));
    pen.clip();
    const known = this.#damage.size;
    const problems = level === undefined ? new Set() : this.#drawLevel(pen, level);
    pen.restore();
    if (this.#damage.size > known) this.#host.showNotes([...this.#damage.values()]);
    const view = stage.visible();
    for (const image of this.#outlines ? this.#atlas.images : []) {
      if (!overlap(image, view) || image.width * stage.scale < 12) continue;
      outline(pen, stage.toScreen(image));
      nameTag(pen, stage, stage.toScreen(image), String(image.assets[this.#layer] ?? `image ${image.number}`));
    }
    if (this.#selected) outline(pen, stage.toScreen(this.#selected), true);
    this.#showLegend(level, problems);
    if (!this.#tiles.isBusy) this.#firstPicture.resolve(undefined);
    showHint(this.#tiles.isBusy ? "Decoding tiles…" : "Drag to pan, scroll to zoom, click an image to find its assets");
  }

  /**
   * Gives the states of the tiles that it marked.
   * @type {(pen: CanvasRenderingContext2D, level: number) => Set<string>}
   */
  #drawLevel(pen, level) {
    const { stage } = this.#host;
    const [left, right, top, bottom] = this.#span(level);
    const inView = [];
    const problems = new Set();
    pen.imageSmoothingEnabled = stage.scale * 2 ** level < this.#atlas.texels * 3;
    for (let y = top; y < bottom; y++) {
      for (let x = left; x < right; x++) {
        const place = stage.toScreen(square(x << level, y << level, 1 << level));
        const { image, state, reason } = this.#tiles.get(this.#tileAt(level, x, y)) ?? {};
        inView.push(this.#tileAt(level, x, y));
        if (image) pen.drawImage(image, ...place);
        if (image || state === "empty") continue;
        this.#drawStandIn(pen, level, x, y, place);
        if (!state) continue;
        problems.add(state);
        if (state === "damaged" && this.#damage.size < MOST_ROWS && !this.#atlas.damaged_levels.includes(level)) {
          const message = `the tile at ${x}, ${y} of level ${level} cannot be shown: ${reason}`;
          this.#damage.set(message, { code: "damaged-tile", severity: "error", message, level, x, y });
        }
        (state === "missing" ? markMissing : markDamaged)(pen, stage, place);
      }
    }
    /** @param {Point} tile */
    const fromMiddle = ({ x, y }) => Math.hypot(2 * x + 1 - left - right, 2 * y + 1 - top - bottom);
    this.#tiles.want(inView.sort((a, b) => fromMiddle(a) - fromMiddle(b)));
    return problems;
  }

  /**
   * The part of a coarser tile that is already here.
   * @type {(pen: CanvasRenderingContext2D, level: number, x: number, y: number, place: import("../stage/marks.js").Place) => void}
   */
  #drawStandIn(pen, level, x, y, place) {
    for (let up = 1; level + up < this.#atlas.levels.length; up++) {
      const image = this.#tiles.get(this.#tileAt(level + up, x >> up, y >> up))?.image;
      if (!image) continue;
      const part = image.width / 2 ** up;
      return pen.drawImage(image, (x % 2 ** up) * part, (y % 2 ** up) * part, part, part, ...place);
    }
  }

  /** @type {(level: number | undefined, problems: Set<string>) => void} */
  #showLegend(level, problems) {
    const title = level === undefined ? "Zoom in: no coarser level can be read" : `Showing level ${level}`;
    const text = [title, ...problems].join();
    if (text === this.#legendText) return;
    this.#legendText = text;
    fill(
      this.#legend,
      h("b", {}, title),
      problems.has("missing") && legendKey(missingMark(), "Missing tile"),
      problems.has("damaged") && legendKey(icon("error", "error"), "Damaged tile"),
    );
  }

  /** @param {Point} point */
  #imageAt(point) {
    return this.#atlas.images.find((image) => contains(image, point));
  }

  /** @type {(point: Point) => [string, string]} */
  #describe(point) {
    const level = this.#level;
    if (level === undefined || !contains(square(0, 0, this.#atlas.side), point)) return ["", ""];
    const [x, y] = [point.x, point.y].map((at) => Math.floor(at / 2 ** level));
    const texel = [point.x, point.y].map((at) => Math.floor((at * this.#atlas.texels) / 2 ** level));
    const image = this.#imageAt(point);
    const parts = [
      `level ${level}, tile ${x}, ${y}`,
      image && `image ${image.number}, asset ${image.assets[this.#layer] ?? "none"}`,
      this.#tiles.get(this.#tileAt(level, x, y))?.reason,
    ];
    return [`x ${texel[0]}  y ${texel[1]}`, parts.filter(Boolean).join(" · ")];
  }

  /** @param {PlacedImage | undefined} image */
  #select(image) {
    this.#selected = image;
    this.#search.refresh();
    this.#search.list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    this.#host.stage.redraw();
  }

  /** @type {(image: PlacedImage, layer: number) => void} */
  #goTo(image, layer) {
    this.#layer = layer;
    this.#layers.show(layer);
    this.#host.stage.reveal(image, 1);
    this.#select(image);
  }

  /** @param {string} search */
  #rows(search) {
    const { images, levels, texels } = this.#atlas;
    const all = images.flatMap((image) =>
      image.assets.flatMap((asset, layer) =>
        asset !== null && (search || layer === this.#layer) ? [{ image, asset, layer }] : [],
      ),
    );
    // An id can be typed with its zeros, and a path with what stands before and after it in the game's folder.
    const wanted = /(\d{8}[\\/]\d{8})(\.\w+)?$/.exec(search)?.[1] ?? search.replace(/^0+(?=\d+$)/, "");
    const matching = found(all, wanted, ({ image, asset, layer }) => [
      `${asset}`,
      /[\\/]/.test(wanted) ? `${image.paths[layer]}` : "",
    ]);
    const shown = matching.filter(({ image }, at) => at < MOST_ROWS || image === this.#selected);
    const sharpest = Math.max(0, levels.indexOf(true));
    const rows = shown.map(({ image, asset, layer }) => {
      const isCurrent = image === this.#selected && layer === this.#layer;
      /** @type {(start: number, tiles: number) => number} */
      const pixels = (start, tiles) =>
        Math.ceil(((start + tiles) * texels) / 2 ** sharpest) - ((start * texels) >> sharpest);
      const size = `${pixels(image.x, image.width)} × ${pixels(image.y, image.height)}${sharpest ? ` at level ${sharpest}` : ""}`;
      const row = h(
        "button",
        { class: "row", title: image.paths[layer], "aria-current": isCurrent, onclick: () => this.#goTo(image, layer) },
        h("span", { class: "grow" }, `${asset}`),
        h("span", { class: "aside" }, `layer ${layer} · ${size}`),
      );
      return isCurrent
        ? h(
            "div",
            { class: "actions" },
            row,
            iconButton("download", `Export ${asset}.png`, () => this.#export(asset, image.number, layer)),
          )
        : row;
    });
    return [
      ...rows,
      matching.length > shown.length && empty(`${grouped(matching.length - shown.length)} more: type part of an id.`),
    ];
  }

  /** @type {(asset: number, image: number, layer: number) => void} */
  #export(asset, image, layer) {
    toast("note", "Exporting…");
    getParts("vtex/export", { file: this.#host.file.path, asset, image, layer }).then(([{ name, findings }, [png]]) => {
      download(name, new Blob([png]));
      reportWritten(`Exported ${name}`, findings);
    }, complain);
  }
}
