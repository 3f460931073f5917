// A gesture acts on what it was aimed at, however slow the answers are.

import { area, castle, frame, HIGH_WALL, HOVEL, MOAT, openKeep, position } from "./castles.js";
import { save, step, steps, stored, unsaved, WELL } from "./castles.js";
import { choose, delay, hover, middle, onScreen, panel, press, stroke } from "./driving.js";
import { expect, test } from "./fixtures.js";

const THREE = [frame(WELL, [10, 10]), frame(HOVEL, [20, 10]), frame(MOAT, [30, 10])];
const slowly = (page, milliseconds) => delay(page, "castle/edit", () => page.waitForTimeout(milliseconds));

test("Alt+↑ that is held moves one step of 999, and no other", async ({ page, folder, view }) => {
  const frames = area([0, 0], [99, 9])
    .slice(0, 998)
    .map((tile) => frame(HIGH_WALL, tile));
  await openKeep(folder, view, frames);
  await slowly(page, 60);
  await step(page, 999).click();
  await page.keyboard.down("Alt");
  for (let repeat = 0; repeat < 25; repeat++) await page.keyboard.down("ArrowUp");
  await page.keyboard.up("ArrowUp");
  await page.keyboard.up("Alt");
  await save(page);
  await expect(page.locator(".position")).toHaveText("Step 974 of 999");
  expect(stored(folder).frames.slice(1)).toEqual(frames.toSpliced(-26, 0, frames.at(-1)).slice(0, -1));
});

for (const milliseconds of [0, 400]) {
  test(`a double click on a bin deletes one step, with answers ${milliseconds} ms late`, async ({
    page,
    folder,
    view,
  }) => {
    await openKeep(folder, view, THREE);
    await slowly(page, milliseconds);
    await step(page, 2).hover();
    await page.getByLabel("Delete step 2").dblclick({ delay: 100 });
    await save(page);
    await expect(steps(page)).toHaveText(["Keep", "Hovel", "Moat"]);
  });
}

test("clicks on steps whose numbers are about to change reach those steps", async ({ page, folder, view }) => {
  await openKeep(folder, view, THREE);
  let resolve;
  const promise = new Promise((release) => (resolve = release));
  await delay(page, "castle/edit", () => promise);
  await step(page, 2).hover();
  await page.getByLabel("Delete step 2").click();
  await page.getByLabel("Pause after step 3").click();
  resolve();
  await save(page);
  expect(stored(folder).frames.slice(1)).toEqual([{ ...THREE[1], shouldPause: true }, THREE[2]]);
});

test("Space pans, and presses neither the focused step nor the last button", async ({ page, folder, view }) => {
  await openKeep(folder, view, THREE);
  await page.keyboard.press("b");
  for (const focus of [() => step(page, 2).click(), () => page.getByLabel("Insert an empty step").click()]) {
    await focus();
    const [[x, y], [before]] = [await middle(page), await onScreen(page, [0, 0])];
    await page.keyboard.down("Space");
    await page.mouse.move(x, y);
    await page.keyboard.down("Space");
    await page.mouse.down();
    await page.mouse.move(x + 30, y);
    await page.mouse.up();
    await page.keyboard.up("Space");
    expect((await onScreen(page, [0, 0]))[0]).toBeCloseTo(before + 30);
  }
  await save(page);
  await expect(steps(page)).toHaveText(["Keep", "Well", "Empty", "Hovel", "Moat"]);
  expect(stored(folder).frames.filter((each) => each.shouldPause)).toEqual([]);
});

test("Delete in Steps deletes the step, and not what was selected on the map", async ({ page, folder, view }) => {
  await openKeep(folder, view, THREE);
  await stroke(page, [11, 11]);
  await expect(page.locator(".chosen")).toHaveText("1 piece selected");
  await step(page, 4).click();
  await page.keyboard.press("Delete");
  await expect(steps(page)).toHaveText(["Keep", "Well", "Hovel"]);
});

test("a finding about one of several markers on a tile selects that one", async ({ page, folder, view }) => {
  // The eleventh of each kind is one too many, and those three share a tile.
  const eleven = (itemType) =>
    [...area([0, itemType], [9, itemType]), [30, 10]].map((tile, number) => ({
      positionOfset: position(tile),
      itemType,
      number,
    }));
  await openKeep(folder, view, THREE, [6, 7, 13].flatMap(eleven));
  const stack = page.getByRole("group", { name: "On this tile" });
  for (const name of ["archer", "crossbowman", "slave"]) {
    await panel(page, "Findings")
      .getByRole("button", { name: `11 ${name} markers` })
      .click();
    await expect(stack.getByRole("button", { pressed: true })).toHaveText(new RegExp(name, "i"));
  }
});

test("the clipboard outlasts edits, and reaches another castle", async ({ page, folder, view }) => {
  folder.write("other.aivjson", castle());
  await openKeep(folder, view, THREE);
  await page.keyboard.press("v");
  await stroke(page, [8, 8], [25, 15]);
  await page.keyboard.press("Control+x");
  await expect(steps(page)).toHaveText(["Keep", "Moat"]);
  await page.getByRole("button", { name: "other.aivjson" }).click();
  await expect(steps(page)).toHaveText(["Keep"]);
  await page.keyboard.press("Control+v");
  await expect(page.locator(".chosen")).toHaveText("Click to place");
  await stroke(page, [70, 70]);
  await expect(steps(page)).toHaveText(["Keep", "Well", "Hovel"]);
});

test("the timeline stays where the user works, through a reload and an undo", async ({ page, folder, view }) => {
  await openKeep(folder, view, THREE);
  await step(page, 2).click();
  await page.reload();
  await expect(page.locator(".position")).toHaveText("Step 2 of 4");
  await choose(page, "inn");
  await stroke(page, [70, 70]);
  await expect(page.locator(".position")).toHaveText("Step 3 of 5");
  await press(page, "Undo");
  await choose(page, "mill");
  await stroke(page, [70, 70]);
  await expect(steps(page)).toHaveText(["Keep", "Well", "Mill", "Hovel", "Moat"]);
});

test("shortcuts work on a Cyrillic and on a Greek keyboard", async ({ page, folder, view }) => {
  await openKeep(folder, view, THREE);
  const type = (key, code, ctrlKey = false) => page.dispatchEvent("#stage > canvas", "keydown", { key, code, ctrlKey });
  for (const [erase, undo, look] of ["уяр", "εζη"]) {
    await type(erase, "KeyE");
    await stroke(page, [30, 10]);
    await expect(unsaved(page)).toBeVisible();
    await type(undo, "KeyZ", true);
    await expect(unsaved(page)).toBeHidden();
    await type(look, "KeyH");
    await expect(page.locator(".chosen")).toHaveText("Look around");
  }
  await type("б", "Comma");
  await expect(page.locator(".position")).toHaveText("Step 3 of 4");
  await hover(page, [11, 11]);
  await type("ш", "KeyI");
  await expect(page.locator(".chosen")).toHaveText("Well");
});
