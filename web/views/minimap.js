// A mini-map, or one of its tiles. One unit of the scene is a pixel of the stitched picture.

import { getIllustrated, newestOnly } from "../api.js";
import { fill, h } from "../dom.js";
import { checkbox, empty, labelled, panel, searchList, segments } from "../shell/controls.js";
import { icon } from "../shell/icons.js";
import { showHint } from "../shell/status.js";
import { complain } from "../shell/toast.js";
import { contains } from "../stage/boxes.js";
import { markDamaged, markMissing, nameTag, outline } from "../stage/marks.js";
import { found, grouped, withoutExtension } from "../words.js";
import { legendBox, legendKey, missingMark } from "./legend.js";

/** @import { Box, Finding, Host, Point, View } from "../types.js" */

/** @typedef {{name: string, zoom: number | null, position: number[] | null, present: boolean}} MapTile */
/** @typedef {Box & {tile: number, readable: boolean, lacks_layer: boolean}} Placement */
/** @typedef {Box & {corner: number[], step: number[]}} GameArea */
/** @typedef {{width: number, height: number, zooms: number[], tiles: MapTile[], placements: Placement[], roads: number[][][], game_areas: GameArea[], notes: Finding[]}} Mosaic */
/** @typedef {{zoom?: number, layer: string, y_down: boolean}} Choice */

const MOST_ROWS = 600;
const HINT = "Drag to pan, scroll to zoom, click a tile to find it in the list";

/** @type {(host: Host) => Promise<View>} */
export async function openMinimap(host) {
  const choice = { layer: "diffuse", y_down: false };
  return new MinimapView(host, choice, await getIllustrated("minimap", { file: host.file.path, ...choice }));
}

class MinimapView {
  #outlines = true;
  #names = true;
  #roads = true;
  /** @type {number | undefined} */
  #selected;
  /** @type {Mosaic} */
  #mosaic;
  #image;
  #choice;
  #host;
  #zooms;
  #legend = legendBox();
  #search = searchList("Search tiles", (search) => this.#rows(search));

  /**
   * @param {Host} host
   * @param {Choice} choice
   * @param {{description: Mosaic, image?: ImageBitmap}} first
   */
  constructor(host, choice, { description, image }) {
    this.#host = host;
    this.#choice = choice;
    this.#mosaic = description;
    this.#image = image;
    const { zooms, tiles, width, height } = description;
    /** @type {View["scene"]} */
    this.scene = {
      bounds: { x: 0, y: 0, width, height },
      closest: 32,
      draw: (pen) => this.#draw(pen),
      describe: (point) => this.#describe(point),
      click: (point) => this.#select(this.#placementAt(point)?.tile),
    };
    const choices = zooms.map((zoom) => /** @type {[number, string]} */ ([zoom, `${zoom}`]));
    this.#zooms = segments("Zoom level", choices, zooms[zooms.length - 1], (zoom) => this.#choose({ zoom }));
    const layers = segments(
      "Layer",
      [
        ["diffuse", "Diffuse"],
        ["normal", "Normal"],
      ],
      choice.layer,
      (layer) => this.#choose({ layer }),
    );
    const isZone = zooms.length > 0;
    this.options = [
      ...(isZone ? [labelled("Zoom level", this.#zooms)] : []),
      labelled("Layer", layers),
      checkbox("Outlines", true, (on) => ((this.#outlines = on), host.stage.redraw())),
      checkbox("Names", true, (on) => ((this.#names = on), host.stage.redraw())),
      checkbox("Roads", true, (on) => ((this.#roads = on), host.stage.redraw())),
      ...(isZone ? [checkbox("Y down", false, (y_down) => this.#choose({ y_down }))] : []),
    ];
    this.overlay = [this.#legend];
    const total = h("span", { class: "chip" }, grouped(tiles.length));
    this.right = isZone ? [panel("Tiles", { kind: "fills", extras: [total] }, ...this.#search.parts)] : [];
    host.closed.addEventListener("abort", () => this.#image?.close());
  }

  start() {
    const gaps = this.#outlined.map((placement) => this.#gapAt(placement));
    fill(
      this.#legend,
      gaps.includes("missing") && legendKey(missingMark(), "Missing tile"),
      gaps.includes("unreadable") && legendKey(icon("error", "error"), "Its texture cannot be read"),
      gaps.includes(this.#noLayer) && legendKey(icon("note", "note"), `Blank tiles have ${this.#noLayer}`),
    );
    this.#host.showNotes(this.#mosaic.notes);
    this.#search.refresh();
    this.#host.stage.describe();
    showHint(HINT);
  }

  /** @param {Finding} finding */
  locate({ tile, entry }) {
    const index = this.#mosaic.tiles.findIndex(({ name }, at) => (entry === undefined ? name === tile : at === entry));
    return index < 0 ? undefined : () => void this.#goTo(index);
  }

  pictureQuery() {
    return {
      ...this.#choice,
      roads: this.#roads && undefined,
      hide_outlines: !this.#outlines,
      hide_names: !this.#names,
    };
  }

  /** @param {Partial<Choice>} change */
  #choose(change) {
    this.#choice = { ...this.#choice, ...change };
    showHint("Stitching…");
    return this.#load(this.#choice).catch(complain);
  }

  #load = newestOnly(async (/** @type {Choice} */ choice) => {
    const { stage, file, closed } = this.#host;
    const { description, image } = await getIllustrated("minimap", { file: file.path, ...choice });
    if (closed.aborted) return;
    const keepsPlace = description.width === this.#mosaic.width && description.height === this.#mosaic.height;
    this.#image?.close();
    [this.#mosaic, this.#image] = [description, image];
    this.scene.bounds = { x: 0, y: 0, width: description.width, height: description.height };
    if (keepsPlace) stage.redraw();
    else stage.fit();
    this.start();
  });

  /** The finest tiles, or all of them where there is no picture to hide. */
  get #outlined() {
    const { placements, tiles } = this.#mosaic;
    const finest = placements.reduce((most, { tile }) => Math.max(most, tiles[tile].zoom ?? 0), 0);
    return placements.filter(({ tile }) => !this.#image || (tiles[tile].zoom ?? 0) === finest);
  }

  get #noLayer() {
    return `no ${this.#choice.layer} layer`;
  }

  /**
   * Why a tile shows nothing, if so.
   * @param {Placement} placement
   */
  #gapAt({ tile, readable, lacks_layer }) {
    if (readable) return undefined;
    return !this.#mosaic.tiles[tile].present ? "missing" : lacks_layer ? this.#noLayer : "unreadable";
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawRoads(pen) {
    const { stage } = this.#host;
    pen.beginPath();
    for (const polygon of this.#mosaic.roads)
      polygon.forEach(([x, y], at) => pen[at ? "lineTo" : "moveTo"](stage.screenX(x), stage.screenY(y)));
    pen.fillStyle = "#ffffff";
    pen.fill();
  }

  /** @param {CanvasRenderingContext2D} pen */
  #draw(pen) {
    const { stage } = this.#host;
    const { tiles, placements } = this.#mosaic;
    pen.fillStyle = stage.theme.field;
    pen.fillRect(...stage.toScreen(this.scene.bounds));
    Object.assign(pen, { imageSmoothingEnabled: stage.scale < 4, imageSmoothingQuality: "medium" });
    if (this.#image) pen.drawImage(this.#image, ...stage.toScreen(this.scene.bounds));
    if (this.#roads && this.#choice.layer === "diffuse") this.#drawRoads(pen);
    for (const placement of this.#outlined) {
      const [place, gap] = [stage.toScreen(placement), this.#gapAt(placement)];
      if (gap === "missing") markMissing(pen, stage, place);
      if (gap === "unreadable") markDamaged(pen, stage, place);
      if (this.#outlines) outline(pen, place);
    }
    for (const placement of this.#names ? this.#outlined : []) {
      nameTag(pen, stage, stage.toScreen(placement), tiles[placement.tile].name.replace(/(_opt)?\.worldMap$/i, ""));
    }
    const selected = placements.find(({ tile }) => tile === this.#selected);
    if (selected) outline(pen, stage.toScreen(selected), true);
  }

  /** @param {Point} point */
  #placementAt(point) {
    return this.#mosaic.placements.findLast((placement) => contains(placement, point));
  }

  /** @type {(point: Point) => [string, string]} */
  #describe(point) {
    const placement = this.#placementAt(point);
    if (!placement) return ["", ""];
    const { name, zoom, position } = this.#mosaic.tiles[placement.tile];
    const parts = [name, position && `zoom ${zoom}, tile ${position.join(", ")}`, this.#gapAt(placement)];
    return [this.#placeOf(point), parts.filter(Boolean).join(" · ")];
  }

  /** @param {Point} point */
  #placeOf(point) {
    const area = this.#mosaic.game_areas.find((each) => contains(each, point));
    if (!area) return `pixel ${Math.floor(point.x)}, ${Math.floor(point.y)}`;
    const [x, y] = [point.x - area.x, point.y - area.y].map(
      (pixels, axis) => area.corner[axis] + pixels * area.step[axis],
    );
    return `game x ${Math.round(x)}  y ${Math.round(y)}`;
  }

  /** @param {number | undefined} tile */
  #select(tile) {
    this.#selected = tile;
    this.#search.refresh();
    this.#search.list.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest" });
    this.#host.stage.redraw();
  }

  /** @param {number} index */
  async #goTo(index) {
    const { zoom } = this.#mosaic.tiles[index];
    if (zoom !== null && !this.#outlined.some(({ tile }) => tile === index)) {
      this.#zooms.show(zoom);
      await this.#choose({ zoom });
    }
    const placement = this.#mosaic.placements.find(({ tile }) => tile === index);
    if (this.#host.closed.aborted) return;
    if (placement) this.#host.stage.reveal(placement, placement.width * 1.6);
    this.#select(index);
  }

  /** @param {string} search */
  #rows(search) {
    const matching = found([...this.#mosaic.tiles.entries()], search, ([, { name }]) => [name, withoutExtension(name)]);
    const rows = matching
      .slice(0, MOST_ROWS)
      .map(([index, { name, present, position }]) =>
        h(
          "button",
          { class: "row", title: name, "aria-current": index === this.#selected, onclick: () => this.#goTo(index) },
          h("span", { class: `clipped grow ${present ? "" : "faint"}` }, name.replace(/\.worldMap$/i, "")),
          h("span", { class: "aside" }, present ? position?.join(", ") : "missing"),
        ),
      );
    return [
      ...rows,
      matching.length > MOST_ROWS && empty(`${grouped(matching.length - MOST_ROWS)} more: type part of a name.`),
    ];
  }
}
