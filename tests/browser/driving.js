// Starting the viewer and working its canvas, for the tests, the benchmark and the screenshots.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createInterface } from "node:readline";

export const BINARY = resolve(process.env.WORLDKILN_BIN ?? "target/debug/worldkiln");

const scratch = mkdtempSync(join(tmpdir(), "worldkiln-drafts-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Without a path it shows the built-in samples. Unsaved work goes to a folder of this process, not to the user's. */
export async function startViewer(...path) {
  const env = { ...process.env, WORLDKILN_DRAFTS: scratch };
  const server = spawn(BINARY, ["view", ...path, "--port", "0", "--no-open"], {
    env,
    stdio: ["ignore", "pipe", "inherit"],
  });
  const failed = once(server, "close").then(([code]) => Promise.reject(new Error(`the viewer ended with ${code}`)));
  const [address] = await Promise.race([once(createInterface(server.stdout), "line"), failed]);
  return { server, address: (file) => (file ? `${address}#${new URLSearchParams({ file })}` : address) };
}

export const stage = (page) => page.locator("#stage > canvas");
export const panel = (page, name) => page.getByRole("region", { name });
export const press = (page, name) => page.getByRole("button", { name, exact: true }).click();

export async function middle(page) {
  const { x, y, width, height } = await stage(page).boundingBox();
  return [x + width / 2 + 3, y + height / 2 + 3];
}

/** Where a point of the picture is in the window. It runs in the page. */
export function inWindow(canvas, [x, y]) {
  const [centreX, centreY, scale] = canvas.dataset.camera.split(" ").map(Number);
  const { left, top, width, height } = canvas.getBoundingClientRect();
  return [left + width / 2 + (x - centreX) * scale, top + height / 2 + (y - centreY) * scale];
}

export const onScreen = (page, point) => stage(page).evaluate(inWindow, point);

export async function hover(page, [x, y]) {
  await page.mouse.move(...(await onScreen(page, [x + 0.5, y + 0.5])));
}

/** Presses on the first tile, drags through the others, and lets go. */
export async function stroke(page, first, ...others) {
  await hover(page, first);
  await page.mouse.down();
  for (const tile of others) await hover(page, tile);
  await page.mouse.up();
}

export async function choose(page, name) {
  await page.getByLabel("Search items and markers").fill(name);
  await page.keyboard.press("Enter");
}

/** How many colours the canvas has, counted coarsely. One with nothing on it has a few. */
export function colours(page) {
  return stage(page).evaluate((canvas) => {
    const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    return new Set(new Uint32Array(data.buffer).map((pixel) => pixel & 0xf0f0f0)).size;
  });
}

/** Drops files, each a name and its bytes, on the page. */
export async function drop(page, files) {
  const dataTransfer = await page.evaluateHandle(
    (files) => {
      const transfer = new DataTransfer();
      for (const [name, text] of files) transfer.items.add(new File([Uint8Array.fromBase64(text)], name));
      return transfer;
    },
    files.map(([name, bytes]) => [name, Buffer.from(bytes).toString("base64")]),
  );
  await page.dispatchEvent("body", "drop", { dataTransfer });
}

/** The bytes of the file that an action hands to the browser. */
export async function downloaded(page, action) {
  const [download] = await Promise.all([page.waitForEvent("download"), action()]);
  return readFileSync(await download.path());
}

export async function exported(page, name) {
  await press(page, "Export");
  return downloaded(page, () => page.locator("#exports").getByRole("button", { name }).click());
}

/** Calls `wait` with the body of each request of this name, and holds the request back until that is settled. */
export async function delay(page, name, wait) {
  await page.route(`**/api/${name}?*`, async (route) => {
    await wait(route.request().postDataJSON());
    await route.continue();
  });
  // The site sends its requests to a Worker, or to the tab that has the Worker.
  await page.exposeFunction(`before ${name}`, wait);
  const hold = (name) => {
    for (const { prototype } of [Worker, BroadcastChannel]) {
      const { postMessage } = prototype;
      prototype.postMessage = function (message, ...others) {
        if (message.name !== name) return postMessage.call(this, message, ...others);
        window[`before ${name}`](message.body).then(() => postMessage.call(this, message, ...others));
      };
    }
  };
  await page.addInitScript(hold, name);
  await page.evaluate(hold, name);
}

/** Starts a job from its dialog, and gives its card. */
export async function startJob(page) {
  await page.getByRole("dialog").getByRole("button", { name: "Start" }).click();
  return page.locator(".job").last();
}
