// The canvas: a camera that pans and zooms over whichever scene it is given.

import { arrow, isTyping } from "../dom.js";
import { showStatus } from "../shell/status.js";
import { readTheme } from "../shell/theme.js";

/** @import { Box, Point } from "../types.js" */

/** @typedef {{move: (point: Point) => void, end: (point: Point) => void, cancel: () => void}} Drag */

/**
 * @typedef {object} Scene Points are in the scene's own units, with y downward.
 * @property {Box} bounds What "fit" shows.
 * @property {number} [sideMargin] The pixels that "fit" leaves free on the left and the right, if not the usual.
 * @property {number} closest The largest scale, in pixels a unit.
 * @property {(pen: CanvasRenderingContext2D) => void} draw The pen works in screen pixels.
 * @property {(point: Point) => [place: string, detail: string]} describe
 * @property {(point: Point | undefined) => void} [hover]
 * @property {(point: Point, event: PointerEvent) => Drag | undefined} [press] Without a drag, the press pans.
 * @property {(point: Point) => void} [click]
 */

const MARGIN = 26;
const PULSE_MS = 1400;
/** A press that moves less than this many pixels is a click. */
const CLICK_SLACK = 4;

export class Stage {
  /** The point in the middle of the canvas. */
  centre = { x: 0, y: 0 };
  scale = 1;
  width = 1;
  height = 1;
  /** Device pixels to a screen pixel. Asking the window for it is slow. */
  density = 1;
  theme = readTheme();
  /** @type {Scene | undefined} */
  #scene;
  /** @type {Point | undefined} In screen pixels. */
  #pointer;
  /** @type {Drag | undefined} Its points are in screen pixels. */
  #drag;
  /** @type {{box: Box, start: number} | undefined} */
  #pulse;
  #frame = 0;
  #isFitted = true;
  #spaceHeld = false;
  /** Whether the pointer is over the canvas, and Tab has not been used since it moved there. */
  #isPointedAt = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    new ResizeObserver(() => this.#resize()).observe(canvas);
    canvas.addEventListener("wheel", (event) => this.#wheel(event), { passive: false });
    canvas.addEventListener("pointerdown", (event) => this.#press(event));
    canvas.addEventListener("pointermove", (event) => this.#move(event));
    canvas.addEventListener("pointerup", (event) => this.#takeDrag()?.end(offsetOf(event)));
    canvas.addEventListener("pointercancel", () => this.cancelDrag());
    canvas.addEventListener("pointerleave", () => ((this.#isPointedAt = false), this.#point(undefined)));
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
    addEventListener("keydown", (event) => this.#holdSpace(event), true);
    addEventListener("keyup", (event) => (this.#spaceHeld &&= event.key !== " "));
    addEventListener("blur", () => (this.#spaceHeld = false));
  }

  /** @param {Scene | undefined} scene */
  show(scene) {
    this.cancelDrag();
    this.#scene = scene;
    this.#pulse = undefined;
    this.canvas.style.cursor = "grab";
    this.#isFitted = true;
    this.#resize();
  }

  restyle() {
    this.theme = readTheme();
    this.redraw();
  }

  /** Draws at the next frame. */
  redraw() {
    this.#frame ||= requestAnimationFrame(() => this.#draw());
  }

  /** Says again what lies under the pointer, after it has changed. */
  describe() {
    showStatus(...(this.#pointer && this.#scene ? this.#scene.describe(this.toScene(this.#pointer)) : []));
  }

  /** Whether there was a drag to cancel. */
  cancelDrag() {
    const drag = this.#takeDrag();
    drag?.cancel();
    return drag !== undefined;
  }

  fit() {
    if (!this.#scene) return;
    this.#look(centreOf(this.#scene.bounds), this.#scaleToFit(this.#scene.bounds));
    this.#isFitted = true;
    this.#repoint();
  }

  /**
   * Goes to a place and makes it flash.
   * @param {Box} box
   * @param {number} around How many units to show at least.
   */
  reveal(box, around) {
    const size = { ...box, width: Math.max(box.width * 1.15, around), height: Math.max(box.height * 1.15, around) };
    this.#pulse = { box, start: performance.now() };
    this.#look(centreOf(box), this.#scaleToFit(size));
    this.#repoint();
  }

  /**
   * Pans as little as it takes to have this in view.
   * @param {Box} box
   */
  keepInView(box) {
    const view = this.visible();
    const x = Math.min(0, box.x - view.x) + Math.max(0, box.x + box.width - view.x - view.width);
    const y = Math.min(0, box.y - view.y) + Math.max(0, box.y + box.height - view.y - view.height);
    if (x || y) this.#look({ x: this.centre.x + x, y: this.centre.y + y }, this.scale);
  }

  /**
   * @param {number} factor
   * @param {Point} [at] The screen point that stays where it is.
   */
  zoom(factor, at = { x: this.width / 2, y: this.height / 2 }) {
    const fixed = this.toScene(at);
    const shrink = this.scale / this.#allowed(this.scale * factor);
    const centre = { x: fixed.x + (this.centre.x - fixed.x) * shrink, y: fixed.y + (this.centre.y - fixed.y) * shrink };
    this.#look(centre, this.scale * factor);
    this.#repoint();
  }

  /** @param {Point} point */
  toScene({ x, y }) {
    return {
      x: this.centre.x + (x - this.width / 2) / this.scale,
      y: this.centre.y + (y - this.height / 2) / this.scale,
    };
  }

  /**
   * A box on the screen, on whole device pixels so that neighbours meet without a seam.
   * @param {Box} box
   * @returns {[x: number, y: number, width: number, height: number]}
   */
  toScreen({ x, y, width, height }) {
    const [left, top] = [this.screenX(x), this.screenY(y)];
    return [left, top, this.screenX(x + width) - left, this.screenY(y + height) - top];
  }

  /** @param {number} x */
  screenX(x) {
    return Math.round(((x - this.centre.x) * this.scale + this.width / 2) * this.density) / this.density;
  }

  /** @param {number} y */
  screenY(y) {
    return Math.round(((y - this.centre.y) * this.scale + this.height / 2) * this.density) / this.density;
  }

  /** @returns {Box} */
  visible() {
    return { ...this.toScene({ x: 0, y: 0 }), width: this.width / this.scale, height: this.height / this.scale };
  }

  /**
   * Says whether it took the key.
   * @param {KeyboardEvent} event
   */
  key(event) {
    if (event.ctrlKey || event.metaKey || event.altKey) return false;
    const [direction, focused] = [arrow(event), event.target === this.canvas];
    if (event.key === "+" || event.key === "=") this.zoom(1.5);
    else if (event.key === "-") this.zoom(1 / 1.5);
    else if (event.key === "0") this.fit();
    else if (event.key === "Enter" && focused) this.#scene?.click?.(this.centre);
    else if (direction && focused) {
      const stride = (event.shiftKey ? 240 : 48) / this.scale;
      this.#look({ x: this.centre.x + direction[0] * stride, y: this.centre.y + direction[1] * stride }, this.scale);
      this.#point({ x: this.width / 2, y: this.height / 2 });
    } else return false;
    return true;
  }

  /** @param {Box} box */
  #scaleToFit({ width, height }) {
    const side = this.#scene?.sideMargin ?? MARGIN;
    return Math.max(1e-9, Math.min((this.width - 2 * side) / width, (this.height - 2 * MARGIN) / height));
  }

  /** @param {number} scale */
  #allowed(scale) {
    if (!this.#scene) return scale;
    const { bounds, closest } = this.#scene;
    return Math.min(closest, Math.max(scale, this.#scaleToFit(bounds) / 2));
  }

  /** @type {(centre: Point, scale: number) => void} */
  #look(centre, scale) {
    // The middle stays over the picture, so that it cannot be lost from view.
    const { x, y, width, height } = this.#scene?.bounds ?? { ...centre, width: 0, height: 0 };
    centre = { x: Math.max(x, Math.min(x + width, centre.x)), y: Math.max(y, Math.min(y + height, centre.y)) };
    [this.centre, this.scale, this.#isFitted] = [centre, this.#allowed(scale), false];
    this.canvas.dataset.camera = `${centre.x} ${centre.y} ${this.scale}`;
    this.redraw();
  }

  #resize() {
    if (!this.canvas.clientWidth) return;
    [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
    if (this.#isFitted) this.fit();
    this.#draw();
  }

  #draw() {
    cancelAnimationFrame(this.#frame);
    this.#frame = 0;
    this.density = devicePixelRatio;
    const [width, height] = [this.width, this.height].map((size) => Math.round(size * this.density));
    if (this.canvas.width !== width || this.canvas.height !== height) Object.assign(this.canvas, { width, height });
    const pen = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d", { alpha: false }));
    pen.save();
    pen.scale(this.density, this.density);
    pen.fillStyle = this.theme.ground;
    pen.fillRect(0, 0, this.width, this.height);
    this.#scene?.draw(pen);
    this.#drawPulse(pen);
    pen.restore();
  }

  /** @param {CanvasRenderingContext2D} pen */
  #drawPulse(pen) {
    const age = this.#pulse ? (performance.now() - this.#pulse.start) / PULSE_MS : 1;
    if (!this.#pulse || age >= 1) return;
    const [x, y, width, height] = this.toScreen(this.#pulse.box);
    const gap = 3 + 40 * (1 - Math.min(1, age * 3)) ** 2;
    Object.assign(pen, { globalAlpha: Math.min(1, 3 - age * 3), strokeStyle: this.theme.select, lineWidth: 3 });
    pen.strokeRect(x - gap, y - gap, width + 2 * gap, height + 2 * gap);
    this.redraw();
  }

  /** @param {WheelEvent} event */
  #wheel(event) {
    event.preventDefault();
    // A pinch on a touchpad comes as a wheel with Ctrl, in much smaller steps.
    const pixels = event.deltaY * (event.deltaMode ? 30 : event.ctrlKey ? 5 : 1);
    this.zoom(2 ** (-Math.max(-240, Math.min(240, pixels)) / 300), offsetOf(event));
    this.#point(offsetOf(event));
  }

  /** @param {PointerEvent} event */
  #press(event) {
    if (this.cancelDrag()) return;
    this.canvas.setPointerCapture(event.pointerId);
    const start = offsetOf(event);
    const drag = event.button === 0 && !this.#spaceHeld && this.#scene?.press?.(this.toScene(start), event);
    this.#drag = drag
      ? { move: (at) => drag.move(this.toScene(at)), end: (at) => drag.end(this.toScene(at)), cancel: drag.cancel }
      : this.#panning(start, event.button === 0);
  }

  /** @type {(start: Point, mayClick: boolean) => Drag} */
  #panning(start, mayClick) {
    const held = this.toScene(start);
    let hasMoved = false;
    return {
      move: (at) => {
        hasMoved ||= Math.hypot(at.x - start.x, at.y - start.y) > CLICK_SLACK;
        const now = this.toScene(at);
        if (hasMoved) this.#look({ x: this.centre.x + held.x - now.x, y: this.centre.y + held.y - now.y }, this.scale);
      },
      end: () => mayClick && !hasMoved && this.#scene?.click?.(held),
      cancel() {},
    };
  }

  #takeDrag() {
    const drag = this.#drag;
    this.#drag = undefined;
    return drag;
  }

  /** @param {PointerEvent} event */
  #move(event) {
    this.#isPointedAt = true;
    if (this.#spaceHeld) this.canvas.focus();
    this.#drag?.move(offsetOf(event));
    this.#point(offsetOf(event));
  }

  /**
   * Space pans. The canvas takes the focus, or the last button that was clicked would take the key too.
   * @param {KeyboardEvent} event
   */
  #holdSpace(event) {
    if (event.key === "Tab") this.#isPointedAt = false;
    if (event.key !== " " || isTyping(event)) return;
    this.#spaceHeld = true;
    if (!this.#isPointedAt) return;
    event.preventDefault();
    this.canvas.focus();
  }

  /** The picture has moved under a pointer that has not. */
  #repoint() {
    if (this.#pointer) this.#point(this.#pointer);
  }

  /** @param {Point | undefined} at */
  #point(at) {
    this.#pointer = at;
    this.#scene?.hover?.(at && this.toScene(at));
    this.describe();
  }
}

/** @param {MouseEvent} event */
const offsetOf = (event) => ({ x: event.offsetX, y: event.offsetY });

/** @param {Box} box */
const centreOf = (box) => ({ x: box.x + box.width / 2, y: box.y + box.height / 2 });
