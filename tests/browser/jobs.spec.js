// The long jobs give what the command line writes.

import { execFileSync } from "node:child_process";
import { readFileSync, rmSync } from "node:fs";
import { downloaded, drop, press, startJob } from "./driving.js";
import { CORPUS, expect, test } from "./fixtures.js";
import { filesUnder } from "./site.js";

const result = (page, card) => downloaded(page, () => card.getByRole("button", { name: "Download" }).click());

/** Unpacks an archive with another program, and holds it against a folder. */
function expectSameFiles(folder, archive, expected) {
  folder.write("got.zip", archive);
  execFileSync("python3", ["-m", "zipfile", "-e", folder.path("got.zip"), folder.path("got")]);
  const names = filesUnder(folder.path("got")).filter((name) => name !== "worldkiln-findings.csv");
  expect(names.sort()).toEqual(filesUnder(folder.path(expected)).sort());
  expect(names.filter((name) => !folder.read(`got/${name}`).equals(folder.read(`${expected}/${name}`)))).toEqual([]);
  for (const name of ["got.zip", "got", expected]) rmSync(folder.path(name), { recursive: true });
}

test("a folder converts to each format as on the command line", async ({ page, folder, view }) => {
  test.slow();
  folder.addSamples();
  if (CORPUS) folder.addFromCorpus("castles/ucp2-tatha", "castle/real");
  folder.run("convert", "castle/kilnhold.aiv", "documents/castle.json");
  folder.run("convert", "vtex/static.vtex_idx", "documents/index.json");
  folder.run("convert", "stbsp/plaza.stbsp", "documents/town.json");
  await view();
  for (const format of [
    "aivjson",
    "aiv",
    "json",
    "csv",
    "obj",
    "glb",
    "stbsp",
    "map",
    "worlddir",
    "worldmap",
    "vtex-index",
  ]) {
    await press(page, "Whole folder…");
    await press(page, "Convert");
    await page.getByLabel("Convert to").selectOption(format);
    await page.getByLabel("Drop what the format cannot hold").check();
    const card = await startJob(page);
    const archive = await result(page, card);
    const { stderr } = folder.run("convert", ".", "--to", format, "--allow-loss", "--out-dir", "out");
    await expect(card).toContainText(/converted [\d,]+ files?/.exec(stderr)[0].slice(1));
    expectSameFiles(folder, archive, "out");
    await card.getByRole("button", { name: "Close" }).click();
  }
});

test("a check of a folder counts as the command line does, and lists every finding", async ({ page, folder, view }) => {
  folder.addSamples();
  folder.write("=cut.aiv", folder.read("castle/kilnhold.aiv").subarray(0, 43_000));
  await view("castle/kilnhold.aiv");
  await page.getByRole("button", { name: "Whole folder…" }).dblclick();
  if (!(await page.getByRole("dialog").count())) await press(page, "Whole folder…");
  await expect(page.getByRole("dialog")).toHaveCount(1);
  const card = await startJob(page);
  const table = `${await result(page, card)}`;
  const { stdout, stderr } = folder.run("check", ".", "--json");
  await expect(card).toContainText(/checked (\d+ files: 1 error)/.exec(stderr)[1]);
  const findings = stdout
    .trim()
    .split("\n")
    .flatMap((line) => JSON.parse(line).findings);
  expect(table.trim().split("\n")).toHaveLength(1 + findings.length);
  expect(table).toContain("'=cut.aiv,error,truncated");
});

test("a pack is ported as on the command line", async ({ page, folder, view }) => {
  folder.addSamples();
  await view("lords/");
  await press(page, "Port…");
  const archive = await result(page, await startJob(page));
  folder.run("lord", "port", "lords", "--out-dir", "out");
  expectSameFiles(folder, archive, "out");
});

test("a dropped map is baked with the game's props, as on the command line", async ({ page, folder, view }) => {
  folder.addSamples();
  await view("castle/kilnhold.aiv");
  folder.run("vpk", "extract", "vpk/englishclient_mp_depot.bsp.pak000_dir.vpk", "maps/*", "--out-dir", "loose");
  await drop(
    page,
    ["mp_depot.bsp", "mp_depot_spawn.ent"].map((name) => [name, folder.read(`loose/maps/${name}`)]),
  );
  await press(page, "Bake…");
  await expect(page.getByLabel("The game's models")).toHaveValue("./");
  const card = await startJob(page);
  const baked = await result(page, card);
  await expect(card).toContainText("static props 40");
  folder.run("stbsp", "bake", "loose/maps/mp_depot.bsp", "out.stbsp", "--game", ".");
  expect(baked.equals(folder.read("out.stbsp"))).toBe(true);
});

test("a real map is baked as on the command line", async ({ page, folder, view }) => {
  test.skip(!CORPUS, "needs WORLDKILN_CORPUS");
  await view();
  const names = ["mp_couloire.bsp", "mp_couloire_spawn.ent"];
  await drop(
    page,
    names.map((name) => [name, readFileSync(`${CORPUS}/maps/${name}`)]),
  );
  await press(page, "Bake…");
  await page.getByLabel("Quality").selectOption("draft");
  const baked = await result(page, await startJob(page));
  folder.run("stbsp", "bake", `${CORPUS}/maps/${names[0]}`, "out.stbsp", "--quality", "draft");
  expect(baked.equals(folder.read("out.stbsp"))).toBe(true);
});

test("a job shows its progress, leaves the page usable, and can be cancelled", async ({ page, folder, view }) => {
  test.skip(!CORPUS, "needs WORLDKILN_CORPUS");
  folder.addSamples();
  folder.addFromCorpus("maps/mp_couloire.bsp", "mp_couloire.bsp");
  await view("mp_couloire.bsp");
  await press(page, "Bake…");
  await page.getByLabel("Quality").selectOption("reference");
  const card = await startJob(page);
  await expect.poll(() => card.locator("progress").evaluate(({ position }) => position)).toBeGreaterThan(0);
  await page.getByRole("button", { name: /^kilnhold\.aivjson/ }).click();
  await expect(page.getByRole("listbox").getByRole("option").first()).toBeVisible();
  await card.getByRole("button", { name: "Cancel" }).click();
  await expect(page.locator(".job")).toHaveCount(0);
  await expect.poll(() => page.workers().filter((worker) => worker.url().includes("side")).length).toBe(0);
});
