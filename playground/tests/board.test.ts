// Looking at the board.

import { expect, type Page } from "@playwright/test";
import {
  apply,
  cellPlaces,
  downloaded,
  LONG_SEARCH,
  MAIN,
  openExample,
  phase,
  pick,
  run,
  settled,
  test,
  text,
  write,
} from "./support";

const ROOM = "kind Lamp reaches square 1\ngrid 4x6\nplace Lamp at 0,0";

test("the first tool only looks", MAIN, async ({ page }) => {
  await run(page, ROOM);
  const at = await cellPlaces(page);
  await page.mouse.click(...at(1, 1));
  await expect(page.locator("#why")).toContainText("Lamp at 0,0, placed on line 3");
  await page.keyboard.press("Enter");
  await settled(page);
  expect(await text(page)).toBe(ROOM);
});

test("a long why can be read whole, and a click holds it", async ({ page }) => {
  await run(page, "kind A reaches all\ngrid 8x8\nplace A on all");
  const at = await cellPlaces(page);
  await page.mouse.click(...at(0, 0));
  await page.mouse.move(...at(5, 5));
  const why = page.locator("#why");
  await expect(why).toContainText("0,0 holds A");
  await expect(why).toContainText("A at 7,7");
  const height = async () => (await why.boundingBox())?.height ?? 0;
  const before = await height();
  await page.click("#why-more");
  expect(await height()).toBeGreaterThan(2 * before);
});

test("it shows a scenario's board, a layer, the view from above and a part of a vast board", async ({ page }) => {
  await run(page, 'kind A; grid 3x2x2 from 60,0,0; place A at 62,0,0\nscenario "walled" { wall 60,0,0 }');
  await pick(page, 0, 0);
  await expect(page.locator("#why")).toContainText("62,0,0 holds A");
  await page.locator("#layer").fill("1");
  await expect(page.locator("#why")).toContainText("61,0,0 is uncovered");
  await page.locator("#layer").fill("0");
  await page.selectOption("#scenario", ":walled");
  await expect(page.locator("#why")).toContainText("60,0,0 is a wall");
  await run(page, "grid 1_000_000 x 1_000_000");
  await page.fill("#centre", "5000,7000");
  const old = await page.locator("#picture").getAttribute("src");
  await page.keyboard.press("Enter");
  await expect(page.locator("#picture")).not.toHaveAttribute("src", old ?? "");
  await pick(page, 0, 0);
  await expect(page.locator("#why")).toContainText("4872,6872");
});

/** The words of the picture of a layer that follow its rulers. */
async function keyOfLayer(page: Page, layer: number): Promise<string[]> {
  await page.locator("#layer").fill(String(layer));
  const svg = (await downloaded(page, ".svg")).bytes.toString();
  return [...svg.matchAll(/>(\d+–\d+)</g)].map((match) => match[1] ?? "");
}

test("a heat map has one scale for all layers", async ({ page }) => {
  await run(page, "kind Lamp reaches light 20\ngrid 12x3x3\nplace Lamp at 0,0,0");
  await page.selectOption("#ground", "levels");
  const top = await keyOfLayer(page, 11);
  expect(top.at(-1)).toMatch(/–20$/);
  expect(await keyOfLayer(page, 0)).toEqual(top);
});

test("a field or a formula is shown as a heat map", async ({ page }) => {
  await run(page, "grid 3x3\nfield height\nset height to 1000 + row");
  const picture = async () => (await downloaded(page, ".svg")).bytes.toString();
  await page.selectOption("#ground", { label: "height" });
  expect(await picture()).toMatch(/>1,?002</);
  await page.selectOption("#ground", "formula");
  await page.fill("#formula", "heigt - 500");
  await page.keyboard.press("Enter");
  await expect(page.locator("#no-board")).toContainText("did you mean `height`?");
  await page.fill("#formula", "height - 500");
  await page.keyboard.press("Enter");
  expect(await picture()).toContain(">502<");
});

test("it fits a phone, held either way", async ({ page }) => {
  await openExample(page, "house");
  for (const size of [
    { width: 360, height: 740 },
    { width: 844, height: 390 },
  ]) {
    await page.setViewportSize(size);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(size.width);
    expect((await page.locator("#viewport").boundingBox())?.height).toBeGreaterThan(250);
  }
});

test("a board that was drawn in is fitted again when the phone is turned", async ({ page }) => {
  await page.setViewportSize({ width: 844, height: 390 });
  await apply(page, "Wall", 1, 3);
  await page.setViewportSize({ width: 390, height: 844 });
  await expect.poll(async () => (await page.locator("#picture").boundingBox())?.width).toBeLessThan(390);
});

test("on a phone the editor stays still while the state of the run changes", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  const height = () => page.locator("#results").evaluate((results) => results.clientHeight);
  const before = await height();
  await write(page, LONG_SEARCH);
  await phase(page, "searching");
  expect(await height()).toBe(before);
});

test("a text without a board offers no tools of an earlier one", async ({ page }) => {
  await run(page, "print 1");
  await expect(page.locator("#tools")).toBeHidden();
  await run(page, ROOM);
  await expect(page.locator("#tools")).toContainText("Lamp");
  await expect(page.locator("#tools")).toBeVisible();
});

test("a shrunken picture keeps all the lines between its cells", async ({ page }) => {
  await run(page, "grid 40x40");
  const lines = await page.locator("#picture").evaluate((image: HTMLImageElement) => {
    const { width, height } = image;
    const pen = Object.assign(document.createElement("canvas"), { width, height }).getContext("2d");
    pen?.drawImage(image, 0, 0, width, height);
    const linesAcross = (y: number) => {
      const reds = [...(pen?.getImageData(0, y, width, 1).data ?? [])].filter((_, at) => at % 4 === 0);
      return reds.filter((red, x) => red < 245 && (reds[x - 1] ?? 0) >= 245).length;
    };
    // Some rows of pixels lie on a line themselves.
    return Math.max(...[0, 3, 6].map((down) => linesAcross((height >> 1) + down)));
  });
  expect(lines).toBeGreaterThanOrEqual(41);
});
