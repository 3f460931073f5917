// A real map under the castle: its terrain, what it blocks, and how well the castle fits.

import { get, getIllustrated, newestOnly } from "../api.js";
import { fill, h } from "../dom.js";
import { labelled } from "../shell/controls.js";
import { icon } from "../shell/icons.js";
import { complain } from "../shell/toast.js";
import { square } from "../stage/boxes.js";
import { hatching } from "../stage/marks.js";
import { count, grouped, nameOf } from "../words.js";
import { fillAll, regionOf } from "./region.js";

/** @import { Finding, Host } from "../types.js" */
/** @import { Session } from "./session.js" */
/** @import { Tile } from "./types.js" */

/** @typedef {{ground: string | null, obstacle: string | null}} TileKind */
/** @typedef {{players: number[], player: number, turn: number, kinds: TileKind[], tiles: number[], notice: string}} Start */
/** @typedef {{score: number | null, tested: number, is_refused: boolean, blocked: Tile[], findings: Finding[]}} Fit */

const TURNS = ["not turned", "turned a quarter left", "turned by half", "turned a quarter right"];
/** The choice goes along from castle to castle, so that a lord's eight can be compared. */
const REMEMBERED = "site";

export class Site {
  /** @type {{map: string, start: Start, image?: ImageBitmap} | undefined} */
  terrain;
  /** @type {Tile[]} */
  #blocked = [];
  #maps = h("select", { "aria-label": "Map", onchange: () => this.#choose({ map: this.#maps.value }) });
  #players = h("select", {
    onchange: () => this.#choose({ map: this.#maps.value, player: Number(this.#players.value) }),
  });
  #playerField = labelled("Player", this.#players);
  #verdict = h("div", { class: "verdict", role: "status" });
  element = h(
    "div",
    { class: "floating site" },
    h("div", { class: "actions" }, this.#maps, this.#playerField),
    this.#verdict,
  );
  #host;
  #session;

  /**
   * @param {Host} host
   * @param {Session} session
   */
  constructor(host, session) {
    this.#host = host;
    this.#session = session;
    this.#playerField.hidden = true;
    const offer = () => {
      const [maps, chosen] = [host.filesOf("map"), this.#maps.value];
      const options = maps.map((map) => h("option", { value: map, title: map, selected: map === chosen }, nameOf(map)));
      fill(this.#maps, h("option", { value: "" }, "On no map"), ...options);
      this.element.hidden = !maps.length;
    };
    offer();
    host.onFiles(offer);
    session.on(["castle"], () => this.terrain && this.#test(undefined).catch(complain));
    const last = JSON.parse(sessionStorage.getItem(REMEMBERED) ?? "{}");
    if (host.filesOf("map").includes(last.map)) this.#choose({ ...last, map: (this.#maps.value = last.map) });
  }

  /**
   * What the map has on a tile.
   * @param {Tile} tile
   */
  describe([x, y]) {
    const start = this.terrain?.start;
    const { ground, obstacle } = start?.kinds[start.tiles[y * this.#session.plan.side + x]] ?? {};
    return start && (obstacle ? `blocked by ${obstacle}` : (ground ?? "beyond the map"));
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawTerrain(pen) {
    if (!this.terrain?.image) return;
    const [{ stage }, { side }, { kinds, tiles }] = [this.#host, this.#session.plan, this.terrain.start];
    Object.assign(pen, { imageSmoothingEnabled: false, globalAlpha: 0.8 });
    pen.drawImage(this.terrain.image, ...stage.toScreen(square(0, 0, side)));
    pen.globalAlpha = 1;
    const obstacles = tiles.flatMap((kind, at) =>
      kinds[kind].obstacle ? [/** @type {Tile} */ ([at % side, Math.floor(at / side)])] : [],
    );
    const { area, edges } = regionOf(stage, obstacles);
    fillAll(pen, hatching(pen, "#00000050", 6), area);
    fillAll(pen, "#00000070", edges);
  }

  /** @param {CanvasRenderingContext2D} pen */
  drawBlocked(pen) {
    const { stage } = this.#host;
    const { area, edges } = regionOf(stage, this.#blocked);
    fillAll(pen, `${stage.theme.error}b0`, area);
    fillAll(pen, hatching(pen, "#ffffff", 4), area);
    fillAll(pen, stage.theme.error, edges);
  }

  /** @param {{map: string, player?: number}} choice */
  #choose(choice) {
    sessionStorage.setItem(REMEMBERED, JSON.stringify(choice));
    this.#load(choice).catch((error) => {
      complain(error);
      this.#choose({ map: (this.#maps.value = "") });
    });
  }

  #load = newestOnly(async (/** @type {{map: string, player?: number}} */ choice) => {
    const loaded = choice.map ? await getIllustrated("castle/site", choice) : undefined;
    this.terrain = loaded && { map: choice.map, start: loaded.description, image: loaded.image };
    const { players = [], player } = this.terrain?.start ?? {};
    fill(this.#players, ...players.map((each) => h("option", { selected: each === player }, `${each}`)));
    this.#playerField.hidden = !loaded;
    await this.#test(undefined);
  });

  #test = newestOnly(async () => {
    const [{ terrain }, { plan }, { file, closed, stage }] = [this, this.#session, this.#host];
    /** @type {Fit | undefined} */
    const fit =
      terrain && (await get("castle/fit", { file: file.path, map: terrain.map, player: terrain.start.player }));
    if (closed.aborted || plan !== this.#session.plan || terrain !== this.terrain) return;
    this.#blocked = fit?.blocked ?? [];
    fill(this.#verdict, ...(fit && terrain ? verdictOn(fit, terrain.start) : []));
    this.#host.showNotes(fit?.findings ?? []);
    stage.redraw();
  });
}

/** @type {(fit: Fit, start: Start) => HTMLElement[]} */
function verdictOn({ score, tested, is_refused, blocked }, { turn, notice }) {
  const mark =
    score === null ? icon("check", "good") : is_refused ? icon("error", "error") : icon("warning", "warning");
  const headline =
    score === null ? "Fits whole" : is_refused ? "Refused: the keep is blocked" : `Free up to step ${grouped(score)}`;
  return [
    h("b", { class: "actions" }, mark, headline),
    h("p", {}, `${grouped(blocked.length)} of ${count(tested, "tile")} blocked; ${TURNS[turn]} in the game`),
    h("p", { class: "faint sentence" }, notice),
  ];
}
