// The line at the bottom of the window.

import { byId } from "../dom.js";

/** Says where the pointer is, and what lies under it. */
export function showStatus(place = "", detail = "") {
  byId("place").textContent = place;
  byId("detail").textContent = detail;
}

/** Says what can be done now, or with `isRefusal` why something cannot. */
export function showHint(text = "", isRefusal = false) {
  if (byId("hint").textContent === text) return;
  byId("hint").className = isRefusal ? "refusal" : "";
  byId("hint").textContent = text;
}
