import { defineConfig } from "@playwright/test";
import { CHROMIUM } from "./scripts/programs.ts";

export default defineConfig({
  testDir: "tests",
  globalSetup: "./tests/setup.ts",
  workers: 1,
  // Nothing here is timed. The limits only end a test that hangs.
  timeout: 240_000,
  expect: { timeout: 90_000 },
  reporter: "list",
  use: { launchOptions: { executablePath: CHROMIUM } },
});
