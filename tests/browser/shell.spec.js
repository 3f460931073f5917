import { readFileSync } from "node:fs";
import { colours, drop } from "./driving.js";
import { expect, test } from "./fixtures.js";

test("a damaged file shows its error, and what is readable", async ({ page, folder, view }) => {
  folder.addSamples();
  folder.write("cut.aiv", folder.read("castle/kilnhold.aiv").subarray(0, 43_000));
  await view("cut.aiv");
  const { error } = folder.json("info", "cut.aiv");
  await expect(page.getByRole("alert")).toContainText(error.message);
  await expect(page.getByRole("alert")).toContainText(error.fix.replaceAll("`", ""));
  await page.getByRole("button", { name: "Show what is readable" }).click();
  await expect(page.getByRole("treeitem").first()).toBeVisible();
  await expect(page.locator(".hex .caret").first()).toHaveAttribute("data-offset", `${error.offset}`);
});

test("fields and bytes select each other, and unexplained bytes are marked", async ({ page, folder, view }) => {
  folder.addSamples();
  const castle = folder.read("castle/kilnhold.aiv");
  folder.write("padded.aiv", Buffer.concat([castle, Buffer.from("stray")]));
  await view("padded.aiv");
  await page.keyboard.press("x");
  await page.locator(".byte[data-offset='13']").click();
  await expect(page.getByRole("treeitem", { selected: true })).toContainText(/version\s*200/);
  await expect(page.locator(".byte.selected")).toHaveText(["C8", "00", "00", "00"]);
  await page.getByRole("tree").press("ArrowUp");
  await expect(page.locator(".byte.selected")).toHaveText(["0E", "00", "00", "00"]);
  await page.getByRole("button", { name: "5 bytes unexplained" }).click();
  await expect(page.locator(".letter.unexplained")).toHaveText([..."stray"]);
});

test("an empty folder says so, a dropped file opens, and its name stays text", async ({ page, folder, view }) => {
  await view();
  await expect(page.locator("#notice")).toContainText("holds no file");
  folder.addSamples();
  const name = `<img src=x onerror="document.title='run'">&amp;.aiv`;
  await drop(page, [[name, folder.read("castle/kilnhold.aiv")]]);
  await expect(page.locator("#title .clipped")).toHaveText(name);
  await expect.poll(() => colours(page)).toBeGreaterThan(25);
  await expect(page.locator("img")).toHaveCount(1);
  await drop(page, [["mod.zip", [0x50, 0x4b, 3, 4, ...Array(30).fill(1)]]]);
  await expect(page.getByRole("alert")).toContainText("zip archive");
});

test("exports are what the command line writes", async ({ page, folder, view }) => {
  folder.addSamples();
  await view("castle/kilnhold.aiv");
  for (const [label, command, name] of [
    ["Definitive Edition castle", "convert", "kilnhold.aivjson"],
    ["Picture", "render", "kilnhold.png"],
  ]) {
    await page.getByRole("button", { name: "Export" }).click();
    const entry = page.locator("#exports").getByRole("button", { name: label });
    const [download] = await Promise.all([page.waitForEvent("download"), entry.click()]);
    folder.run(command, "castle/kilnhold.aiv", name);
    expect(download.suggestedFilename()).toBe(name);
    expect(readFileSync(await download.path()).equals(folder.read(name))).toBe(true);
  }
});

test("the theme follows the system until it is chosen, and a small window still holds everything", async ({
  page,
  view,
}) => {
  await page.emulateMedia({ colorScheme: "dark" });
  await page.setViewportSize({ width: 1024, height: 600 });
  await view(undefined, { samples: true });
  const corner = () =>
    page.locator("canvas").evaluate((canvas) => canvas.getContext("2d").getImageData(1, 1, 1, 1).data[0]);
  await expect.poll(corner).toBeLessThan(60);
  await page.getByLabel("Light or dark").click();
  await expect.poll(corner).toBeGreaterThan(200);
  for (const name of ["Keys", "Play", "Take an item", "Findings"]) {
    await expect(page.getByRole("button", { name, exact: true })).toBeInViewport({ ratio: 1 });
  }
  await page.keyboard.press("?");
  await expect(page.getByRole("dialog")).toContainText("Undo");
});
