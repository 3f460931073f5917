// A scratch folder, a viewer on it, and the rule that no test leaves an error in the console.

import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { BINARY, stage, startViewer } from "./driving.js";

export const CORPUS = process.env.WORLDKILN_CORPUS;

export const test = base.extend({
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
      addSamples: () => expect(run("demo", ".").status).toBe(0),
    });
    rmSync(root, { recursive: true });
  },

  /** Opens the scratch folder, or with `samples` no folder at all. It gives the running program. */
  view: async ({ context, page, folder }, use) => {
    const [errors, servers] = [[], []];
    const isServed = () => servers.every((server) => !server.killed);
    context.on("console", (message) => message.type() === "error" && isServed() && errors.push(message.text()));
    context.on("weberror", (error) => errors.push(error.error().stack));
    await use(async (file, { samples = false } = {}) => {
      const { server, address } = await startViewer(...(samples ? [] : [folder.path(".")]));
      servers.push(server);
      await page.goto(address(file));
      await expect(page.locator("#notice .waiting")).toHaveCount(0);
      return server;
    });
    for (const each of context.pages()) await each.close();
    servers.forEach((server) => server.kill());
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
