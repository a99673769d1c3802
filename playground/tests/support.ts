import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { test as base, expect, type Page } from "@playwright/test";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.SCENE ?? `${ROOT}target/debug/scene`;

/** Every test starts on the first screen, and fails if the page throws or asks any other site for anything. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    await page.context().route(
      (url) => url.protocol.startsWith("http") && url.origin !== baseURL,
      (route) => {
        faults.push(route.request().url());
        return route.abort();
      },
    );
    await page.goto("/");
    await settled(page);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const settled = (page: Page) =>
  expect(page.locator("#status")).toHaveAttribute("data-state", /passed|failure|error/);

export const answers = (page: Page) => page.locator(".answer pre");

export const text = async (page: Page) => (await page.locator(".cm-line").allTextContents()).join("\n");

export async function write(page: Page, scene: string): Promise<void> {
  await page.locator("#status").evaluate((status) => status.setAttribute("data-state", "running"));
  await page.locator(".cm-content").focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.insertText(scene);
}

export async function run(page: Page, scene: string): Promise<void> {
  await write(page, scene);
  await settled(page);
}

export async function downloaded(page: Page, label: string): Promise<Buffer> {
  await page.getByText("Download", { exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: label }).click(),
  ]);
  return readFile(await download.path());
}

/** Picks a cell of the board with the arrow keys. */
export async function pick(page: Page, row: number, column: number): Promise<void> {
  await page.locator("#viewport").focus();
  const keys = [
    "Shift+ArrowUp",
    "Shift+ArrowLeft",
    ...Array(row).fill("ArrowDown"),
    ...Array(column).fill("ArrowRight"),
  ];
  for (const key of keys) await page.keyboard.press(key);
}
