// The browser's part of benches/bench_site.py: node tests/browser/measure-site.js start|texture|bake [PATH...]

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.js";
import { press, startJob } from "./driving.js";
import { dragFromDisk, startSite } from "./site.js";

const [what, ...paths] = process.argv.slice(2);
const [browser, site] = await Promise.all([chromium.launch({ executablePath: findChromium() }), startSite()]);
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.addInitScript(() => {
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
    if (document.title.includes("vtex_idx")) window.firstTile ??= Date.now();
    drawImage.apply(this, parts);
  };
  new MutationObserver(() => {
    if (window.firstPicture || !document.getElementById("current-step")) return;
    window.firstPicture = "due";
    requestAnimationFrame(() => setTimeout(() => (window.firstPicture = performance.now())));
  }).observe(document, { childList: true, subtree: true });
});
const when = async (name) => (await page.waitForFunction((name) => window[name] > 0 && window[name], name)).jsonValue();
const settle = () => page.getByRole("button", { name: /mp_outpost\.stbsp/ }).waitFor({ state: "attached" });

/** Milliseconds from the start of a first visit until the sample castle is drawn. */
const start = async () => ({ first: await when("firstPicture") });

/** Milliseconds from the drop to the first tile, and the peak memory of the tab's process after panning. */
async function texture() {
  await settle();
  const dropped = Date.now();
  await dragFromDisk(page, paths);
  const first = (await when("firstTile")) - dropped;
  await page.locator("canvas").focus();
  for (let round = 0; round < 60; round++) {
    await page.keyboard.press(round < 26 && round % 2 === 0 ? "+" : "Shift+ArrowDown");
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    await page.locator("#hint", { hasText: "Drag to pan" }).waitFor();
  }
  const { processInfo } = await (await browser.newBrowserCDPSession()).send("SystemInfo.getProcessInfo");
  const peak = ({ id }) => Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${id}/status`, "utf8"))[1]);
  return {
    first,
    megabytes: (Math.max(...processInfo.filter(({ type }) => type === "renderer").map(peak)) * 1024) / 1e6,
  };
}

/** Milliseconds from Start until the download is offered. */
async function bake() {
  await settle();
  await dragFromDisk(page, paths);
  await press(page, "Bake…");
  await page.getByRole("dialog").waitFor();
  const started = Date.now();
  await (await startJob(page)).locator(".primary").waitFor({ timeout: 0 });
  return { whole: Date.now() - started };
}

try {
  // The browser is still busy with its own start.
  await page.waitForTimeout(2000);
  await page.goto(site.address());
  console.log(JSON.stringify(await { start, texture, bake }[what]()));
} finally {
  await browser.close();
  site.stop();
}
