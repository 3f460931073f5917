// A scratch folder, a viewer on it, and the rule that no test leaves an error in the console.

import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { BINARY, stage, startViewer } from "./driving.js";
import { copySavesTo, openOnSite, putInBrowser, startSite } from "./site.js";

export const CORPUS = process.env.WORLDKILN_CORPUS;

/** The demo takes seconds, so it is written once. */
let samples;
process.on("exit", () => samples && rmSync(samples, { recursive: true }));

export const test = base.extend({
  /** Whether the page is the static site's, and not that of `worldkiln view`. */
  onSite: [false, { option: true }],

  // eslint-disable-next-line no-empty-pattern -- Playwright reads a fixture's needs from this pattern.
  folder: async ({}, use) => {
    const root = mkdtempSync(join(tmpdir(), "worldkiln-"));
    const path = (name) => join(root, name);
    const run = (...words) => spawnSync(BINARY, words, { cwd: root, encoding: "utf8" });
    await use({
      path,
      run,
      json: (...words) => JSON.parse(run(...words, "--json").stdout),
      read: (name) => readFileSync(path(name)),
      write: (name, bytes) => writeFileSync(path(name), bytes),
      addFromCorpus: (source, name) => cpSync(join(CORPUS, source), path(name), { recursive: true }),
      addSamples: () => {
        if (!samples) expect(run("demo", (samples = mkdtempSync(join(tmpdir(), "worldkiln-")))).status).toBe(0);
        cpSync(samples, root, { recursive: true });
      },
    });
    rmSync(root, { recursive: true });
  },

  /** Opens the scratch folder, or with `samples` no folder at all. It gives ways to kill the work and to change a file. */
  view: async ({ context, page, folder, onSite }, use) => {
    const [errors, servers, site] = [[], [], onSite && (await startSite())];
    const isServed = () => servers.every((server) => !server.killed);
    context.on("console", (message) => message.type() === "error" && isServed() && errors.push(message.text()));
    context.on("weberror", (error) => errors.push(error.error().stack));
    context.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || errors.push(request.url()),
    );
    if (site) await copySavesTo(context, folder.path("."));
    await use(async (file, { samples = false } = {}) => {
      if (site && !samples) await openOnSite(page, site, folder.path("."));
      const { server, address } = site || (await startViewer(...(samples ? [] : [folder.path(".")])));
      if (server) servers.push(server);
      await page.goto(address(file));
      await expect(page.locator("#title .clipped, #notice h2").first()).toBeVisible();
      await expect(page.locator("#notice .waiting")).toHaveCount(0);
      if (samples) await expect(page.getByRole("button", { name: /mp_outpost\.stbsp/ })).toBeAttached();
      const kill = () => (server ? server.kill("SIGKILL") && once(server, "close") : page.goto("about:blank"));
      const writeElsewhere = (name, bytes) => (
        folder.write(name, bytes),
        site && putInBrowser(page, folder.path("."), [name])
      );
      return { kill, site, writeElsewhere };
    });
    for (const each of context.pages()) await each.close();
    servers.forEach((server) => server.kill());
    if (site) site.stop();
    expect(errors).toEqual([]);
  },
});

/** Does something, and waits until the canvas shows something else. */
export async function redraws(page, action) {
  const pixels = () => stage(page).evaluate((canvas) => canvas.toDataURL());
  const before = await pixels();
  await action();
  await expect.poll(async () => (await pixels()) !== before).toBe(true);
}

export { expect };
