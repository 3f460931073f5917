// Line icons on a grid of 24.

const CIRCLE = "M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z";
const PATHS = {
  brush: "M20 4 10 14M10 14c-3-1.5-5 .5-5 3 0 1.5-1 2.5-2 3 4 1 9 0 8.5-4.5z",
  castle: "M4 20V5h3.5v3h2.75V5h3.5v3h2.75V5H20v15zM10 20v-4a2 2 0 0 1 4 0v4",
  check: "m5 12.5 4.5 4.5L19 7.5",
  chevron: "m9 5 7 7-7 7",
  circle: CIRCLE,
  flood: "m4 12 7-7 7 7-7 7zm0 0h14M9 3l2 2m9 10c1 1.5 1.5 2.3 1.5 3a1.5 1.5 0 0 1-3 0c0-.7.5-1.5 1.5-3z",
  clockwise: "M20 4v5h-5m5 0a8.3 8.3 0 1 0 .3 5",
  anticlockwise: "M4 4v5h5M4 9a8.3 8.3 0 1 1-.3 5",
  "left-right": "M12 3v18M8.5 7v10H3zm7 0v10H21z",
  "top-bottom": "M3 12h18M7 8.5h10V3zm0 7h10V21z",
  stamp: "M5 21h14M5 17v-3h5l-1-6a3.2 3.2 0 1 1 6 0l-1 6h5v3z",
  merge: "M6 4c0 6 6 5 6 11 0-6 6-5 6-11m-6 11v5",
  split: "M6 20c0-6 6-5 6-11 0 6 6 5 6 11M12 9V4",
  move: "M4 12h12m-4-5 5 5-5 5m8-12v14",
  copy: "M9 9h11v11H9zM5 15H4V4h11v1",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 20h14",
  erase: "M9 20 3.5 14.5l10-10 7 7L12 20zm-1-10 7 7M9 20h11",
  error: "M8.3 3h7.4L21 8.3v7.4L15.7 21H8.3L3 15.7V8.3zM9 9l6 6m0-6-6 6",
  file: "M6 3h8l5 5v13H6zm8 0v5h5",
  fit: "M4 9V4h5m6 0h5v5m0 6v5h-5m-6 0H4v-5",
  folder: "M3 5h6l2 3h10v11H3z",
  hand: "M8 13V5.5a1.5 1.5 0 0 1 3 0V11 4a1.5 1.5 0 0 1 3 0v7-5.5a1.5 1.5 0 0 1 3 0V12 8.5a1.5 1.5 0 0 1 3 0V14c0 4-2.5 7-6.5 7-3 0-4.5-1-6-3.5L4.2 12.5a1.5 1.5 0 0 1 2.5-1.5z",
  heat: "M4 4h16v16H4zm0 5.3h16M4 14.7h16M9.3 4v16m5.4-16v16",
  help: `${CIRCLE}M9.5 9.5a2.5 2.5 0 1 1 3.5 2.3c-.7.4-1 1-1 1.7M12 16.8v.2`,
  line: "M6.5 17.5l11-11M3 17.5h3.5V21H3zM17.5 3H21v3.5h-3.5z",
  map: "m3 6 6-2 6 2 6-2v14l-6 2-6-2-6 2zm6-2v14m6-12v14",
  minus: "M5 12h14",
  moon: "M20 14.5A8.5 8.5 0 0 1 9.5 4 8.5 8.5 0 1 0 20 14.5z",
  next: "m6 6 8 6-8 6zm12 0v12",
  note: `${CIRCLE}M12 11v5.5M12 7.5v.2`,
  pause: "M8.5 5v14m7-14v14",
  pick: "m14 6 4 4m-2.5-5.5a2.8 2.8 0 0 1 4 4L8 20H4v-4z",
  play: "m7 4.5 12 7.5-12 7.5z",
  plus: "M5 12h14m-7-7v14",
  previous: "m18 6-8 6 8 6zM6 6v12",
  rectangle: "M4 5h16v14H4z",
  redo: "m15 4 5 5-5 5m5-5H9.5a5.5 5.5 0 0 0 0 11H13",
  search: "M10.5 4a6.5 6.5 0 1 0 0 13 6.5 6.5 0 0 0 0-13zM20 20l-4.8-4.8",
  select: "m5 3.5 14 7.5-6 2-2.5 6.5z",
  sun: "M12 8a4 4 0 1 0 0 8 4 4 0 0 0 0-8zm0-5.5v2m0 15v2M2.5 12h2m15 0h2M5.3 5.3l1.4 1.4m10.6 10.6 1.4 1.4m0-13.4-1.4 1.4M6.7 17.3l-1.4 1.4",
  texture: "m12 3 9 5-9 5-9-5zm-9 9 9 5 9-5M3 16l9 5 9-5",
  trash: "M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13",
  undo: "M9 4 4 9l5 5M4 9h10.5a5.5 5.5 0 0 1 0 11H11",
  warning: "M12 3.5 22 20H2zM12 10v4.5m0 2.6v.2",
};

/** @typedef {keyof typeof PATHS} IconName */

/**
 * @param {IconName} name
 * @param {string} [className]
 */
export function icon(name, className = "") {
  const namespace = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(namespace, "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.setAttribute("class", className);
  svg.appendChild(document.createElementNS(namespace, "path")).setAttribute("d", PATHS[name]);
  return svg;
}
