import { readFileSync } from "node:fs";
import { join } from "node:path";
import { openKeep, position, save, step, steps } from "./castles.js";
import { choose, hover, press, stroke } from "./driving.js";
import { CORPUS, expect, test } from "./fixtures.js";

test("a castle is drawn from nothing, undone, redone, saved, and verified with the command line", async ({
  page,
  folder,
  view,
}) => {
  await view();
  await page.locator("#notice").getByRole("button", { name: "New castle" }).click();
  await press(page, "Classic");
  await choose(page, "small gate A");
  await stroke(page, [46, 70]);
  await choose(page, "high wall");
  await page.keyboard.press("r");
  await stroke(page, [30, 30], [62, 70]);
  await choose(page, "moat");
  await page.keyboard.press("l");
  await page.keyboard.press("m");
  await stroke(page, [25, 30], [25, 39]);
  await choose(page, "hovel");
  await stroke(page, [35, 35]);
  await page.getByRole("button", { name: "Off", exact: true }).click();
  await choose(page, "stairs 6");
  await stroke(page, [31, 50]);
  await choose(page, "pitch ditch");
  await stroke(page, [10, 10], [13, 10], [13, 12]);
  await choose(page, "crossbowman");
  await stroke(page, [30, 40]);
  const drawn = [
    "Keep",
    "Small gate A",
    "High wall × 139",
    "Moat × 20",
    "Hovel",
    "Hovel",
    "Stairs 6",
    "Pitch ditch × 6",
  ];
  await expect(steps(page)).toHaveText(drawn);
  await expect(page.locator(".costs")).toContainText("Wood12Stone10Iron0Pitch2");

  for (let edit = 0; edit < 7; edit++) await page.keyboard.press("Control+z");
  await expect(steps(page)).toHaveText(["Keep"]);
  await expect(page.getByLabel("Undo")).toBeDisabled();
  for (let edit = 0; edit < 7; edit++) await page.keyboard.press("Control+y");
  await expect(steps(page)).toHaveText(drawn);

  await page.keyboard.press("Control+s");
  await page.getByLabel("Name, in the opened folder").fill("first");
  await page.keyboard.press("Enter");
  await expect(page.locator("#title .clipped")).toHaveText("first.aiv");
  expect(folder.run("check", "first.aiv").status).toBe(0);
  folder.run("convert", "first.aiv", "first.aivjson");
  const { frames, miscItems } = JSON.parse(folder.read("first.aivjson"));
  const summary = frames.map((frame) => [frame.itemType, frame.tilePositionOfsets.length]);
  expect(summary).toEqual([
    [61, 1],
    [144, 1],
    [25, 139],
    [106, 20],
    [54, 1],
    [54, 1],
    [186, 1],
    [99, 6],
  ]);
  expect([4, 5].flatMap((at) => frames[at].tilePositionOfsets)).toEqual(
    [
      [33, 33],
      [56, 33],
    ].map(position),
  );
  expect(miscItems).toEqual([{ positionOfset: position([30, 40]), itemType: 7, number: 0 }]);
});

for (const name of ["Community_Abbot1.aiv", "Community_Abbot1.aivjson"]) {
  test(`a real ${name} is edited, and only that edit shows in diff`, async ({ page, folder, view }) => {
    test.skip(!CORPUS, "needs WORLDKILN_CORPUS");
    const original = join(CORPUS, "castles/pairs", name);
    folder.write(name, readFileSync(original));
    await view(name);
    await press(page, "Save");
    await expect(page.locator(".toast")).toContainText("Saved");
    expect(folder.read(name).equals(readFileSync(original))).toBe(true);
    await page.getByRole("slider", { name: "Step" }).fill("20");
    await choose(page, "statue");
    await stroke(page, [3, 3]);
    await save(page);
    expect(folder.json("diff", original, name).changes).toMatchObject([{ code: "item-added", step: 21, x: 2, y: 2 }]);
  });
}

test("a collision is refused, and findings come and go with the edits", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  await choose(page, "barracks");
  await hover(page, [38, 38]);
  await expect(page.locator("#hint")).toHaveText("The yard of the barracks would run into the keep of step 1");
  await stroke(page, [38, 38]);
  await expect(page.locator(".toast")).toContainText("would run into the keep");

  await choose(page, "bakery");
  await stroke(page, [20, 20]);
  await choose(page, "moat");
  await page.keyboard.press("r");
  await stroke(page, [16, 16], [23, 23]);
  await expect(steps(page)).toHaveText(["Keep", "Bakery", "Moat × 28"]);
  const finding = page.getByRole("region", { name: "Findings" }).getByRole("button", { name: /bakery/ });
  await finding.click();
  await expect(page.locator(".chosen")).toHaveText("1 piece selected");
  await page.keyboard.press("Delete");
  await expect(finding).toHaveCount(0);
});

test("things are selected, moved, copied and erased, and stacked markers are each picked", async ({
  page,
  folder,
  view,
}) => {
  await openKeep(folder, view);
  await choose(page, "well");
  await stroke(page, [10, 10]);
  for (const marker of ["slave", "knight", "flag"]) {
    await choose(page, marker);
    await stroke(page, [30, 30]);
  }
  await page.keyboard.press("v");
  await expect(page.locator("#detail")).toHaveText("Knight marker · Slave marker · Flag marker");
  await stroke(page, [10, 10], [20, 10]);
  await expect(page.locator("#detail")).toHaveText("Well, step 2");
  await page.keyboard.press("ArrowDown");
  await hover(page, [20, 12]);
  await expect(page.locator("#detail")).toHaveText("Well, step 2");
  await page.keyboard.press("Control+c");
  await page.keyboard.press("Control+v");
  await stroke(page, [60, 20]);
  await expect(steps(page)).toHaveText(["Keep", "Well", "Well"]);
  await stroke(page, [30, 30]);
  await page.getByRole("group", { name: "On this tile" }).getByRole("button", { name: "Slave" }).click();
  await stroke(page, [30, 30], [32, 30]);
  await expect(page.locator("#detail")).toHaveText("Slave marker");
  await stroke(page, [28, 28], [31, 31]);
  await expect(page.locator(".chosen")).toHaveText("2 pieces selected");
  await page.keyboard.press("Delete");
  await page.keyboard.press("e");
  await stroke(page, [55, 20], [65, 20]);
  await expect(steps(page)).toHaveText(["Keep", "Well"]);
  await save(page);
  const { frames, miscItems } = JSON.parse(folder.read("mine.aivjson"));
  expect(frames[1].tilePositionOfsets).toEqual([position([19, 10])]);
  expect(miscItems).toEqual([{ positionOfset: position([32, 30]), itemType: 13, number: 0 }]);
});

test("steps are inserted, dragged, deleted, paused and played, also by keyboard alone", async ({
  page,
  folder,
  view,
}) => {
  await openKeep(folder, view);
  for (const item of ["well", "inn", "mill"]) {
    await choose(page, item);
    for (const key of ["Shift+ArrowUp", "Shift+ArrowUp", "Shift+ArrowUp", "Enter"]) await page.keyboard.press(key);
  }
  await expect(steps(page)).toHaveText(["Keep", "Well", "Inn", "Mill"]);
  await step(page, 4).dragTo(step(page, 2), { targetPosition: { x: 60, y: 3 } });
  await expect(steps(page)).toHaveText(["Keep", "Mill", "Well", "Inn"]);
  await page.getByLabel("Insert an empty step").click();
  await expect(steps(page)).toHaveText(["Keep", "Mill", "Empty", "Well", "Inn"]);
  await page.getByRole("listbox").press("Alt+ArrowDown");
  await expect(steps(page)).toHaveText(["Keep", "Mill", "Well", "Empty", "Inn"]);
  await page.getByLabel("Delete step 4").click();
  for (const number of [2, 3, 2]) await page.getByLabel(`Pause after step ${number}`).click();
  await expect(page.getByLabel("Pause after step 2")).toHaveAttribute("aria-pressed", "false");
  await page.getByLabel("A pause lasts").fill("250");
  await page.keyboard.press("Enter");
  await save(page);
  const { frames, pauseDelayAmount } = JSON.parse(folder.read("mine.aivjson"));
  expect(frames.map((frame) => [frame.itemType, frame.shouldPause])).toEqual([
    [61, false],
    [74, false],
    [330, true],
    [92, false],
  ]);
  expect(pauseDelayAmount).toBe(250);
  await page.getByRole("slider", { name: "Step" }).fill("1");
  await expect(page.locator(".position")).toHaveText("Step 1 of 4");
  await press(page, "Play");
  await expect(page.locator(".position")).toHaveText("Step 4 of 4");
});

test("unsaved work survives Esc and a reload, and a changed file is not overwritten unasked", async ({
  page,
  folder,
  view,
}) => {
  const { writeElsewhere } = await openKeep(folder, view);
  await choose(page, "low wall");
  await stroke(page, [10, 10], [14, 10]);
  await hover(page, [10, 20]);
  await page.mouse.down();
  await hover(page, [14, 20]);
  for (let times = 0; times < 4; times++) await page.keyboard.press("Escape");
  await page.mouse.up();
  await expect(steps(page)).toHaveText(["Keep", "Low wall × 5"]);

  const warning = page.waitForEvent("dialog").then((dialog) => dialog.accept().then(() => dialog.type()));
  await page.reload();
  expect(await warning).toBe("beforeunload");
  await expect(steps(page)).toHaveText(["Keep", "Low wall × 5"]);
  await expect(page.getByLabel("Undo")).toBeEnabled();

  await writeElsewhere("mine.aivjson", "changed elsewhere");
  await press(page, "Save");
  await expect(page.getByRole("dialog")).toContainText("changed on disk");
  await page.keyboard.press("Escape");
  expect(`${folder.read("mine.aivjson")}`).toBe("changed elsewhere");
  await press(page, "Save");
  await press(page, "Overwrite");
  await expect(page.locator(".chip.unsaved")).toBeHidden();
  expect(JSON.parse(folder.read("mine.aivjson")).frames).toHaveLength(2);
});

test("saving for the other edition asks before it loses anything", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  await choose(page, "bedouin");
  await stroke(page, [10, 10]);
  await press(page, "Save as…");
  await press(page, "Classic (.aiv)");
  await page.getByRole("dialog").getByRole("button", { name: "Save" }).click();
  await expect(page.getByRole("dialog")).toContainText("Bedouin stockade");
  await press(page, "Go on without it");
  await expect(page.locator("#title .clipped")).toHaveText("mine.aiv");
  await expect(steps(page)).toHaveText(["Keep", "Mercenary post"]);
});

test("redrawing only what changed gives the picture that a whole redraw gives", async ({ page, folder, view }) => {
  folder.addSamples();
  await view("castle/kilnhold.aiv");
  const picture = async () => {
    await page.keyboard.press("h");
    await page.mouse.move(0, 0);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve))));
    return page.locator("canvas").evaluate((canvas) => canvas.toDataURL());
  };
  await step(page, 66).waitFor();
  const untouched = await picture();
  await choose(page, "high wall");
  await stroke(page, [31, 40], [31, 44]);
  await choose(page, "barracks");
  await stroke(page, [84, 22]);
  await expect(step(page, 68)).toBeInViewport();
  await page.keyboard.press("e");
  await stroke(page, [23, 40]);
  await expect(page.getByText("Moat × 157")).toBeVisible();
  await picture();
  for (let back = 0; back < 6; back++) await page.keyboard.press(",").then(picture);
  const patched = await picture();
  await page.keyboard.press("+");
  await picture();
  await page.keyboard.press("0");
  expect(patched !== untouched && patched === (await picture())).toBe(true);
});
