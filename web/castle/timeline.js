// Scrubbing and playing through the steps.

import { fill, h } from "../dom.js";
import { iconButton } from "../shell/controls.js";
import { icon } from "../shell/icons.js";
import { grouped } from "../words.js";

/** @import { Session } from "./session.js" */

/** A castle plays in about this long, unless a step would then be too short or too long to follow. */
const PLAYING_MS = 15_000;

/**
 * @param {Session} session
 * @param {AbortSignal} closed
 */
export function timeline(session, closed) {
  const slider = h("input", { type: "range", min: 1, "aria-label": "Step", oninput: () => goTo(slider.valueAsNumber) });
  const pauses = h("div", { class: "pauses" });
  const label = h("output", { class: "position" });
  /** @type {number | undefined} */
  let timer;

  /** @param {boolean} playing */
  const setPlaying = (playing) => {
    clearInterval(timer);
    timer = playing
      ? setInterval(advance, Math.min(250, Math.max(30, PLAYING_MS / session.state.steps.length)))
      : undefined;
    fill(play, icon(playing ? "pause" : "play")).ariaPressed = String(playing);
  };
  const advance = () => {
    session.goTo(session.step + 1);
    if (session.step === session.state.steps.length) setPlaying(false);
  };
  /** @param {number} step */
  const goTo = (step) => {
    setPlaying(false);
    session.goTo(step);
  };
  const togglePlay = () => {
    if (timer === undefined && session.step === session.state.steps.length) session.goTo(1);
    setPlaying(timer === undefined);
  };
  const play = iconButton("play", "Play", togglePlay, "P");

  session.on(["castle"], () => {
    const { steps } = session.state;
    setPlaying(false);
    slider.max = `${steps.length}`;
    const marks = steps.map(
      ({ pause }, at) => pause && h("i", { style: { left: `${(100 * at) / Math.max(1, steps.length - 1)}%` } }),
    );
    fill(pauses, ...marks);
  });
  session.on(["step"], () => {
    slider.value = `${session.step}`;
    label.textContent = `Step ${grouped(session.step)} of ${grouped(session.state.steps.length)}`;
  });
  closed.addEventListener("abort", () => setPlaying(false));

  const back = iconButton("previous", "Step back", () => goTo(session.step - 1), ",");
  const on = iconButton("next", "Step on", () => goTo(session.step + 1), ".");
  const parts = [h("div", { class: "actions" }, back, play, on), h("div", { class: "track" }, pauses, slider), label];
  return { parts, togglePlay, goTo };
}
