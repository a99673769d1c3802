// Nothing is lost: not by a reload, a second tab, a link, a Stop or a new version of the page.

import { expect, type Page } from "@playwright/test";
import { blueprint } from "./samples";
import {
  answers,
  cellPlaces,
  chooseTool,
  downloaded,
  drop,
  fileNames,
  LONG_SEARCH,
  linkTo,
  MAIN,
  ownScenes,
  paste,
  phase,
  run,
  settled,
  test,
  text,
  write,
  writeInput,
} from "./support";

async function secondTab(page: Page): Promise<Page> {
  const other = await page.context().newPage();
  await other.goto("/");
  await settled(other);
  return other;
}

test("work survives a reload, an example, a link and a new name", MAIN, async ({ page }) => {
  await run(page, "print 1");
  page.once("dialog", (dialog) => dialog.accept("Mine"));
  await page.click("#rename");
  await page.reload();
  await expect(answers(page)).toHaveText(["1"]);
  await page.selectOption("#scenes", "example:stealth");
  await expect.poll(() => text(page)).toContain("A stealth level");
  await page.goto(linkTo("print 2"));
  await expect(answers(page)).toHaveText(["2"]);
  await page.selectOption("#scenes", { label: "Mine" });
  await expect(answers(page)).toHaveText(["1"]);
});

const READER = 'kind A; grid 3x3; import "a.csv"; read $n; print $n; list A\n';
const SHEET = { "a.csv": "kind,row,column\nA,1,2\n" };

test("a file and an input from one tab survive typing in another", MAIN, async ({ page }) => {
  await run(page, READER);
  const other = await secondTab(page);
  await drop(other, SHEET);
  await writeInput(other, "5");
  await expect(answers(page)).toHaveText(["5", "1,2"]);
  await run(page, `${READER}print 9`);
  for (const tab of [page, other]) {
    await tab.reload();
    await expect(answers(tab)).toHaveText(["5", "1,2", "9"]);
  }
  await expect(ownScenes(page)).toHaveCount(1);
});

test("a tab that has missed another's changes overwrites none of them", async ({ page }) => {
  await run(page, READER);
  // A frozen tab is told of no change.
  await page.addInitScript(() => addEventListener("storage", (event) => event.stopImmediatePropagation()));
  await page.reload();
  await settled(page);
  const other = await secondTab(page);
  const isStored = (part: string) =>
    expect.poll(() => page.evaluate(() => JSON.stringify(localStorage))).toContain(part);
  await drop(other, SHEET);
  await writeInput(other, "54321");
  await isStored("54321");
  await run(page, `${READER}print 9`);
  await expect(answers(page)).toHaveText(["54321", "1,2", "9"]);
  await expect(answers(other)).toHaveText(["54321", "1,2", "9"]);
  await run(other, "print 222222");
  await isStored("222222");
  await run(page, "print 3");
  await other.reload();
  await expect(answers(other)).toHaveText(["222222"]);
  await expect(ownScenes(other)).toHaveCount(2);
});

test("scenes, files and links of the first release still open", MAIN, async ({ page }) => {
  await page.evaluate(
    async ({ text, sheet }) => {
      const id = "scene:1700000000000-k3j2h1";
      localStorage.setItem(id, JSON.stringify({ id, name: "Old one", text, input: "5", fileCount: 1 }));
      localStorage.setItem("current-scene", id);
      sessionStorage.clear();
      const opening = indexedDB.open("keyval-store");
      opening.onupgradeneeded = () => opening.result.createObjectStore("keyval");
      await new Promise((opened) => opening.addEventListener("success", opened));
      const transaction = opening.result.transaction("keyval", "readwrite");
      transaction.objectStore("keyval").put(new Map([["a.csv", new File([sheet], "a.csv")]]), id);
      await new Promise((stored) => transaction.addEventListener("complete", stored));
    },
    { text: READER, sheet: SHEET["a.csv"] },
  );
  await page.reload();
  await expect(answers(page)).toHaveText(["5", "1,2"]);
  await run(page, `${READER}print 9`);
  await page.reload();
  await expect(answers(page)).toHaveText(["5", "1,2", "9"]);
  await expect(ownScenes(page)).toHaveText(["Old one"]);
  await expect(fileNames(page)).toHaveText(["a.csv"]);
  await page.goto(linkTo("read $n; print $n", "8"));
  await expect(answers(page)).toHaveText(["8"]);
});

async function copiedLink(page: Page): Promise<string> {
  await page.click("#share");
  await expect(page.locator("#toast")).toContainText("copied");
  return page.evaluate(() => navigator.clipboard.readText());
}

test("a copied link holds the scene and its input", async ({ page, browser }) => {
  await run(page, 'read $n; print "火 $n"');
  await writeInput(page, "5");
  const stranger = await browser.newPage();
  await stranger.goto(await copiedLink(page));
  await expect(answers(stranger)).toHaveText(["火 5"]);
  await stranger.close();
});

test("a link to a pasted blueprint opens that blueprint, and never the receiver's", async ({ page }) => {
  await paste(page, blueprint([1, 13]));
  const sent = await answers(page).allTextContents();
  const scene = await text(page);
  const link = await copiedLink(page);
  await paste(page, blueprint([1]));
  await expect(answers(page)).not.toHaveText(sent);
  await page.goto(link);
  await expect(answers(page)).toHaveText(sent);
  await page.goto(linkTo(scene));
  await expect(page.locator(".diagnostic")).toContainText("no such file");
});

test("a link that is cut off or unpacks to too much is a message", async ({ page }) => {
  const before = await text(page);
  for (const bad of [linkTo("print 12345").slice(0, -6), linkTo("#".repeat(20_000_000))]) {
    await page.goto(bad);
    await expect(page.locator(".notice")).toContainText("cut off, damaged or larger");
    expect(await text(page)).toBe(before);
    await page.locator(".notice button").click();
  }
});

const layout = async (page: Page) => (await answers(page).first().textContent()) ?? "";

async function stopSearch(page: Page, scene = LONG_SEARCH): Promise<string> {
  await write(page, scene);
  await phase(page, "searching");
  await page.click("#stop");
  await settled(page, "kept");
  await expect(page.locator("#status")).toHaveText(/the best so far is kept/);
  return layout(page);
}

test("a kept layout survives a click, another board, a reload and an edit", MAIN, async ({ page }) => {
  const kept = await stopSearch(page, `${LONG_SEARCH}scenario "s" { count Lamp }\n`);
  await page.mouse.click(...(await cellPlaces(page))(1, 1));
  await expect(page.locator("#why")).toContainText("covered by");
  await page.selectOption("#scenario", ":s");
  await settled(page, "kept");
  expect(await layout(page)).toBe(kept);
  await page.reload();
  await settled(page, "kept");
  expect(await layout(page)).toBe(kept);
  await run(page, "print 1");
  await page.click("#go-back");
  await settled(page, "kept");
  expect(await layout(page)).toBe(kept);
  await page.click("#again");
  await phase(page, "searching");
});

test("what is kept is the layout itself, and not a search for it", async ({ page }) => {
  await stopSearch(page, "kind Lamp reaches disc 3\ngrid 40x40\ncover all with Lamp within 1000 seconds\n");
  // No search would put a piece on every cell.
  await page.evaluate(() => {
    const key = `kept:${localStorage.getItem("current-scene")}`;
    const kept = JSON.parse(localStorage.getItem(key) ?? "");
    kept.layouts[0].pieces = Array.from({ length: 1600 }, (_, at) => [0, Math.floor(at / 40), at % 40, 0]);
    kept.layouts[0].loss = "1600";
    localStorage.setItem(key, JSON.stringify(kept));
  });
  await page.reload();
  await expect(answers(page)).toContainText(["# cost 1600"]);
});

test("a kept layout can be downloaded at once, and written into the text", async ({ page }) => {
  const placed = [...(await stopSearch(page)).matchAll(/place Lamp at (\d+,\d+)/g)].map((line) => line[1]);
  expect((await downloaded(page, ".png")).bytes.subarray(1, 4).toString()).toBe("PNG");
  const sheet = (await downloaded(page, ".csv")).bytes.toString();
  expect(placed.length).toBeGreaterThan(50);
  expect([...sheet.matchAll(/Lamp,(\d+,\d+)/g)].map((row) => row[1])).toEqual(placed);
  await page.locator(".notice button").click();
  await page.click("#write-layout");
  await settled(page);
  const scene = (await downloaded(page, ".scene")).bytes.toString();
  expect(scene).toContain("\n# cover all with Lamp");
  expect([...scene.matchAll(/^place Lamp at (\d+,\d+)/gm)].map((line) => line[1])).toEqual(placed);
});

test("drawing on a kept layout keeps it", async ({ page }) => {
  const kept = await stopSearch(page, `${LONG_SEARCH}count Lamp; count wall`);
  const free = [0, 1, 2].find((column) => !kept.includes(`at 0,${column}\n`)) ?? 0;
  await chooseTool(page, "Wall");
  await page.mouse.click(...(await cellPlaces(page))(0, free));
  await expect(answers(page)).toHaveText([String(kept.match(/^place/gm)?.length), "1"]);
});
