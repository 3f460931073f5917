// Finds the system's Chromium, so that no browser has to be downloaded.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe", "msedge.exe"];

export function findChromium() {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => NAMES.map((name) => join(folder, name)));
  const found = process.env.WORLDKILN_CHROMIUM ?? onPath.find(existsSync);
  if (!found) throw new Error("no Chromium is on PATH; name one in WORLDKILN_CHROMIUM");
  return found;
}
