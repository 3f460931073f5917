// Streaming data as heat maps. The scene is in world units, with y turned over so that north is up.

import { get, getIllustrated, newestOnly, problemOf } from "../api.js";
import { fill, h } from "../dom.js";
import { checkbox, empty, panel, searchList, segments } from "../shell/controls.js";
import { icon } from "../shell/icons.js";
import { showHint } from "../shell/status.js";
import { complain, toast } from "../shell/toast.js";
import { contains } from "../stage/boxes.js";
import { markDamaged, outline } from "../stage/marks.js";
import { count, figure, found, grouped, nameOf } from "../words.js";
import { AXES_MARGIN, drawAxes } from "./axes.js";
import { histogramChart } from "./histogram.js";
import { foldingLegend, heatRows, legendKey } from "./legend.js";

/** @import { Box, Finding, Host, Point, View } from "../types.js" */

/** @typedef {{material: string, index: number, cells: number}} Material */
/** @typedef {{cell_size: number[], bins: number, materials: Material[], damaged: number[][][]}} Level */
/** @typedef {{heat: string, material?: string}} Choice */

/** @type {[value: string, text: string, title: string][]} */
const HEATS = [
  ["coverage", "Coverage", "The sum of each cell's histogram"],
  ["materials", "Materials", "How many materials are seen from each cell"],
  ["dominant", "Dominant", "The material that covers most"],
  ["finest-bin", "Finest bin", "The finest mip at which one material is seen"],
  ["scale", "Scale", "The coverage scale of each column"],
];
const FIRST_HEAT = "coverage";
const MOST_ROWS = 300;
const SPAWN_RADIUS = 3.5;
const HINT = "Drag to pan, scroll to zoom, click a cell for its histogram";

/** @type {(corners: number[][]) => Box} */
const boxOf = ([[left, bottom], [right, top]]) => ({ x: left, y: -top, width: right - left, height: top - bottom });

/** @type {(host: Host) => Promise<View>} */
export async function openStbsp(host) {
  const file = host.file.path;
  const [level, map] = await Promise.all([
    get("stbsp", { file }),
    getIllustrated("stbsp/heat", { file, heat: FIRST_HEAT }),
  ]);
  return new StbspView(host, level, map);
}

class StbspView {
  /** @type {Choice} */
  #choice = { heat: FIRST_HEAT };
  #shownHeat = FIRST_HEAT;
  /** @type {Path2D | undefined} */
  #walls;
  #showsWalls = true;
  /** @type {number[][]} */
  #spawns = [];
  #showsSpawns = true;
  /** @type {Box | undefined} */
  #cell;
  #legend = foldingLegend();
  #chart = h("div", { class: "scrolls" }, empty("Click a cell to see what is seen from it."));
  #chartPanel = panel("Histogram", { kind: "fills" }, this.#chart);
  #search = searchList("Search materials", (search) => this.#rows(search));
  #heats = segments("Heat map", HEATS, FIRST_HEAT, (heat) => this.#choose(heat));
  #wallsBox = checkbox("Level outline", true, (on) => ((this.#showsWalls = on), this.#host.stage.redraw()));
  #spawnsBox = checkbox("Spawn points", true, (on) => ((this.#showsSpawns = on), this.#showMap()));
  #position = h("input", {
    type: "text",
    class: "position-field",
    placeholder: "Go to x, y",
    "aria-label": "Go to a position",
  });
  #damaged;
  #host;
  #level;
  #map;

  /**
   * @param {Host} host
   * @param {Level} level
   * @param {Awaited<ReturnType<typeof getIllustrated>>} map
   */
  constructor(host, level, map) {
    this.#host = host;
    this.#level = level;
    this.#map = map;
    /** @type {View["scene"]} */
    this.scene = {
      bounds: boxOf(map.description.bounds),
      sideMargin: AXES_MARGIN,
      closest: 200 / level.cell_size[0],
      draw: (pen) => this.#draw(pen),
      describe: (point) => this.#describe(point),
      click: (point) => void this.#pickCell(point),
    };
    this.#damaged = level.damaged.map(boxOf);
    this.#wallsBox.hidden = this.#spawnsBox.hidden = true;
    this.#position.addEventListener("keydown", ({ key }) => key === "Enter" && this.#goToTyped());
    this.#chartPanel.classList.add("wide");
    this.options = [this.#heats, this.#wallsBox, this.#spawnsBox, this.#position];
    this.overlay = [this.#legend];
    const total = h("span", { class: "chip" }, grouped(level.materials.length));
    this.right = [panel("Materials", { kind: "fills", extras: [total] }, ...this.#search.parts), this.#chartPanel];
    this.foldsAbout = true;
  }

  start() {
    this.#showMap();
    get("stbsp/outline", { file: this.#host.file.path }).then(
      (/** @type {number[][][]} */ lines) => {
        this.#walls = new Path2D(lines.map(([from, to]) => `M${from[0]} ${-from[1]}L${to[0]} ${-to[1]}`).join(""));
        this.#wallsBox.hidden = !lines.length;
        this.#host.stage.redraw();
      },
      (error) => toast("warning", "The map beside this file cannot be outlined", problemOf(error).message),
    );
    get("stbsp/spawns", { file: this.#host.file.path }).then(
      (spawns) => {
        this.#spawns = spawns;
        this.#spawnsBox.hidden = !spawns.length;
        if (!this.#host.closed.aborted) this.#showMap();
      },
      // The outline fails for the same reason, and says so.
      () => undefined,
    );
  }

  /** Takes the first two numbers, so that what the bottom line or the game's `getpos` prints can be pasted. */
  #goToTyped() {
    // A comma parts the numbers, unless a space does: then one before three digits groups thousands, as on the axes.
    const typed = this.#position.value.trim();
    const text = /\s/.test(typed) ? typed.replace(/(?<=\d),(?=\d{3}\b)/g, "") : typed;
    const [x, y] = (text.match(/-?\d+(\.\d+)?/g) ?? []).map(Number);
    if (y === undefined) toast("warning", "Type two numbers in world units, such as 512, -256");
    else if (!contains(this.scene.bounds, { x, y: -y })) toast("warning", `The file has no cell at ${x}, ${y}`);
    else this.#goTo({ x, y: -y });
  }

  /** @param {Point} point */
  #goTo(point) {
    const [width, height] = this.#level.cell_size;
    this.#host.stage.reveal({ x: point.x - width / 2, y: point.y - height / 2, width, height }, 24 * width);
    this.#pickCell(point);
  }

  /** @param {Finding} finding */
  locate({ cell_x, cell_y, material }) {
    const [width, height] = this.#level.cell_size;
    if (typeof cell_x !== "number")
      return typeof material === "number" ? () => this.#choose("finest-bin", material) : undefined;
    return () => this.#goTo({ x: (cell_x + 0.5) * width, y: -(cell_y + 0.5) * height });
  }

  pictureQuery() {
    return { ...this.#choice, outline: this.#showsWalls };
  }

  /** @type {(heat: string, index?: number) => void} */
  #choose(heat, index) {
    const material =
      index === undefined ? (this.#choice.material ?? `#${this.#level.materials[0]?.index ?? 0}`) : `#${index}`;
    this.#choice = { heat, material };
    this.#heats.show(heat);
    showHint("Drawing…");
    this.#load(this.#choice).catch(complain);
  }

  #load = newestOnly(async (/** @type {Choice} */ choice) => {
    const map = await getIllustrated("stbsp/heat", { file: this.#host.file.path, ...choice });
    if (this.#host.closed.aborted) return;
    [this.#map, this.#shownHeat] = [map, choice.heat];
    this.#showMap();
  });

  #showMap() {
    const { legend } = this.#map.description;
    this.#legend.show(
      legend.title,
      ...heatRows(legend),
      this.#damaged.length > 0 && legendKey(icon("error", "error"), "Damaged column"),
      this.#showsSpawns && this.#spawns.length > 0 && legendKey(h("span", { class: "swatch spawn" }), "Spawn point"),
    );
    this.#host.stage.describe();
    this.#host.showNotes(this.#map.description.notes);
    this.#search.refresh();
    this.#host.stage.redraw();
    showHint(HINT);
  }

  /** @param {CanvasRenderingContext2D} pen */
  #draw(pen) {
    const { stage } = this.#host;
    const place = stage.toScreen(this.scene.bounds);
    Object.assign(pen, { fillStyle: stage.theme.field, imageSmoothingEnabled: false });
    pen.fillRect(...place);
    if (this.#map.image) pen.drawImage(this.#map.image, ...place);
    if (this.#walls && this.#showsWalls) {
      pen.save();
      pen.transform(
        stage.scale,
        0,
        0,
        stage.scale,
        stage.width / 2 - stage.centre.x * stage.scale,
        stage.height / 2 - stage.centre.y * stage.scale,
      );
      // Lines of one pixel take the fast path of every canvas, and a level has up to 40,000.
      Object.assign(pen, { strokeStyle: "#000b", lineWidth: 1 / stage.scale });
      pen.stroke(this.#walls);
      pen.translate(-1 / stage.scale, -1 / stage.scale);
      pen.strokeStyle = "#fffc";
      pen.stroke(this.#walls);
      pen.restore();
    }
    for (const box of this.#damaged) markDamaged(pen, stage, stage.toScreen(box));
    Object.assign(pen, { fillStyle: "#fff", strokeStyle: "#000", lineWidth: 1.25 });
    for (const position of this.#showsSpawns ? this.#spawns : []) {
      pen.beginPath();
      pen.arc(stage.screenX(position[0]), stage.screenY(-position[1]), SPAWN_RADIUS, 0, 2 * Math.PI);
      pen.fill();
      pen.stroke();
    }
    if (this.#cell) outline(pen, stage.toScreen(this.#cell), true);
    drawAxes(pen, stage);
  }

  /** @type {(point: Point) => [string, string]} */
  #describe(point) {
    const [{ bounds }, { image, data }, [width, height]] = [this.scene, this.#map, this.#level.cell_size];
    const place = `x ${Math.round(point.x)}  y ${Math.round(-point.y)}`;
    if (!image || !contains(bounds, point)) return [place, ""];
    const column = Math.floor(((point.x - bounds.x) / bounds.width) * image.width);
    const row = Math.floor(((point.y - bounds.y) / bounds.height) * image.height);
    const value = new DataView(data).getFloat32(4 * (row * image.width + column), true);
    const reach = (SPAWN_RADIUS + 1) / this.#host.stage.scale;
    const spawn = this.#spawns.find(([x, y]) => Math.hypot(x - point.x, y + point.y) < reach);
    const parts = [
      `cell ${Math.floor(point.x / width)}, ${Math.floor(-point.y / height)}`,
      this.#damaged.some((box) => contains(box, point)) ? "its column is damaged" : this.#inWords(value),
      this.#showsSpawns && spawn && `spawn point at ${spawn.map(Math.round).join(", ")}`,
    ];
    return [place, parts.filter(Boolean).join(" · ")];
  }

  /** @param {number} value */
  #inWords(value) {
    if (Number.isNaN(value)) return this.#shownHeat === "finest-bin" ? "not seen" : "no data";
    if (this.#shownHeat === "dominant")
      return this.#level.materials.find(({ index }) => index === value)?.material ?? `#${value}`;
    if (this.#shownHeat === "materials") return count(value, "material");
    return `${this.#shownHeat.replace("-", " ")} ${figure(value)}`;
  }

  /** @param {Point} point */
  async #pickCell({ x, y }) {
    try {
      const histogram = await get("stbsp/cell", { file: this.#host.file.path, x, y: -y });
      this.#cell = boxOf(histogram.bounds);
      fill(this.#chart, ...histogramChart(histogram, this.#level.bins, (index) => this.#choose("finest-bin", index)));
    } catch (error) {
      this.#cell = undefined;
      fill(
        this.#chart,
        empty(problemOf(error).code === "refused" ? "The file has no cell there." : problemOf(error).message),
      );
    }
    this.#chartPanel.unfold();
    this.#host.stage.redraw();
  }

  /** @param {string} search */
  #rows(search) {
    const matching = found(this.#level.materials, search, ({ material }) => [nameOf(material), material]);
    const rows = matching.slice(0, MOST_ROWS).map(({ material, index, cells }) => {
      const isCurrent = this.#choice.heat === "finest-bin" && this.#choice.material === `#${index}`;
      return h(
        "button",
        { class: "row", title: material, "aria-current": isCurrent, onclick: () => this.#choose("finest-bin", index) },
        h("span", { class: "clipped grow" }, material),
        h("span", { class: "aside" }, cells ? count(cells, "cell") : "never seen"),
      );
    });
    return [
      ...rows,
      matching.length > MOST_ROWS && empty(`${grouped(matching.length - MOST_ROWS)} more: type part of a name.`),
    ];
  }
}
