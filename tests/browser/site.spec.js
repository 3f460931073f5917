// What only the static site has: its ways to a folder, working offline, and Workers that can fail.

import puppeteer from "puppeteer-core";
import { castle, frame, HOVEL, openKeep, save, steps, stored, unsaved } from "./castles.js";
import { findProgram } from "./chromium.js";
import { choose, colours, downloaded, press, stroke } from "./driving.js";
import { expect, test } from "./fixtures.js";
import { dragFromDisk, putInBrowser, startSite } from "./site.js";

const answer = (page, name) => page.getByRole("dialog").getByRole("button", { name, exact: true }).click();
const title = (page) => page.locator("#title .clipped");

async function buildWell(page) {
  await choose(page, "well");
  await stroke(page, [10, 10]);
  await expect(steps(page)).toHaveText(["Keep", "Well"]);
}

async function pickToRead(page, path) {
  await press(page, "Open a folder");
  const [chooser] = await Promise.all([page.waitForEvent("filechooser"), answer(page, "To read")]);
  await chooser.setFiles(path);
}

test("it works after its host has gone", async ({ page, view }) => {
  const { site } = await view(undefined, { samples: true });
  await page.waitForFunction(() => navigator.serviceWorker.controller);
  site.stop();
  await page.reload();
  await page.getByRole("button", { name: /^mp_outpost\.bsp/ }).click();
  await press(page, "Bake…");
  await answer(page, "Start");
  await expect(page.getByRole("button", { name: "Download mp_outpost.stbsp" })).toBeVisible();
});

test("a folder that is picked to edit is saved in place, unless another program was there first", async ({
  page,
  folder,
  view,
}) => {
  await view(undefined, { samples: true });
  folder.write("mine.aivjson", castle());
  await putInBrowser(page, folder.path("."));
  await press(page, "Open a folder");
  await answer(page, "To edit");
  await expect(title(page)).toHaveText("mine.aivjson");
  await buildWell(page);
  await save(page);
  expect(stored(folder).frames).toHaveLength(2);

  await page.keyboard.press("Control+z");
  await expect(unsaved(page)).toBeVisible();
  folder.write("mine.aivjson", castle([frame(HOVEL, [20, 20]), frame(HOVEL, [30, 30])]));
  folder.write("new.aivjson", castle());
  await putInBrowser(page, folder.path("."));
  await page.keyboard.press("Control+s");
  await expect(page.getByRole("dialog")).toContainText("changed on disk");
  await answer(page, "Overwrite");
  await expect(unsaved(page)).toBeHidden();
  expect(`${folder.read("mine.aivjson")}`).toBe(castle());
  await expect(page.getByRole("button", { name: /^new\.aivjson/ })).toBeVisible();
});

test("a folder that is picked to read is saved as a download, and its work outlasts the tab", async ({
  context,
  page,
  folder,
  view,
}) => {
  const { site } = await view(undefined, { samples: true });
  folder.write("mine.aivjson", castle());
  await pickToRead(page, folder.path("."));
  await expect(title(page)).toHaveText("mine.aivjson");
  await buildWell(page);
  await page.close();

  const next = await context.newPage();
  await next.goto(site.address());
  await expect(steps(next)).toHaveText(["Keep", "Well"]);
  await next.keyboard.press("Control+s");
  expect(JSON.parse(await downloaded(next, () => answer(next, "Download"))).frames).toHaveLength(2);
  await expect(unsaved(next)).toBeHidden();
  expect(`${folder.read("mine.aivjson")}`).toBe(castle());
});

test("real folders and files can be dragged in, and levels join their index", async ({ page, folder, view }) => {
  folder.addSamples();
  await view(undefined, { samples: true });
  await dragFromDisk(page, [folder.path("minimap")]);
  await expect(page.locator(".folders")).toContainText("minimap");
  await expect(title(page)).toHaveText("100.worldDir");
  await dragFromDisk(page, [folder.path("vtex/static.vtex_idx")]);
  await expect(page.locator(".legend")).toContainText("Missing tile");
  await dragFromDisk(
    page,
    [0, 1, 2, 3, 4, 5, 6].map((level) => folder.path(`vtex/static.vtex${level}`)),
  );
  await expect(page.locator(".toast")).toContainText("Added 7 files");
  await expect(page.getByRole("region", { name: "Findings" })).toContainText("Nothing to report");
  await dragFromDisk(page, [folder.path("lords")]);
  await expect(page.getByRole("region", { name: "Stoker" })).toBeVisible();
});

test("a Worker that runs out of memory gives way to a fresh one, with the drafts", async ({ page, folder, view }) => {
  await openKeep(folder, view);
  await buildWell(page);
  const [[worker], shown] = [page.workers(), await page.getByRole("listbox").elementHandle()];
  // Its next question to the Worker makes the module stop, as it does when its memory cannot grow.
  await worker.evaluate(() => {
    TextDecoder.prototype.decode = () => {
      throw new RangeError();
    };
  });
  await expect(page.locator(".toast")).toContainText("ran out of memory");
  await shown.waitForElementState("hidden");
  await expect.poll(() => page.workers().length === 1 && page.workers()[0] !== worker).toBe(true);
  await expect(steps(page)).toHaveText(["Keep", "Well"]);
  await choose(page, "inn");
  await stroke(page, [20, 10]);
  await expect(steps(page)).toHaveText(["Keep", "Well", "Inn"]);
  await save(page);
  expect(stored(folder).frames).toHaveLength(3);
});

test("a second tab goes on when the first is closed", async ({ context, page, folder, view }) => {
  await openKeep(folder, view);
  await buildWell(page);
  const other = await context.newPage();
  await other.goto(page.url());
  await expect(steps(other)).toHaveText(["Keep", "Well"]);
  const shown = await other.getByRole("listbox").elementHandle();
  await page.close();
  await shown.waitForElementState("hidden");
  await expect(other.locator("#notice")).toBeHidden();
  await expect(steps(other)).toHaveText(["Keep", "Well"]);
  await save(other);
  expect(stored(folder).frames).toHaveLength(2);
});

// Playwright drives only a Firefox of its own making.
test("Firefox starts it, opens each format and bakes", async () => {
  test.slow();
  const executablePath = findProgram("WORLDKILN_FIREFOX", ["firefox", "firefox-esr", "firefox.exe"]);
  const [browser, site] = await Promise.all([puppeteer.launch({ browser: "firefox", executablePath }), startSite()]);
  try {
    const [page, errors] = [await browser.newPage(), []];
    page.on("pageerror", (error) => errors.push(error));
    await page.setViewport({ width: 1366, height: 680 });
    await page.goto(site.address());
    await page.waitForSelector(".row[title$='mp_outpost.stbsp']", { timeout: 60_000 });
    const canvas = { locator: (selector) => ({ evaluate: (look) => page.$eval(selector, look) }) };
    for (const extension of ["aiv", "aivjson", "map", "vtex_idx", "worldDir", "worldMap", "stbsp", "bsp"]) {
      await page.locator("[aria-label='Search files']").fill(`.${extension}`);
      await page.keyboard.press("Enter");
      await page.waitForSelector(`#title [title$='.${extension}'] + .chip`);
      await expect.poll(() => colours(canvas)).toBeGreaterThan(25);
    }
    await page.locator("#view-actions .primary").click();
    await page.locator("dialog .primary").click();
    await page.waitForSelector(".job .primary", { timeout: 60_000 });
    expect(errors).toEqual([]);
  } finally {
    await browser.close();
    site.stop();
  }
});
