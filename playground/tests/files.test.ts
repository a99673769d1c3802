import { spawnSync } from "node:child_process";
import { deflateSync, inflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { answers, downloaded, PROGRAM, ROOT, run, settled, test, text } from "./support";

const LEVELS = `${ROOT}tests/scenes/levels`;

test("a map with its tileset gets the scene of `scene new`, and keeps its files", async ({ page }) => {
  await page.setInputFiles("#file-picker", [`${LEVELS}/tile-ids-of.tsx`, `${LEVELS}/tile-ids-of.tmx`]);
  await expect(page.locator("#files")).toContainText("tile-ids-of.tmx");
  const program = spawnSync(PROGRAM, ["new", "tile-ids-of.tmx"], { cwd: LEVELS });
  expect((await downloaded(page, "(.scene)")).toString()).toBe(program.stdout.toString());
  await page.reload();
  await settled(page);
  await expect(page.locator("#status")).not.toHaveAttribute("data-state", "error");
  expect((await downloaded(page, "(.svg)")).toString()).toContain("<svg");
  expect((await downloaded(page, "(.png)")).subarray(1, 4).toString()).toBe("PNG");
});

test("a folder gives a board for each of its maps", async ({ page }) => {
  await run(page, 'legend tile 0 wall\nimport each "import-each/*.tmx"\nprint "$file"');
  await page.setInputFiles("#folder-picker", `${LEVELS}/import-each`);
  await expect(page.locator("#turn option")).toHaveCount(3);
  await page.selectOption("#turn", "import-each/level2.tmx");
  await expect(page.locator("#picture")).toBeVisible();
});

test("a dropped file that the scene names joins it", async ({ page }) => {
  await run(page, 'kind A; grid 3x3; import "a.csv"; list A');
  const dataTransfer = await page.evaluateHandle(() => {
    const transfer = new DataTransfer();
    transfer.items.add(new File(["kind,row,column\nA,1,2\n"], "a.csv"));
    return transfer;
  });
  await page.dispatchEvent(".cm-content", "drop", { dataTransfer });
  await expect(answers(page)).toHaveText(["1,2"]);
});

test("a file that cannot be imported is a message, and replaces nothing", async ({ page }) => {
  await run(page, "print 1");
  await page.setInputFiles("#file-picker", {
    name: "a.schem",
    mimeType: "application/octet-stream",
    buffer: Buffer.from("no"),
  });
  await expect(page.locator("#toast")).toContainText("a.schem");
  expect(await text(page)).toBe("print 1");
});

test("a pasted blueprint gets poles, and is copied back", async ({ page }) => {
  const entities = [1.5, 13.5].map((x, at) => ({
    entity_number: at + 1,
    name: "assembling-machine-1",
    position: { x, y: 1.5 },
  }));
  const blueprint = `0${deflateSync(JSON.stringify({ blueprint: { item: "blueprint", version: 2 ** 49, entities } })).toString("base64")}`;
  await page.evaluate((pasted) => navigator.clipboard.writeText(pasted), blueprint);
  await page.locator(".cm-content").press("ControlOrMeta+v");
  await expect(page.locator("#listing")).toContainText("place Medium-pole");
  await settled(page);
  await page.getByText("Download", { exact: true }).click();
  await page.getByText("Copy the blueprint").click();
  await expect(page.locator("#toast")).toContainText("copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(inflateSync(Buffer.from(copied.slice(1), "base64")).toString()).toContain("medium-electric-pole");
});
