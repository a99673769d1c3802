// What the page teaches with: its first screen, its examples and its reference.

import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { answers, MAIN, openExample, ownScenes, PROGRAM, ROOT, settled, test, text } from "./support";

test("the first screen says what scene is, and is already answered", MAIN, async ({ page }) => {
  await expect(page.locator("#purpose")).toContainText("scene is a small language");
  await expect(page.locator("#status")).toHaveText(/expectations held/);
  await expect(page.locator("#picture")).toBeVisible();
});

test("the examples are grouped by who they are for", async ({ page }) => {
  for (const [audience, name] of [
    ["level designers", "dungeon"],
    ["players", "house"],
    ["students", "maze-judge"],
  ]) {
    await expect(page.locator(`optgroup[label*="${audience}"] option[value="example:${name}"]`)).toBeAttached();
  }
});

test("every example is answered as the program answers it", async ({ page }) => {
  test.slow();
  for (const file of readdirSync(`${ROOT}scenarios`).filter((name) => name.endsWith(".scene"))) {
    const name = file.replace(".scene", "");
    const sample = `${ROOT}scenarios/${name}/1.in`;
    const input = existsSync(sample) ? readFileSync(sample) : "";
    const program = spawnSync(PROGRAM, ["run", file], { input, cwd: `${ROOT}scenarios` });
    await openExample(page, name);
    const printed = (await answers(page).allTextContents()).map((answer) => `${answer}\n`).join("");
    const state = await page.locator("#status").getAttribute("data-state");
    expect({ name, printed, state }).toEqual({
      name,
      printed: program.stdout.toString(),
      state: ["passed", "failure", "error"][program.status ?? 3],
    });
  }
});

test("the reference opens beside the editor, and its links lead to its pages", MAIN, async ({ page }) => {
  await page.click("#show-reference");
  await expect(page.locator("#page h3")).toHaveText("The language");
  await expect(page.locator("#editor")).toBeInViewport();
  await page.locator("#page [data-page=covering]").first().click();
  await expect(page.locator("#pages")).toHaveValue("covering");
  await page.locator("#page button").first().click();
  await expect(page.locator("#listing")).toContainText("optimal");
  const opened = await text(page);
  await page.reload();
  await settled(page);
  expect(await text(page)).toBe(opened);
  await expect(ownScenes(page)).toHaveCount(0);
});

test("each example of the reference opens, and prints what its page says", async ({ page }) => {
  test.slow();
  await page.click("#show-reference");
  await expect(page.locator("#page h3")).toBeVisible();
  const pages = await page.locator("#pages option").evaluateAll((all) => all.map((one) => one.getAttribute("value")));
  for (const name of pages) {
    await page.selectOption("#pages", name);
    const figures = await page.locator("#page .example").all();
    expect(figures.length).toBe(readFileSync(`${ROOT}docs/${name}.md`, "utf8").match(/^```scene/gm)?.length ?? 0);
    for (const figure of figures) {
      const button = figure.locator("button");
      await button.click();
      await expect(page.locator("#scenes")).toHaveValue(`example:${await button.getAttribute("data-example")}`);
      await settled(page);
      const output = await figure.evaluate(({ nextElementSibling: next }) =>
        next?.firstChild?.textContent === "It prints" ? next.lastChild?.textContent : null,
      );
      // A page cannot hold a game's binary file, so such an example waits for the reader's own.
      const needsBuild = /^import "[^"]+\.(schem|litematic|mca)"/m.test(await text(page));
      if (needsBuild) await expect(page.locator(".diagnostic").first()).toContainText("no such file");
      else if (output) expect((await answers(page).allTextContents()).join("\n").trim()).toBe(output.trim());
    }
  }
});
