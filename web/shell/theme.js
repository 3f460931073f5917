// Light and dark: the system's choice until the user makes one.

import { fill } from "../dom.js";
import { iconButton } from "./controls.js";
import { icon } from "./icons.js";

const root = document.documentElement;
const system = matchMedia("(prefers-color-scheme: dark)");

/** The theme's colours and type, for drawing on the canvas. */
export function readTheme() {
  const style = getComputedStyle(root);
  /** @param {string} name */
  const value = (name) => style.getPropertyValue(`--${name}`).trim();
  const [ground, field, raised, line, ink, faint] = ["ground", "field", "raised", "line", "ink", "faint"].map(value);
  const [accent, select, error, font] = ["accent", "select", "error", "sans"].map(value);
  return {
    ground,
    field,
    raised,
    line,
    ink,
    faint,
    accent,
    select,
    error,
    font,
    isDark: root.dataset.theme === "dark",
  };
}

/** @param {() => void} changed */
export function themeButton(changed) {
  const apply = () => {
    root.dataset.theme = localStorage.getItem("theme") ?? (system.matches ? "dark" : "light");
    fill(toggle, icon(root.dataset.theme === "dark" ? "sun" : "moon"));
    changed();
  };
  const toggle = iconButton("moon", "Light or dark", () => {
    localStorage.setItem("theme", root.dataset.theme === "dark" ? "light" : "dark");
    apply();
  });
  system.addEventListener("change", apply);
  apply();
  return toggle;
}
