// The editor's tools.

import { area, castle, frame, HIGH_WALL, HOVEL, LOW_WALL, MOAT, openKeep, position } from "./castles.js";
import { save, step, steps, stored, unsaved, WELL } from "./castles.js";
import { choose, hover, panel, press, stroke } from "./driving.js";
import { CORPUS, expect, redraws, test } from "./fixtures.js";

async function draw(page, item, key, ...tiles) {
  await choose(page, item);
  await page.keyboard.press(key);
  await stroke(page, ...tiles);
}

test("what is drawn over a wall or a moat takes its place in the order", async ({ page, folder, view }) => {
  const frames = [frame(LOW_WALL, ...area([10, 20], [39, 20])), frame(MOAT, ...area([10, 60], [29, 64]))];
  await openKeep(folder, view, [...frames, frame(WELL, [70, 70])]);
  await draw(page, "high wall", "l", [10, 20], [14, 20]);
  await draw(page, "small gate A", "b", [30, 20]);
  await draw(page, "drawbridge", "b", [20, 62]);
  await expect(steps(page)).toHaveText([
    "Keep",
    "Low wall × 20",
    "Small gate A",
    "High wall × 5",
    "Moat × 75",
    "Drawbridge",
    "Well",
  ]);
});

test("a wide brush, a circle, a fill, and markers along a line and a rectangle", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  await choose(page, "moat");
  for (const key of "]]") await page.keyboard.press(key);
  await stroke(page, [10, 80], [19, 80]);
  await draw(page, "high wall", "r", [10, 10], [20, 16]);
  await draw(page, "pitch ditch", "g", [15, 13]);
  await draw(page, "low wall", "c", [75, 25], [85, 25]);
  await draw(page, "archer", "l", [10, 30], [30, 30]);
  await draw(page, "slave", "r", [60, 60], [70, 70]);
  await save(page);
  const { frames, miscItems } = stored(folder);
  expect(frames.slice(1, 4).map((each) => each.tilePositionOfsets.length)).toEqual([36, 32, 45]);
  const radii = frames[4].tilePositionOfsets.map((at) => Math.hypot((at % 100) - 75, 99 - Math.floor(at / 100) - 25));
  expect([radii.length > 55, radii.every((radius) => Math.abs(radius - 10) < 1.5)]).toEqual([true, true]);
  const archers = miscItems.filter(({ itemType }) => itemType === 6).map(({ positionOfset }) => positionOfset);
  expect(archers).toEqual([10, 15, 20, 25, 30].map((x) => position([x, 30])));
  expect(miscItems).toHaveLength(10);
});

test("a selection is turned, mirrored, and kept as a stamp for another castle", async ({ page, folder, view }) => {
  folder.write("other.aivjson", castle());
  await openKeep(folder, view, [frame(144, [10, 10]), frame(HIGH_WALL, ...area([15, 12], [20, 12]))]);
  await page.keyboard.press("v");
  await stroke(page, [8, 8], [25, 18]);
  await press(page, "Turn right");
  await expect(steps(page)).toHaveText(["Keep", "Small gate B", "High wall × 6"]);
  await press(page, "Swap top and bottom");
  await save(page);
  expect(stored(folder).frames[1].tilePositionOfsets).toEqual([position([13, 13])]);

  await press(page, "Keep as a stamp");
  await page.getByRole("dialog").getByLabel("Name").fill("Barbican");
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "other.aivjson" }).click();
  await expect(steps(page)).toHaveText(["Keep"]);
  await press(page, "Barbican");
  await page.keyboard.press("t");
  await stroke(page, [70, 70]);
  await expect(steps(page)).toHaveText(["Keep", "Small gate A", "High wall × 6"]);
});

test("steps are searched, chosen by the many, moved, merged and split", async ({ page, folder, view }) => {
  const wall = (y) => frame(HIGH_WALL, ...area([10, y], [13, y]));
  await openKeep(folder, view, [
    frame(HOVEL, [20, 20]),
    wall(5),
    frame(HOVEL, [30, 20]),
    wall(7),
    frame(WELL, [5, 30]),
  ]);
  await page.getByLabel("Search steps").fill("house");
  await expect(steps(page)).toHaveText(["Hovel", "Hovel"]);
  await page.keyboard.press("Enter");
  await page.keyboard.press("Control+a");
  await press(page, "Move to step…");
  await page.getByRole("dialog").getByLabel("To step").fill("5");
  await page.keyboard.press("Enter");
  await page.getByLabel("Search steps").fill("");
  await expect(steps(page)).toHaveText(["Keep", "High wall × 4", "High wall × 4", "Well", "Hovel", "Hovel"]);

  await step(page, 2).click();
  await step(page, 3).click({ modifiers: ["Shift"] });
  await press(page, "Merge the chosen steps");
  await expect(steps(page)).toHaveText(["Keep", "High wall × 8", "Well", "Hovel", "Hovel"]);
  await page.keyboard.press("v");
  await stroke(page, [8, 3], [10, 8]);
  await page.getByLabel("Split off").click();
  await expect(steps(page)).toHaveText(["Keep", "High wall × 6", "High wall × 2", "Well", "Hovel", "Hovel"]);
});

test("a finding that a repair mends has a button, and so has a damaged file", async ({ page, folder, view }) => {
  folder.write("sound.aivjson", castle([frame(HOVEL, [10, 10])]));
  folder.write("junk.aivjson", castle([frame(9999, [20, 10]), frame(HOVEL, [10, 10])]));
  folder.run("convert", "sound.aivjson", "sound.aiv");
  const damaged = folder.read("sound.aiv");
  const { fields } = folder.json("inspect", "sound.aiv");
  const checksum = fields.flatMap((group) => group.fields ?? []).find(({ name }) => /crc/i.test(name));
  damaged[checksum.offset] ^= 1;
  folder.write("damaged.aiv", damaged);

  await view("junk.aivjson");
  await panel(page, "Findings").getByRole("button", { name: "Repair", exact: true }).click();
  await expect(page.getByRole("dialog")).toContainText("9999");
  await press(page, "Close");
  await expect(panel(page, "Findings")).not.toContainText("unknown-item");
  await press(page, "Undo");
  await expect(panel(page, "Findings")).toContainText("unknown-item");

  await page.getByRole("button", { name: "damaged.aiv" }).click();
  await page.getByRole("alert").getByRole("button", { name: "Repair" }).click();
  await press(page, "Close");
  await expect(unsaved(page)).toBeVisible();
  expect(folder.read("damaged.aiv").equals(damaged)).toBe(true);
  await save(page);
  expect(folder.run("check", "damaged.aiv").status).toBe(0);
});

test("the palette knows the players' words, and which way a gate leads", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  const words = { gatehouse: "Small gate A", "square tower": "Tower 4", house: "Hovel", armory: "Armoury" };
  for (const [word, name] of Object.entries(words)) {
    await choose(page, word);
    await expect(page.locator(".chosen")).toHaveText(name);
  }
  await page.getByLabel("Search items and markers").fill("small gate");
  const signs = panel(page, "Items").locator("[data-sign]");
  expect((await signs.evaluateAll((all) => all.map(({ dataset }) => dataset.sign))).sort()).toEqual(["↔", "↕"]);
});

test("on a real map, the fit is that of the command line and follows each edit", async ({ page, folder, view }) => {
  test.skip(!CORPUS, "needs WORLDKILN_CORPUS");
  folder.addFromCorpus("stronghold-maps/marshland.map", "marshland.map");
  await openKeep(folder, view, [frame(WELL, [46, 38])]);
  await redraws(page, () => page.getByLabel("Map", { exact: true }).selectOption("marshland.map"));
  await redraws(page, () => page.getByLabel("Player").selectOption("2"));
  await expect(page.locator(".verdict")).toContainText("Fits whole");
  await draw(page, "high wall", "r", [2, 2], [97, 97]);
  await expect(page.locator(".verdict")).toContainText("Free up to step 2");
  await save(page);
  const fit = folder.json("castle", "fit", "mine.aivjson", "--map", "marshland.map", "--player", "2");
  await expect(page.locator(".verdict")).toContainText(`${fit.blocked} of ${fit.tested} tiles blocked`);
  const blocked = panel(page, "Findings").getByRole("button", { name: /blocks step 3/ });
  const [{ x, y }] = fit.buildings;
  await blocked.first().click();
  await hover(page, [x, y]);
  await expect(page.locator("#detail")).toContainText("Blocked by");
  await press(page, "Undo");
  await expect(page.locator(".verdict")).toContainText("Fits whole");
});
