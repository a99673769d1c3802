// Starts a real VS Code with the packed extension, on a copy of tests/workspace.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { test as base, type Page } from "@playwright/test";

/** `program` is the path of `scene`, or of a file that is not there. */
type Open = (program: string, flags: string[]) => Promise<void>;

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "security.workspace.trust.startupPrompt": "never",
};

export const test = base.extend<{ open: Open }>({
  open: async ({ page }, use) => {
    const home = mkdtempSync(join(tmpdir(), "scene-vscode-"));
    const workspace = join(home, "workspace");
    cpSync(join(__dirname, "workspace"), workspace, { recursive: true });
    const env = {
      ...process.env,
      PATH: `${process.env.CODE_SERVER_BIN}${delimiter}${process.env.PATH}`,
      XDG_CONFIG_HOME: home,
      XDG_DATA_HOME: home,
      // No marketplace is asked for anything.
      EXTENSIONS_GALLERY: "{}",
    };
    execFileSync("code-server", ["--install-extension", join(__dirname, "../scene.vsix")], { env });
    let stop = async (): Promise<void> => {};
    await use(async (program, flags) => {
      for (const [scope, settings] of Object.entries({ User: QUIET, Machine: { "scene.path": program } })) {
        mkdirSync(join(home, "code-server", scope), { recursive: true });
        writeFileSync(join(home, "code-server", scope, "settings.json"), JSON.stringify(settings));
      }
      const local = ["--auth=none", "--bind-addr=127.0.0.1:0", "--disable-telemetry", "--disable-update-check"];
      const server = spawn("code-server", [...local, ...flags], { env, detached: true });
      stop = async () => {
        if (server.pid) process.kill(-server.pid, "SIGKILL");
        await once(server, "exit");
      };
      let address: string | undefined;
      for await (const line of createInterface(server.stdout)) {
        address = line.match(/http:\/\/127\.0\.0\.1:\d+/)?.[0];
        if (address) break;
      }
      server.stdout.resume();
      await page.goto(`${address}/?folder=${workspace}`);
      await page.getByRole("treeitem", { name: "levels.scene" }).click();
    });
    await stop();
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  },
});

export async function runCommand(page: Page, title: string): Promise<void> {
  await page.keyboard.press("F1");
  await page.locator(".quick-input-box input").fill(`>${title}`);
  await page.locator(".quick-input-list").getByText(title, { exact: true }).first().click();
}
