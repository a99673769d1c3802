import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

export default defineConfig({
  testDir: "tests",
  timeout: 400_000,
  expect: { timeout: 120_000 },
  workers: 1,
  reporter: "list",
  use: {
    viewport: { width: 1400, height: 860 },
    actionTimeout: 120_000,
    screenshot: "only-on-failure",
    launchOptions: {
      executablePath: process.env.CHROMIUM ?? execSync("command -v chromium").toString().trim(),
      args: ["--disable-gpu", "--disable-quic"],
    },
  },
});
