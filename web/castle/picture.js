// The picture of a castle: the plan, which is kept while nothing changes, and what the tools show over it.

import { around, grown, overlap, square } from "../stage/boxes.js";
import { hatching } from "../stage/marks.js";
import { fillAll, regionOf } from "./region.js";
import { drawMarker, drawPieces } from "./shapes.js";

/** @import { Stage } from "../stage/stage.js" */
/** @import { Box } from "../types.js" */
/** @import { Piece, Plan } from "./plan.js" */
/** @import { Session } from "./session.js" */
/** @import { Site } from "./site.js" */
/** @import { Tools } from "./tools.js" */
/** @import { Preview } from "./types.js" */
/** @typedef {CanvasRenderingContext2D} Pen */

export class CastlePicture {
  /** Never in the document. */
  #kept = document.createElement("canvas");
  /** @type {{plan: Plan, step: number, rest: unknown[]} | undefined} What `#kept` was drawn from. */
  #keptFrom;
  #stage;
  #session;
  #tools;
  #site;

  /**
   * @param {Stage} stage
   * @param {Session} session
   * @param {Tools} tools
   * @param {Site} site
   */
  constructor(stage, session, tools, site) {
    this.#stage = stage;
    this.#session = session;
    this.#tools = tools;
    this.#site = site;
  }

  /** @param {Pen} pen */
  draw(pen) {
    const [stage, { plan, step, state, selection }, tools] = [this.#stage, this.#session, this.#tools];
    const rest = [
      JSON.stringify(plan.markers),
      stage.theme,
      this.#site.terrain,
      stage.centre,
      stage.scale,
      pen.canvas.width,
      pen.canvas.height,
    ];
    const old = this.#keptFrom;
    if (!old || rest.some((part, at) => part !== old.rest[at])) this.#drawPlan(pen.canvas);
    else if (plan !== old.plan || step !== old.step) {
      const changed = plan.differences(step, old.plan, old.step);
      // A tile's edges depend on its neighbours.
      if (changed.length) this.#drawPlan(pen.canvas, grown(around(changed), 1));
    }
    this.#keptFrom = { plan, step, rest };
    pen.drawImage(this.#kept, 0, 0, this.#kept.width / stage.density, this.#kept.height / stage.density);

    this.#site.drawBlocked(pen);
    const { chosenSteps } = this.#session;
    if (step < state.steps.length || chosenSteps.size > 1) {
      this.#outline(
        pen,
        plan.pieces.filter(({ stepId }) => chosenSteps.has(stepId)),
        stage.theme.accent,
      );
    }
    this.#outline(pen, plan.piecesIn(plan.steps[plan.numberOf(tools.highlight) - 1]), stage.theme.select);
    const { pieces, markers } = plan.selected(selection);
    this.#outline(pen, pieces, stage.theme.select);
    for (const marker of markers) drawMarker(pen, stage, marker.tile, [plan.kindOf(marker).label], true);
    this.#drawMirror(pen);
    if (tools.preview) this.#drawPreview(pen, tools.preview);
    for (const box of [tools.marquee, tools.cursor && square(...tools.cursor)]) {
      if (!box) continue;
      const [x, y, width, height] = stage.toScreen(box);
      Object.assign(pen, { fillStyle: `${stage.theme.select}22`, strokeStyle: stage.theme.select, lineWidth: 1 });
      pen.fillRect(x, y, width, height);
      pen.strokeRect(x - 0.5, y - 0.5, width + 1, height + 1);
    }
  }

  /** @type {(size: {width: number, height: number}, only?: Box) => void} */
  #drawPlan({ width, height }, only) {
    const [stage, { plan, step }] = [this.#stage, this.#session];
    if (this.#kept.width !== width || this.#kept.height !== height) Object.assign(this.#kept, { width, height });
    const pen = /** @type {Pen} */ (this.#kept.getContext("2d", { alpha: false }));
    pen.save();
    pen.setTransform(stage.density, 0, 0, stage.density, 0, 0);
    let { pieces } = plan;
    if (only) {
      const near = grown(only, 1);
      pieces = pieces.filter(({ box, yards }) => overlap(box, near) || yards.some((yard) => overlap(yard, near)));
      pen.beginPath();
      pen.rect(...stage.toScreen(only));
      pen.clip();
    }
    this.#drawGround(pen);
    pen.globalAlpha = 0.17;
    drawPieces(
      pen,
      stage,
      pieces.filter((piece) => plan.numberOf(piece.stepId) > step),
    );
    pen.globalAlpha = 1;
    drawPieces(
      pen,
      stage,
      pieces.filter((piece) => plan.numberOf(piece.stepId) <= step),
      plan.markers,
    );
    // A marker is drawn larger than its tile when the view is far.
    const reach = only && grown(only, 1 + 6 / stage.scale);
    const markers = plan.markers.filter(({ tile }) => !reach || overlap(square(...tile), reach));
    for (const stack of Map.groupBy(markers, ({ tile }) => `${tile}`).values()) {
      drawMarker(
        pen,
        stage,
        stack[0].tile,
        stack.map((marker) => plan.kindOf(marker).label),
      );
    }
    pen.restore();
  }

  /** @param {Pen} pen */
  #drawGround(pen) {
    const [stage, { side }] = [this.#stage, this.#session.plan];
    const [left, top, width, height] = stage.toScreen(square(0, 0, side));
    fillAll(pen, stage.theme.ground, [[0, 0, stage.width + 1, stage.height + 1]]);
    fillAll(pen, stage.theme.field, [[left, top, width, height]]);
    this.#site.drawTerrain(pen);
    Object.assign(pen, { font: `10px ${stage.theme.font}`, textAlign: "center", textBaseline: "middle" });
    for (let line = 0; line <= side; line++) {
      const [x, y] = stage.toScreen(square(line, line));
      const isTenth = line % 10 === 0;
      if (!isTenth && stage.scale < 4.5) continue;
      pen.fillStyle = stage.theme.ink + (line % side === 0 ? "44" : isTenth ? "20" : "0a");
      pen.fillRect(x, top, 1, height);
      pen.fillRect(left, y, width, 1);
      if (!isTenth || line === side) continue;
      pen.fillStyle = stage.theme.faint;
      pen.fillText(`${line}`, x + stage.scale / 2, top - 9);
      pen.fillText(`${line}`, left - 12, y + stage.scale / 2);
    }
  }

  /** @type {(pen: Pen, pieces: Piece[], colour: string) => void} */
  #outline(pen, pieces, colour) {
    if (!pieces.length) return;
    const { area, edges } = regionOf(
      this.#stage,
      pieces.filter(({ item }) => item.side === 1).map(({ at }) => at),
    );
    const frames = new Path2D();
    for (const { item, box } of pieces) if (item.side > 1) frames.rect(...this.#stage.toScreen(box));
    fillAll(
      pen,
      colour,
      edges.map(([x, y, width, height]) => [x - 0.5, y - 0.5, width + 1, height + 1]),
    );
    fillAll(pen, `${colour}48`, area);
    Object.assign(pen, { strokeStyle: colour, lineWidth: 2 });
    pen.fill(frames);
    pen.stroke(frames);
  }

  /** @param {Pen} pen */
  #drawMirror(pen) {
    const [stage, { state, plan }, { mirror, usesMirror }] = [this.#stage, this.#session, this.#tools];
    if (!usesMirror) return;
    const [x, y] = stage.toScreen(square(...state.mirror_centres[mirror.centre]));
    const [left, top, width, height] = stage.toScreen(square(0, 0, plan.side));
    Object.assign(pen, { strokeStyle: stage.theme.accent, lineWidth: 1 });
    pen.setLineDash([6, 4]);
    if (mirror.left_right) pen.stroke(new Path2D(`M${x + 0.5} ${top}v${height}`));
    if (mirror.top_bottom) pen.stroke(new Path2D(`M${left} ${y + 0.5}h${width}`));
    pen.setLineDash([]);
  }

  /** @type {(pen: Pen, preview: Preview) => void} */
  #drawPreview(pen, { placed, refused, markers, marked }) {
    const [stage, { plan }] = [this.#stage, this.#session];
    const [fitting, unfitting] = [plan.piecesOf(placed), plan.piecesOf(refused)];
    pen.globalAlpha = 0.8;
    drawPieces(pen, stage, fitting);
    for (const marker of markers) drawMarker(pen, stage, marker.tile, [plan.kindOf(marker).label]);
    pen.globalAlpha = 0.4;
    drawPieces(pen, stage, unfitting);
    pen.globalAlpha = 1;
    this.#outline(
      pen,
      unfitting.filter(({ item }) => item.side > 1),
      stage.theme.error,
    );
    const { area } = regionOf(stage, marked);
    fillAll(pen, `${stage.theme.error}c0`, area);
    fillAll(pen, hatching(pen, "#ffffff", 4), area);
  }
}
