// Takes the screenshots of the docs from the built-in samples: node tests/browser/screenshots.js docs/images

import { join } from "node:path";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.js";
import { choose, hover, startViewer, stroke } from "./driving.js";

const [folder, theme] = process.argv.slice(2);

const SHOTS = {
  "viewer.png": [
    "castle/kilnhold.aiv",
    "light",
    async (page) => {
      await page.keyboard.press("+");
      await choose(page, "mercenary post");
      await page.getByLabel("Search items and markers").fill("");
      await page.locator("canvas").focus();
      await hover(page, [80, 64]);
    },
  ],
  "viewer-texture.jpg": ["vtex/static.vtex_idx", "dark", (page) => stroke(page, [3, 1])],
  "viewer-minimap.jpg": ["minimap/100.worldDir", "light", (page) => hover(page, [300, 300])],
  "viewer-streaming.png": [
    "stbsp/mp_outpost.stbsp",
    "dark",
    async (page) => {
      await page.getByRole("button", { name: "outpost/brick" }).click();
      await stroke(page, [300, -300]);
    },
  ],
  "viewer-bytes.png": [
    "castle/kilnhold.aiv",
    "light",
    async (page) => {
      await page.keyboard.press("x");
      await page.locator(".byte[data-offset='13']").click();
    },
  ],
};

const { server, address } = await startViewer();
const browser = await chromium.launch({ executablePath: findChromium() });
try {
  for (const [name, [file, colorScheme, arrange]] of Object.entries(SHOTS)) {
    const page = await browser.newPage({ viewport: { width: 1366, height: 768 }, colorScheme: theme ?? colorScheme });
    await page.goto(address(file), { waitUntil: "networkidle" });
    await arrange(page);
    await page.waitForTimeout(1000);
    await page.screenshot({ path: join(folder, name) });
    await page.close();
  }
} finally {
  await browser.close();
  server.kill();
}
