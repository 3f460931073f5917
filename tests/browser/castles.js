// Small castles to start from, and what the tests of the editor read off the page.

import { expect } from "./fixtures.js";

export const [HOVEL, WELL, HIGH_WALL, LOW_WALL, MOAT] = [54, 330, 25, 46, 106];

export const position = ([x, y]) => (99 - y) * 100 + x;

/** A step as an `.aivjson` has it. */
export const frame = (itemType, ...tiles) => ({
  itemType,
  tilePositionOfsets: tiles.map(position),
  shouldPause: false,
});

/** The tiles from one corner to the other. */
export function area([left, top], [right, bottom]) {
  const width = right - left + 1;
  return Array.from({ length: width * (bottom - top + 1) }, (_, at) => [
    left + (at % width),
    top + Math.floor(at / width),
  ]);
}

/** The text of an `.aivjson` with a keep, and these steps after it. */
export const castle = (frames = [], miscItems = []) =>
  JSON.stringify({ pauseDelayAmount: 100, frames: [frame(61, [43, 43]), ...frames], miscItems });

/** Opens such a castle as `mine.aivjson`. */
export function openKeep(folder, view, frames, miscItems) {
  folder.write("mine.aivjson", castle(frames, miscItems));
  return view("mine.aivjson");
}

export const stored = (folder) => JSON.parse(folder.read("mine.aivjson"));
export const steps = (page) => page.getByRole("listbox").getByRole("option").locator(".clipped");
export const step = (page, number) => page.locator(`[data-step='${number}']`);
export const unsaved = (page) => page.locator(".chip.unsaved");

export async function save(page) {
  await expect(unsaved(page)).toBeVisible();
  await page.keyboard.press("Control+s");
  await expect(unsaved(page)).toBeHidden();
}
