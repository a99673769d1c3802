import { execSync } from "node:child_process";
import { defineConfig } from "@playwright/test";

const PORT = 4817;

const onPath = (...names: string[]) =>
  execSync(`${names.map((name) => `command -v ${name}`).join(" || ")} || true`)
    .toString()
    .trim();

const chromium = {
  permissions: ["clipboard-read", "clipboard-write"],
  launchOptions: {
    executablePath: process.env.CHROMIUM ?? onPath("chromium"),
    args: ["--disable-gpu", "--disable-quic"],
  },
};

/**
 * An ordinary Firefox, driven through WebDriver BiDi. Playwright is held at 1.64, since 1.66 sends a command that
 * Firefox 153 lacks (emulation.setMediaFeaturesOverride).
 */
const firefox = {
  browserName: "firefox",
  channel: "moz-firefox",
  launchOptions: { executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox") },
} as const;

export default defineConfig({
  testDir: "tests",
  timeout: 180_000,
  expect: { timeout: 60_000 },
  workers: 1,
  reporter: "list",
  projects: [
    { name: "chromium", testMatch: "*.test.ts", use: chromium },
    { name: "firefox", testMatch: "*.test.ts", grep: /@main/, use: firefox },
    { name: "speed", testMatch: "*.bench.ts", use: chromium },
  ],
  use: { baseURL: `http://127.0.0.1:${PORT}`, viewport: { width: 1360, height: 860 } },
  webServer: { command: `npx vite preview --host 127.0.0.1 --port ${PORT} --strictPort`, port: PORT },
});
