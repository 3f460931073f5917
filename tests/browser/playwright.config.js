import { defineConfig } from "@playwright/test";
import { findChromium } from "./chromium.js";

export default defineConfig({
  outputDir: "../../test-results",
  reporter: "list",
  workers: 1,
  retries: process.env.CI ? 2 : 0,
  timeout: 90_000,
  expect: { timeout: 15_000 },
  forbidOnly: true,
  projects: [
    { name: "server", testIgnore: "site.spec.js" },
    { name: "site", use: { onSite: true } },
  ],
  use: { viewport: { width: 1366, height: 680 }, launchOptions: { executablePath: findChromium() } },
});
