// Files that come in, and files that go out.

import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { inflateSync } from "node:zlib";
import { expect } from "@playwright/test";
import { blueprint, darkRoom, GODOT_PROJECT, level, TILESET } from "./samples";
import {
  answers,
  downloaded,
  drop,
  fileNames,
  folderOf,
  MAIN,
  openFolder,
  ownScenes,
  PROGRAM,
  paste,
  run,
  settled,
  test,
  text,
} from "./support";

const WALLS = 'legend "Walls" wall\nimport "a.tmx"\ncount wall';
const withoutComments = (scene: string) => scene.replace(/^#.*\n/gm, "");

test("a map gets the scene of `scene new`, and keeps its files", MAIN, async ({ page }) => {
  const files = { "a.tmx": level("s.e#", "stone.tsx"), "stone.tsx": TILESET };
  await drop(page, files);
  const program = spawnSync(PROGRAM, ["new", "a.tmx"], { cwd: folderOf("game", files) });
  const scene = await text(page);
  expect(withoutComments(scene)).toBe(withoutComments(program.stdout.toString()));
  expect(scene).not.toContain("`scene ");
  await page.reload();
  await settled(page);
  await expect(page.locator("#status")).toHaveText(/held/);
  await expect(fileNames(page)).toHaveText(["a.tmx", "stone.tsx"]);
});

test("the scene and its picture can be downloaded", async ({ page }) => {
  await run(page, "grid 2x2");
  expect((await downloaded(page, ".scene")).bytes.toString()).toBe("grid 2x2");
  expect((await downloaded(page, ".svg")).bytes.toString()).toContain("<svg");
  expect((await downloaded(page, ".png")).bytes.subarray(1, 4).toString()).toBe("PNG");
});

test(
  "a newer file replaces the older one, a cut-off file does not, and files can be removed",
  MAIN,
  async ({ page }) => {
    await run(page, WALLS);
    await drop(page, { "a.tmx": level("#..") });
    await expect(answers(page)).toHaveText(["1"]);
    await drop(page, { "a.tmx": level("##.") });
    await expect(answers(page)).toHaveText(["2"]);
    await drop(page, { "a.tmx": level("###").slice(0, -120) });
    await expect(page.locator(".notice")).toContainText("Nothing was replaced");
    await page.reload();
    await expect(answers(page)).toHaveText(["2"]);
    await expect(ownScenes(page)).toHaveCount(1);
    await page.click("#file-count");
    await page.getByRole("button", { name: "Remove a.tmx" }).click();
    await expect(page.locator(".diagnostic")).toContainText("a.tmx");
    await page.reload();
    await expect(page.locator(".diagnostic")).toContainText("a.tmx");
  },
);

test("a cut-off tileset does not replace a good one, but a level that breaks the scene does", async ({ page }) => {
  await run(page, `kind A\n${WALLS}\nplace A at 1,0`);
  await drop(page, { "a.tmx": level("#..", "stone.tsx"), "stone.tsx": TILESET });
  await drop(page, { "stone.tsx": TILESET.slice(0, 30) });
  await expect(page.locator(".notice")).toContainText("Nothing was replaced");
  await drop(page, { "a.tmx": level("##.", "stone.tsx") });
  await expect(page.locator(".diagnostic")).toContainText("it is a wall");
});

test("a picked file that changes on the disk can still be read, and picked again", async ({ page }) => {
  await run(page, WALLS);
  const path = `${folderOf("game", { "a.tmx": level("#..") })}/a.tmx`;
  await page.setInputFiles("#file-picker", path);
  await expect(answers(page)).toHaveText(["1"]);
  writeFileSync(path, level("###."));
  await run(page, `${WALLS}\nprint 0`);
  await expect(answers(page)).toHaveText(["1", "0"]);
  await page.setInputFiles("#file-picker", path);
  await expect(answers(page)).toHaveText(["3", "0"]);
});

test("a tileset is matched by name to its map, and joins no other scene", async ({ page }) => {
  await run(page, WALLS);
  await drop(page, { "a.tmx": level("#..") });
  await drop(page, { "stone.tsx": TILESET });
  await expect(page.locator(".notice")).toContainText("not a map");
  await expect(fileNames(page)).toHaveText(["a.tmx"]);
  await drop(page, { "b.tmx": level("s.e#", "../art/stone.tsx"), "stone.tsx": TILESET });
  await expect(fileNames(page)).toHaveText(["../art/stone.tsx", "b.tmx"]);
  await expect(page.locator("#status")).toHaveText(/held/);
});

test("an error about a drop stays, and the missing tileset can follow", async ({ page }) => {
  await page.clock.install();
  const before = await text(page);
  await drop(page, { "b.tmx": level("s.e#", "stone.tsx") });
  await page.clock.fastForward("10:00");
  await expect(page.locator(".notice")).toContainText("stone.tsx");
  expect(await text(page)).toBe(before);
  await drop(page, { "stone.tsx": TILESET });
  await expect(fileNames(page)).toHaveText(["b.tmx", "stone.tsx"]);
  await expect(page.locator(".notice")).toHaveCount(0);
});

test("a missing or refused file comes with advice that can be followed on the page", async ({ page }) => {
  const files = { "a.json": '{"one": [[1, 0]], "two": [[1, 1]]}' };
  await drop(page, { "a.json": "{}" });
  await expect(page.locator(".notice")).toContainText("write an `import` of it with `as grid` before you drop it");
  await run(page, 'legend tile 1 wall\nimport "a.json" as grid at "/two"\ncount wall');
  await expect(page.locator(".diagnostic")).toContainText("drop it on this page");
  await drop(page, files);
  await expect(answers(page)).toHaveText(["2"]);
});

test("a folder that only a comment names starts a scene, which reads all of its levels", async ({ page }) => {
  await run(page, `${WALLS} # for a whole folder: import each "maps/*.tmx"`);
  await drop(page, { "a.tmx": level("#..") });
  await openFolder(page, "maps", { "1.tmx": level("s.e#"), "2.tmx": level("s#e."), "notes.txt": "Hello" });
  await expect(ownScenes(page)).toHaveCount(2);
  await expect(page.locator("#level option")).toHaveText(["maps/1.tmx", "maps/2.tmx"]);
  await expect(page.locator("#status")).toHaveAttribute("data-state", "failure");
  await page.locator(".level[data-state=failure] > .link").click();
  await expect(page.locator("#level")).toHaveValue("maps/2.tmx");
});

test("several loose levels are all read", async ({ page }) => {
  await drop(page, { "1.tmx": level("s.e#"), "2.tmx": level("s..e#") });
  await expect(page.locator("#level option")).toHaveText(["1.tmx", "2.tmx"]);
});

test("plain grids and a Godot project are taken", async ({ page }) => {
  await drop(page, { "1.txt": "#####\n#P.E#\n#####\n", "2.txt": "####\n#PE#\n####\n" });
  await expect(page.locator("#level option")).toHaveText(["1.txt", "2.txt"]);
  await openFolder(page, "game", GODOT_PROJECT);
  await expect(page.locator("#scenes option:checked")).toHaveText("game");
  await expect(page.locator("#picture")).toBeVisible();
  await expect(fileNames(page)).toHaveText(Object.keys(GODOT_PROJECT).map((path) => `game/${path}`));
});

test("a folder joins the scene that names it, and one of its levels can be replaced", async ({ page }) => {
  await run(page, 'legend "Walls" wall\nimport each "game/maps/*.tmx"\ncount wall');
  await openFolder(page, "maps", { "1.tmx": level("#.."), "2.tmx": level("##.") });
  await expect(answers(page)).toHaveText(["1", "2"]);
  await drop(page, { "1.tmx": level("###") });
  await expect(answers(page)).toHaveText(["3", "2"]);
  await expect(fileNames(page)).toHaveText(["game/maps/1.tmx", "game/maps/2.tmx"]);
});

test("a dropped scene finds its files from its own folder", async ({ page }) => {
  await openFolder(page, "game", {
    "checks/main.scene": 'use "rules.scene"\nimport "../maps/a.tmx"\ncount wall',
    "checks/rules.scene": 'legend "Walls" wall',
    "maps/a.tmx": level("##."),
  });
  await expect(answers(page)).toHaveText(["2"]);
  await expect(ownScenes(page)).toHaveText(["main"]);
});

test("a build shows its dark spots, and its export does not take its name", async ({ page }) => {
  await drop(page, { "house.schem": darkRoom() });
  await expect(page.locator("#listing")).toContainText("place Torch");
  expect((await downloaded(page, ".svg")).bytes.toString()).toContain("to cover: dark");
  expect((await downloaded(page, ".schem")).name).toBe("house-added.schem");
  expect(await text(page)).not.toContain("scene export");
  await expect(page.locator(".notice")).not.toContainText("`--");
});

test("a pasted blueprint gets poles, and is copied back", async ({ page }) => {
  await paste(page, blueprint([1, 13]));
  await expect(page.locator("#listing")).toContainText(/place \w+-pole/);
  await page.getByText("Download", { exact: true }).click();
  await page.getByText("Copy the blueprint").click();
  await expect(page.locator(".notice")).toContainText("copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  expect(inflateSync(Buffer.from(copied.slice(1), "base64")).toString()).toContain("electric-pole");
});
