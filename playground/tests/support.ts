import { mkdirSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { deflateRawSync } from "node:zlib";
import { test as base, expect, type Page } from "@playwright/test";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = process.env.SCENE ?? `${ROOT}target/debug/scene`;

/** Marks a test that also runs in Firefox. */
export const MAIN = { tag: "@main" };

/** A search that finds a layout at once, and then goes on until it is stopped. */
export const LONG_SEARCH = "kind Lamp reaches disc 3\ngrid 40x40\ncover all with Lamp within 1000 seconds\n";

/** A scene that runs for minutes: each of its scenarios takes nearly all the work that one may. */
export const LONG_RUN = Array.from(
  { length: 200 },
  (_, at) => `scenario "${at}" { repeat 200_000_000 { let $x = 1 } }`,
).join("\n");

/** Every test starts on the first screen, and fails if the page throws or asks any other site for anything. */
export const test = base.extend({
  page: async ({ page, baseURL }, use) => {
    const faults: string[] = [];
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("request", (request) => {
      const url = new URL(request.url());
      if (url.protocol.startsWith("http") && url.origin !== baseURL) faults.push(url.href);
    });
    await page.goto("/");
    await settled(page);
    await use(page);
    expect(faults).toEqual([]);
  },
});

export const phase = (page: Page, wanted: string) =>
  expect(page.locator("#results")).toHaveAttribute("data-phase", wanted);

/** Waits until the answers and the picture are those of the text as it stands. */
export async function settled(page: Page, wanted = "done"): Promise<void> {
  const isSettled = `#results[data-phase=${wanted}]`;
  await expect(page.locator(`body:has(${isSettled}):has(#board[aria-busy=false]) #reading[hidden]`)).toBeAttached();
}

export const answers = (page: Page) => page.locator(".answer pre");

export const text = async (page: Page) => (await page.locator("#editor .cm-line").allTextContents()).join("\n");

export const expectText = (page: Page, wanted: string) => expect.poll(() => text(page)).toBe(wanted);

async function fill(page: Page, box: string, contents: string): Promise<void> {
  await page.locator(`${box} .cm-content`).focus();
  await page.keyboard.press("ControlOrMeta+a");
  await page.keyboard.press("Delete");
  if (contents) await page.keyboard.insertText(contents);
}

export const write = (page: Page, scene: string) => fill(page, "#editor", scene);

export const writeInput = (page: Page, input: string) => fill(page, "#input", input);

export async function run(page: Page, scene: string): Promise<void> {
  await write(page, scene);
  await settled(page);
}

export async function openExample(page: Page, name: string): Promise<void> {
  await page.selectOption("#scenes", `example:${name}`);
  await expect.poll(() => page.evaluate(() => sessionStorage.getItem("current-scene"))).toBe(`example:${name}`);
  await settled(page);
}

export const ownScenes = (page: Page) => page.locator('#scenes optgroup[label="Your scenes"] option');

export const linkTo = (scene: string, input = "") =>
  `/#scene=${deflateRawSync(JSON.stringify({ text: scene, input })).toString("base64url")}`;

export async function downloaded(page: Page, label: string): Promise<{ name: string; bytes: Buffer }> {
  await page.getByText("Download", { exact: true }).click();
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: label, exact: true }).click(),
  ]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}

// Files

export type Files = Record<string, string | Buffer>;

/** Drops loose files on the editor. */
export async function drop(page: Page, files: Files): Promise<void> {
  const listed = Object.entries(files).map(([name, contents]) => ({ name, bytes: [...Buffer.from(contents)] }));
  await page.locator("#editor .cm-content").evaluate((editor, dropped) => {
    const dataTransfer = new DataTransfer();
    for (const { name, bytes } of dropped) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    editor.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
  }, listed);
  await settled(page);
}

/** Writes files into a folder of the test's own, and returns its path. */
export function folderOf(name: string, files: Files): string {
  const folder = test.info().outputPath(name);
  for (const [path, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), contents);
  }
  return folder;
}

export async function openFolder(page: Page, name: string, files: Files): Promise<void> {
  await page.setInputFiles("#folder-picker", folderOf(name, files));
  await settled(page);
}

export const fileNames = (page: Page) => page.locator("#file-list .link");

export async function paste(page: Page, pasted: string): Promise<void> {
  await page.evaluate((contents) => navigator.clipboard.writeText(contents), pasted);
  await page.locator("#editor .cm-content").press("ControlOrMeta+v");
  await settled(page);
}

// The board

export const chooseTool = (page: Page, name: string) =>
  page.locator("#tools").getByRole("button", { name, exact: true }).click();

/** Picks a cell of the picture with the arrow keys. */
export async function pick(page: Page, row: number, column: number): Promise<void> {
  await page.locator("#viewport").focus();
  const home = ["Shift+ArrowUp", "Shift+ArrowLeft", "Shift+ArrowUp", "Shift+ArrowLeft"];
  const keys = [...home, ...Array(row).fill("ArrowDown"), ...Array(column).fill("ArrowRight")];
  for (const key of keys) await page.keyboard.press(key);
}

/** Gives the place on the screen of the middle of each cell. */
export async function cellPlaces(page: Page): Promise<(row: number, column: number) => [number, number]> {
  await pick(page, 0, 0);
  const { x, y, width } = (await page.locator("#cursor").boundingBox()) ?? { x: 0, y: 0, width: 0 };
  return (row, column) => [x + (column + 0.5) * width, y + (row + 0.5) * width];
}

/** Uses a tool on one cell. */
export async function apply(page: Page, tool: string, row: number, column: number): Promise<void> {
  await chooseTool(page, tool);
  await pick(page, row, column);
  await page.keyboard.press("Enter");
  await settled(page);
}
