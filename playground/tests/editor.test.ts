// Typing.

import { expect } from "@playwright/test";
import { answers, expectText, MAIN, openExample, ownScenes, run, settled, test, text, writeInput } from "./support";

test("it colours, completes, explains and formats", MAIN, async ({ page }) => {
  await run(page, "kind   Lamp reaches diamond 1;grid 3 X 3\n");
  await expect(page.locator(".token-keyword").first()).toHaveText("kind");
  await page.keyboard.type("place La");
  await page.getByRole("option", { name: /^Lamp/ }).click();
  await page.keyboard.type(" at 1,1; count covered");
  await expect(answers(page)).toHaveText(["5"]);
  await page.locator(".token-type").last().hover();
  await expect(page.locator(".hover")).toContainText("* @ *");
  await page.click("#format");
  await expectText(page, "kind Lamp reaches diamond 1; grid 3x3\nplace Lamp at 1,1; count covered\n");
});

test("what is typed at a human pace stays as it was typed", MAIN, async ({ page }) => {
  const typed = "grid 3x5x50\nlet $rows = 2\nread $row\nprint 1+1+10";
  await run(page, "");
  for (const key of typed) {
    // The pause lets colours, marks and completions come between any two keys, as they do for a person.
    await page.keyboard.type(key, { delay: 150 });
    await settled(page);
  }
  expect(await text(page)).toBe(typed);
});

test("Enter ends the line while completions are offered, and Tab takes one", async ({ page }) => {
  await run(page, "let $rows = 2\n");
  for (const [key, after] of [
    ["Enter", "let $rows = 2\nprint $row\n"],
    ["Tab", "let $rows = 2\nprint $row\nprint $rows"],
  ] as const) {
    await page.keyboard.type("print $row");
    await expect(page.getByRole("option", { name: /^\$rows/ })).toBeVisible();
    await page.keyboard.press(key);
    await expectText(page, after);
  }
});

test("Tab takes a completion straight after another letter", async ({ page }) => {
  await run(page, "lawn 2x2\n");
  await page.keyboard.type("place Peash");
  await expect(page.getByRole("option", { name: /^Peashooter/ })).toBeVisible();
  // No further answer of the language server can come between the letter and Tab.
  await page.evaluate(() => {
    Worker.prototype.postMessage = () => {};
  });
  await page.keyboard.type("o");
  await page.keyboard.press("Tab");
  await expectText(page, "lawn 2x2\nplace Peashooter");
});

test("a completion replaces the whole word", async ({ page }) => {
  await run(page, "lawn 2x2\nplace Peashoter at 0,0");
  for (const _ of "hoter at 0,0") await page.keyboard.press("ArrowLeft");
  await page.keyboard.press("Control+Space");
  await page.getByRole("option", { name: /^Peashooter/ }).click();
  await expectText(page, "lawn 2x2\nplace Peashooter at 0,0");
});

test("Format leaves the caret by its word", async ({ page }) => {
  await run(page, "grid    3 X 3\ncount     all\ncount   wall\n");
  for (const key of ["ArrowUp", "ArrowUp", "End", "Shift+Alt+F"]) await page.keyboard.press(key);
  await expectText(page, "grid 3x3\ncount all\ncount wall\n");
  await page.keyboard.type("!");
  await expectText(page, "grid 3x3\ncount all!\ncount wall\n");
});

test("it indents blocks and toggles comments", MAIN, async ({ page }) => {
  await run(page, "");
  await page.keyboard.type('scenario "a" {\nrepeat 2 {\nprint 1\n}\n}\nmap """\n#.\n"""\nprint 2');
  const indented = 'scenario "a" {\n  repeat 2 {\n    print 1\n  }\n}\nmap """\n  #.\n"""\n';
  await expectText(page, `${indented}print 2`);
  await page.keyboard.press("ControlOrMeta+/");
  await expectText(page, `${indented}# print 2`);
});

test("a keyword is described with its form and an example", async ({ page }) => {
  await run(page, "kind A reaches diamond 1");
  await page.locator(".token-keyword", { hasText: "diamond" }).hover();
  await expect(page.locator(".hover")).toContainText("diamond R");
  await page.keyboard.type("\nexpe");
  await page.getByRole("option", { name: /^expect/ }).waitFor();
  await page.keyboard.press("ArrowDown");
  await expect(page.locator(".cm-completionInfo")).toContainText("expect ");
});

test("errors are shown in place, and a click applies their fix", MAIN, async ({ page }) => {
  await run(page, 'grid 3x3\nprint "😀"; count opne');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("opne");
  await expect(page.locator(".diagnostic")).toContainText("did you mean `open`?");
  await page.locator("#listing").getByRole("button", { name: "Change to open" }).click();
  await expect(answers(page)).toHaveText(["😀", "9"]);
});

test("the input has numbered lines, marks its errors and can be resized", async ({ page }) => {
  await run(page, "read $a, $b; print $a * $b");
  await expect(page.locator(".diagnostic")).toContainText("type it in the box");
  await writeInput(page, "21\ntwo");
  await expect(page.locator("#input .cm-lintRange-error")).toHaveText("two");
  await expect(page.locator("#input .cm-lineNumbers")).toContainText("12");
  await writeInput(page, "21\n2");
  await expect(answers(page)).toHaveText(["42"]);
  const height = async () => (await page.locator("#input").boundingBox())?.height ?? 0;
  const before = await height();
  await page.locator("#input-grip").hover();
  await page.mouse.down();
  await page.mouse.move(200, 400);
  await page.mouse.up();
  expect(await height()).toBeGreaterThan(before + 100);
});

test("trying an input on an example makes no copy", async ({ page }) => {
  await openExample(page, "maze-judge");
  const own = await answers(page).allTextContents();
  await writeInput(page, "nonsense");
  await page.reload();
  await expect(page.locator("#input")).toContainText("nonsense");
  await expect(ownScenes(page)).toHaveCount(0);
  await page.click("#reset-input");
  await expect(answers(page)).toHaveText(own);
});
