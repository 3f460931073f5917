// The browser's part of benches/bench_viewer.py: node tests/browser/measure.js castle|texture PATH ROUNDS
//
// Playwright has the browser record every request for it, which no user's does. Puppeteer can leave that off.

import { readFileSync } from "node:fs";
import { setTimeout as wait } from "node:timers/promises";
import puppeteer from "puppeteer-core";
import { findChromium } from "./chromium.js";
import { inWindow, startViewer } from "./driving.js";

const [what, path, rounds] = process.argv.slice(2);
const PANS = ["ArrowLeft", "Shift+ArrowDown", "Shift+ArrowRight", "Shift+ArrowUp"];

/** Milliseconds from letting go of the button until the frame with the edit has been drawn. */
async function castle(page) {
  await page.waitForSelector("#current-step");
  await page.type('[aria-label="Search items and markers"]', "high wall\n");
  const canvas = await page.$("#stage > canvas");
  const hover = async (x) => page.mouse.move(...(await canvas.evaluate(inWindow, [x + 0.5, 0.5])));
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
    await hover(2 * round);
    await page.mouse.down();
    await hover(2 * round + 1);
    await wait(150);
    await page.mouse.up();
    await wait(200);
    await page.waitForFunction((count) => window.times.length > count, { polling: 200 }, round);
  }
  return { edits: await page.evaluate(() => window.times) };
}

/** Milliseconds from starting the program to the first tile and to the last, then memory while panning at each level. */
async function texture(page, started, server) {
  const isSettled = () => document.querySelector("#hint")?.textContent.includes("Drag to pan");
  const settled = () => page.waitForFunction(isSettled, { polling: "mutation" });
  await settled();
  const whole = Date.now() - started;
  const first = (await page.evaluate(() => ((window.tiles = 0), window.firstTile))) - started;
  await page.focus("#stage > canvas");
  for (let round = 0; round < Number(rounds); round++) {
    const keys = round < 26 && round % 2 === 0 ? ["+"] : PANS[(round >> 4) % 4].split("+");
    for (const key of keys) await page.keyboard.down(key);
    for (const key of keys) await page.keyboard.up(key);
    await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(resolve)));
    await settled();
  }
  const peak = /VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${server.pid}/status`, "utf8"))[1];
  return { first, whole, tiles: await page.evaluate(() => window.tiles), megabytes: (peak * 1024) / 1e6 };
}

const browser = await puppeteer.launch({
  executablePath: findChromium(),
  args: process.getuid?.() === 0 ? ["--no-sandbox"] : [],
  networkEnabled: false,
  defaultViewport: { width: 1366, height: 768 },
});
const page = await browser.newPage();
await page.evaluateOnNewDocument(() => {
  const [{ drawImage }, { createImageBitmap }] = [CanvasRenderingContext2D.prototype, window];
  CanvasRenderingContext2D.prototype.drawImage = function (...parts) {
    window.firstTile ??= Date.now();
    drawImage.apply(this, parts);
  };
  window.createImageBitmap = (...parts) => (window.tiles++, createImageBitmap(...parts));
});
// A browser that has just started is still busy with itself.
await wait(2000);
const started = Date.now();
const { server, address } = await startViewer(path);
try {
  await page.goto(address());
  console.log(JSON.stringify(await { castle, texture }[what](page, started, server)));
} finally {
  await browser.close();
  server.kill();
}
