// Finds the system's browsers, so that none has to be downloaded.

import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome.exe", "msedge.exe"];

export function findProgram(variable, names) {
  const onPath = process.env.PATH.split(delimiter).flatMap((folder) => names.map((name) => join(folder, name)));
  const found = process.env[variable] ?? onPath.find(existsSync);
  if (!found) throw new Error(`no ${names[0]} is on PATH; name one in ${variable}`);
  return found;
}

export const findChromium = () => findProgram("WORLDKILN_CHROMIUM", NAMES);
