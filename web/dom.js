// Building elements. Strings always become text, never markup.

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * An element. Keys that start with `on` are listeners, `style` is an object, and the rest are attributes.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, unknown>} [attributes]
 * @param {...Child} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function h(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined || (value === false && !name.startsWith("aria-"))) continue;
    if (name.startsWith("on")) element.addEventListener(name.slice(2), /** @type {EventListener} */ (value));
    else if (name === "style") {
      for (const [property, text] of Object.entries(value ?? {})) element.style.setProperty(property, text);
    } else element.setAttribute(name, String(value));
  }
  return fill(element, ...children);
}

/**
 * Replaces an element's children.
 * @template {Element} Parent
 * @param {Parent} parent
 * @param {...Child} children
 */
export function fill(parent, ...children) {
  parent.replaceChildren(...children.flatMap((child) => (child ? [child] : [])));
  return parent;
}

/**
 * A message of the library, with what it puts in backticks set as code.
 * @param {string} message
 */
export function prose(message, className = "") {
  const parts = message.split(/`([^`]+)`/).map((part, at) => (at % 2 ? h("code", {}, part) : part));
  return h("p", { class: `${sentenceClass(message)} ${className}` }, ...parts);
}

/**
 * The class that starts a message with a capital, unless it starts with a name, a flag or code.
 * @param {string} message
 */
export const sentenceClass = (message) => (/^(?!worldkiln)[a-z]+(,? (?!\S*\.\w)|$)/.test(message) ? "sentence" : "");

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * Whether a key press belongs to a text field or a dialog, and so is no shortcut.
 * @param {KeyboardEvent} event
 */
export function isTyping({ target }) {
  const fields = "dialog, select, [popover], input:not([type=checkbox], [type=range])";
  return target instanceof Element && target.closest(fields) !== null;
}

/** @type {Record<string, string>} */
const SIGNS = { Comma: ",", Period: ".", BracketLeft: "[", BracketRight: "]" };

/**
 * A key press in the form `ctrl+shift+z`. Command counts as Ctrl, and Shift is left out of signs such as `?`.
 * A letter of another script counts as what its key is on an English keyboard.
 * @param {KeyboardEvent} event
 */
export function chord({ key, code, ctrlKey, metaKey, altKey, shiftKey }) {
  const isOtherScript = /^(?!\p{Script=Latin})[\p{L}\p{M}]/u.test(key);
  const name = isOtherScript ? (SIGNS[code] ?? code.replace(/^Key/, "")) : key;
  const shifted = shiftKey && /^[a-z]/i.test(name);
  return [(ctrlKey || metaKey) && "ctrl", altKey && "alt", shifted && "shift", name.toLowerCase()]
    .filter(Boolean)
    .join("+");
}

/**
 * The direction of an arrow key, with y downward.
 * @param {KeyboardEvent} event
 * @returns {number[] | undefined}
 */
export function arrow({ key }) {
  return { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[key];
}
