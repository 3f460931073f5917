// A write is exactly what the user sees, where they said.

import { castle, frame, HOVEL, openKeep, save, steps, stored, unsaved } from "./castles.js";
import { choose, delay, downloaded, exported, press, stroke } from "./driving.js";
import { expect, test } from "./fixtures.js";

const answer = (page, name) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click();

async function build(page, item, tile) {
  await choose(page, item);
  await stroke(page, tile);
}

test("a second tab follows the edits and the saves of the first", async ({ context, page, folder, view }) => {
  await openKeep(folder, view);
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(steps(other)).toHaveText(["Keep"]);
  await build(page, "well", [10, 10]);
  await expect(steps(other)).toHaveText(["Keep", "Well"]);
  await save(page);
  await expect(unsaved(other)).toBeHidden();
});

test("a tab that is behind neither saves nor discards what it never showed", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  await build(page, "well", [10, 10]);
  await expect(unsaved(page)).toBeVisible();
  const behind = await page.context().newPage();
  await delay(behind, "castle/revision", () => new Promise(() => {}));
  await behind.goto(page.url());
  await expect(steps(behind)).toHaveText(["Keep", "Well"]);

  await build(page, "inn", [20, 10]);
  await expect(steps(page)).toHaveCount(3);
  await press(behind, "Save");
  await expect(behind.locator(".toast")).toContainText("changed in another tab");
  await expect(steps(behind)).toHaveText(["Keep", "Well", "Inn"]);
  expect(`${folder.read("mine.aivjson")}`).toBe(castle());

  await build(page, "mill", [30, 10]);
  await expect(steps(page)).toHaveCount(4);
  await press(behind, "Discard changes");
  await answer(behind, "Discard");
  await expect(steps(behind)).toHaveText(["Keep", "Well", "Inn", "Mill"]);
});

test("a download for the other edition leaves the open castle as it is", async ({ page, folder, view }) => {
  await view();
  await page.locator("#notice").getByRole("button", { name: "New castle" }).click();
  await answer(page, "Definitive Edition");
  await build(page, "bedouin stockade", [10, 10]);
  await press(page, "Save as…");
  await answer(page, "Classic (.aiv)");
  await answer(page, "Download");
  folder.write("got.aiv", await downloaded(page, () => answer(page, "Go on without it")));
  await answer(page, "Close");
  expect(folder.json("info", "got.aiv").format).toBe("aiv");
  await expect(steps(page)).toHaveText(["Keep", "Bedouin stockade"]);
  await expect(page.locator("#title")).toHaveText(/castle1\.aivjson.*Unsaved/);
});

test("an extension that is typed picks the edition, and the original stays", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  await build(page, "well", [10, 10]);
  await page.keyboard.press("Control+Shift+s");
  await page.getByLabel("Name, in the opened folder").fill("mine.AIV");
  await page.keyboard.press("Enter");
  await expect(page.locator("#title .clipped")).toHaveText("mine.AIV");
  await expect(steps(page)).toHaveText(["Keep", "Well"]);
  expect([folder.json("info", "mine.AIV").format, `${folder.read("mine.aivjson")}`]).toEqual(["aiv", castle()]);
});

test("an export waits for the edits under way, and has them", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  await delay(page, "castle/edit", () => page.waitForTimeout(700));
  await build(page, "hovel", [12, 12]);
  const { frames } = JSON.parse(await exported(page, "Definitive Edition castle"));
  expect(frames[1]).toEqual(frame(HOVEL, [10, 10]));
  expect(stored(folder).frames).toHaveLength(1);
});

test("Ctrl+S saves what is typed in a field, and works over the bytes, which follow undo", async ({
  page,
  folder,
  view,
}) => {
  await openKeep(folder, view);
  await delay(page, "castle/edit", () => page.waitForTimeout(300));
  await page.getByLabel("A pause lasts").fill("257");
  await page.keyboard.press("Control+s");
  await expect(page.locator(".toast")).toContainText("Saved");
  expect(stored(folder).pauseDelayAmount).toBe(257);

  await press(page, "Bytes");
  const text = async () => (await page.locator(".letter").allTextContents()).join("");
  await expect.poll(text).toContain(":257,");
  await page.keyboard.press("Control+z");
  await expect.poll(text).toContain(":100,");
  await save(page);
  expect(`${folder.read("mine.aivjson")}`).toBe(castle());
  await expect(page.getByLabel("Redo")).toBeEnabled();
});

test("unsaved work is there again after the program was killed, or the site was left", async ({
  page,
  folder,
  view,
}) => {
  const { kill } = await openKeep(folder, view);
  await build(page, "well", [10, 10]);
  await expect(steps(page)).toHaveText(["Keep", "Well"]);
  page.on("dialog", (dialog) => dialog.accept());
  await kill();
  folder.write("another.aivjson", castle());
  await view();
  await expect(steps(page)).toHaveText(["Keep", "Well"]);
  await save(page);
  expect(stored(folder).frames).toHaveLength(2);
});
