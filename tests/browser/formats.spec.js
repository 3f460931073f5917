import { readdirSync, readFileSync, rmSync } from "node:fs";
import { colours, delay, hover, middle, onScreen, panel } from "./driving.js";
import { CORPUS, expect, redraws, test } from "./fixtures.js";

test("every format draws, pans, zooms and says what is under the pointer", async ({ page, view }) => {
  await view(undefined, { samples: true });
  for (const extension of ["aiv", "aivjson", "vtex_idx", "worldDir", "worldMap", "stbsp"]) {
    await page.getByLabel("Search files").fill(`.${extension}`);
    await page.keyboard.press("Enter");
    await expect(page.locator("#title .clipped")).toHaveText(new RegExp(`\\.${extension}$`));
    await expect(page.locator("#notice")).toBeHidden();
    await expect.poll(() => colours(page)).toBeGreaterThan(25);
    const [x, y] = await middle(page);
    await page.mouse.move(x, y);
    await expect(page.locator("#place")).toHaveText(/^((game )?x -?\d+\s+y -?\d+|pixel \d+, \d+)$/);
    await expect(page.locator("#detail")).not.toBeEmpty();

    const [origin, unit] = [await onScreen(page, [0, 0]), await onScreen(page, [1, 0])];
    await page.mouse.down();
    await page.mouse.move(x + 40, y);
    await page.mouse.up();
    expect((await onScreen(page, [0, 0]))[0]).toBeCloseTo(origin[0] + 40);
    await redraws(page, () => page.mouse.wheel(0, -200));
    expect((await onScreen(page, [1, 0]))[0] - (await onScreen(page, [0, 0]))[0]).toBeGreaterThan(
      1.2 * (unit[0] - origin[0]),
    );
  }
});

test("a texture fetches the tiles in view, finds assets, and marks what is missing or damaged", async ({
  page,
  folder,
  view,
}) => {
  folder.addSamples();
  rmSync(folder.path("vtex/static.vtex1"));
  const level = folder.read("vtex/static.vtex0");
  folder.write("vtex/static.vtex0", level.fill(0xaa, 20, 60));
  await view("vtex/static.vtex_idx");
  await panel(page, "Findings").getByRole("button", { name: /row 0/ }).click();
  await expect(page.locator(".legend")).toContainText("Damaged tile");
  await page.getByRole("combobox").selectOption("1");
  await expect(page.locator(".legend")).toContainText("Missing tile");

  await page.getByRole("combobox").selectOption("0");
  for (let closer = 0; closer < 4; closer++) await page.getByLabel("Zoom in").click();
  await expect(page.locator("#hint")).toContainText("Drag to pan");
  const asked = [];
  await delay(page, "vtex/tiles", (tiles) => asked.push(...tiles.filter((tile) => tile.channels === "a")));
  await redraws(page, () =>
    page
      .getByRole("button", { name: "A", exact: true })
      .click()
      .then(() => page.keyboard.press("Tab")),
  );
  await expect(page.locator("#hint")).toContainText("Drag to pan");
  expect(asked.length).toBeGreaterThan(0);
  expect(asked.length).toBeLessThanOrEqual(4);

  await page.getByLabel("Search by asset id").fill("00113473");
  await page.keyboard.press("Enter");
  await page.mouse.move(...(await middle(page)));
  await expect(page.locator("#detail")).toContainText("asset 113473");
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByLabel("Export 113473.png").click()]);
  folder.run("vtex", "export", "vtex", "--asset", "113473", "--out-dir", "out");
  expect(readFileSync(await download.path()).equals(folder.read("out/113473.png"))).toBe(true);
});

test("a mini-map shows its zoom levels and names a missing tile", async ({ page, folder, view }) => {
  folder.addSamples();
  const name = readdirSync(folder.path("minimap/worldmapchunks")).sort().at(-1);
  rmSync(folder.path(`minimap/worldmapchunks/${name}`));
  await view("minimap/100.worldDir");
  await expect(page.locator(".legend")).toContainText("Missing tile");
  await redraws(page, () => page.getByLabel("Names").uncheck());
  await redraws(page, () => page.getByRole("group", { name: "Zoom level" }).getByRole("button").first().click());
  await panel(page, "Findings").getByRole("button", { name }).click();
  await expect(page.locator(".legend")).toContainText("Missing tile");
  await expect(panel(page, "Tiles").locator("[aria-current=true]")).toContainText("missing");
  await page.mouse.move(...(await middle(page)));
  await expect(page.locator("#detail")).toContainText(name);
});

test("streaming data shows heat maps, a cell's histogram and the level's outline", async ({ page, folder, view }) => {
  folder.addSamples();
  await view("stbsp/mp_outpost.stbsp");
  await redraws(page, () => page.getByLabel("Level outline").uncheck());
  await hover(page, [300, -300]);
  await page.mouse.down();
  await page.mouse.up();
  const { materials } = folder.json("stbsp", "query", "stbsp/mp_outpost.stbsp", "--at", "300,300");
  await expect(page.locator(".histogram")).toHaveCount(materials.length);
  await expect(page.locator(".histogram").first()).toHaveAttribute("title", materials[0].material);
  await page.getByLabel("Search materials").fill(materials[0].material);
  await redraws(page, () => page.keyboard.press("Enter"));
  await expect(page.locator(".legend")).toContainText(`finest bin of ${materials[0].material}`);
});

test("a mini-map has roads, and the game's coordinates under the pointer", async ({ page, folder, view }) => {
  folder.addSamples();
  await view("minimap/100.worldDir");
  await redraws(page, () => page.getByLabel("Roads").uncheck());
  await page.mouse.move(...(await middle(page)));
  await expect(page.locator("#place")).toContainText("game x");
});

test("maps and levels open like any other file", async ({ page, folder, view }) => {
  folder.addSamples();
  await view("stbsp/mp_outpost.bsp");
  await expect(panel(page, "About")).toContainText("Triangles");
  await redraws(page, () => page.getByRole("button", { name: /\.map/ }).click());
  await expect(panel(page, "About")).toContainText("Keeps");
});

test("a pack opens as lords, whose castles lead to the editor and back", async ({ page, folder, view }) => {
  folder.addSamples();
  for (const name of readdirSync(folder.path(".")))
    if (name !== "lords") rmSync(folder.path(name), { recursive: true });
  await view();
  const stoker = page.getByRole("region", { name: "Stoker" });
  await stoker.locator("summary").click();
  await expect(stoker).toContainText("add up to 90");
  await expect(stoker.locator("canvas")).toHaveAttribute("width", "100");
  const [card, picture] = [await stoker.boundingBox(), await stoker.locator("canvas").boundingBox()];
  expect(picture.y > card.y && picture.y + picture.height < card.y + card.height).toBe(true);
  await page.getByRole("region", { name: "Potter" }).locator(".thumbnail").last().dblclick();
  await expect(page.locator("#title")).toContainText("potter2.aiv");
  await page.goBack();
  await expect(stoker).toBeVisible();
});

test("a pack for UCP2 offers its choices", async ({ page, folder, view }) => {
  test.skip(!CORPUS, "needs WORLDKILN_CORPUS");
  folder.addFromCorpus("lords/ucp2-patch", "pack");
  await view();
  await expect(page.locator(".lord")).toHaveCount(16);
  await page.getByLabel("Castles").selectOption("Tatha");
  await expect(page.locator(".thumbnail").first()).toHaveAttribute("title", /Tatha/);
});
