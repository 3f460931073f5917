// The browser's part of benches/bench_viewer.py: node tests/browser/measure.js castle|texture PATH ROUNDS

import { readFileSync } from "node:fs";
import { chromium } from "@playwright/test";
import { findChromium } from "./chromium.js";
import { choose, hover, startViewer } from "./driving.js";

const [what, path, rounds] = process.argv.slice(2);
const PANS = ["ArrowLeft", "Shift+ArrowDown", "Shift+ArrowRight", "Shift+ArrowUp"];

/** Milliseconds from letting go of the button until the frame with the edit has been drawn. */
async function castle(page) {
  await page.locator("#current-step").waitFor();
  await choose(page, "high wall");
  await page.evaluate(() => {
    window.times = [];
    let start;
    addEventListener("pointerup", (event) => (start = event.timeStamp), true);
    const afterFrame = () => setTimeout(() => window.times.push(performance.now() - start));
    // The timeline's label is written anew with each answer to an edit, which also asks for the redraw.
    const label = document.querySelector("output.position");
    new MutationObserver(() => requestAnimationFrame(afterFrame)).observe(label, { childList: true });
  });
  for (let round = 0; round < Number(rounds); round++) {
    await hover(page, [2 * round, 0]);
    await page.mouse.down();
    await hover(page, [2 * round + 1, 0]);
    await page.waitForTimeout(150);
    await page.mouse.up();
    await page.waitForFunction((count) => window.times.length > count, round, { polling: 200 });
  }
  return { edits: await page.evaluate(() => window.times) };
}

/** Milliseconds from starting the program to the first tile and to the last, then memory while panning at each level. */
async function texture(page, started, server) {
  const settled = () => page.locator("#hint", { hasText: "Drag to pan" }).waitFor();
  await settled();
  const whole = Date.now() - started;
  const first = (await page.evaluate(() => window.firstTile)) - started;
  let tiles = 0;
  page.on("request", (request) => (tiles += request.postDataJSON()?.length ?? 0));
  await page.locator("canvas").focus();
  for (let round = 0; round < Number(rounds); round++) {
    await page.keyboard.press(round < 26 && round % 2 === 0 ? "+" : PANS[(round >> 4) % 4]);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    await settled();
  }
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1];
  return { first, whole, tiles, megabytes: (peak * 1024) / 1e6 };
}

const browser = await chromium.launch({ executablePath: findChromium() });
const page = await browser.newPage({ viewport: { width: 1366, height: 768 } });
await page.addInitScript(() => {
  const { drawImage } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
    window.firstTile ??= Date.now();
    drawImage.apply(this, parts);
  };
});
const started = Date.now();
const { server, address } = await startViewer(path);
try {
  await page.goto(address());
  console.log(JSON.stringify(await { castle, texture }[what](page, started, server)));
} finally {
  await browser.close();
  server.kill();
}
