import { expect } from "@playwright/test";
import { answers, downloaded, pick, run, settled, test, text, write } from "./support";

const ROOM = "kind Lamp reaches square 1\ngrid 4x6\ncount covered";

test("the keyboard asks why, and changes the text", async ({ page }) => {
  await run(page, ROOM);
  await pick(page, 1, 2);
  await expect(page.locator("#why")).toContainText("1,2 is uncovered");
  await page.selectOption("#tool", "Lamp");
  await page.locator("#viewport").press("Enter");
  await expect(answers(page)).toHaveText(["9"]);
  expect(await text(page)).toBe(ROOM.replace("4x6", "4x6\nplace Lamp at 1,2"));
  await expect(page.locator("#why")).toContainText("Lamp at 1,2, placed on line 3");
  await page.keyboard.press("ControlOrMeta+z");
  await expect(answers(page)).toHaveText(["0"]);
  expect(await text(page)).toBe(ROOM);
});

test("a click finds its cell after a pan and a zoom, and a second click takes the wall away", async ({ page }) => {
  await run(page, ROOM.replace("covered", "wall"));
  await page.selectOption("#tool", "(wall)");
  await pick(page, 2, 3);
  const middle = async () => {
    const box = (await page.locator("#cursor").boundingBox()) ?? { x: 0, y: 0, width: 0 };
    return [box.x + box.width / 2, box.y + box.width / 2, box.width] as const;
  };
  const [x, y, side] = await middle();
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + 90, y + 30);
  await page.mouse.up();
  await page.mouse.wheel(0, -150);
  await expect.poll(async () => (await middle())[2]).toBeGreaterThan(side);
  await page.mouse.click(x + 90, y + 30);
  await expect(answers(page)).toHaveText(["1"]);
  expect(await text(page)).toContain("wall 2,3");
  await expect(page.locator("#why")).toContainText("is a wall");
  await page.mouse.click(x + 90, y + 30);
  await expect(answers(page)).toHaveText(["0"]);
  expect(await text(page)).not.toContain("2,3");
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
  await page.keyboard.press("Enter");
  await pick(page, 0, 0);
  await expect(page.locator("#why")).toContainText("4872,6872");
});

test("a search shows its best layout so far, and Stop keeps it", async ({ page }) => {
  await write(page, "kind Lamp reaches disc 3; grid 40x40; cover all with Lamp within 100 seconds");
  await expect(page.locator("#status")).toHaveAttribute("data-state", "searching");
  await page.click("#stop");
  await expect(page.locator("#status")).toHaveText(/the best so far is kept/);
  const placed = [...((await answers(page).textContent()) ?? "").matchAll(/place Lamp at (\d+,\d+)/g)].map(
    (line) => line[1],
  );
  const sheet = (await downloaded(page, "(.csv)")).toString();
  expect(placed.length).toBeGreaterThan(50);
  expect([...sheet.matchAll(/Lamp,(\d+,\d+)/g)].map((row) => row[1]).sort()).toEqual(placed.sort());
  await pick(page, 0, 0);
  await expect(page.locator("#why")).toContainText("is covered by");
});

test("it fits a phone", async ({ page }) => {
  await page.setViewportSize({ width: 360, height: 740 });
  await page.selectOption("#scenes", "example:house");
  await settled(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});
