// A scratch folder, a viewer on it, and the rule that no test leaves an error in the console.

import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test as base, expect } from "@playwright/test";
import { BINARY, startViewer } from "./driving.js";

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
      addSamples: () => expect(run("demo", ".").status).toBe(0),
    });
    rmSync(root, { recursive: true });
  },

  /** Opens the scratch folder, or with `samples` no folder at all. */
  view: async ({ page, folder }, use) => {
    const [errors, servers] = [[], []];
    page.on("console", (message) => message.type() === "error" && errors.push(message.text()));
    page.on("pageerror", (error) => errors.push(error.stack));
    await use(async (file, { samples = false } = {}) => {
      const { server, address } = await startViewer(...(samples ? [] : [folder.path(".")]));
      servers.push(server);
      await page.goto(address(file));
      await expect(page.locator("#notice .waiting")).toHaveCount(0);
    });
    await page.close();
    servers.forEach((server) => server.kill());
    expect(errors).toEqual([]);
  },
});

export { expect };
