// Changing the text through the board.

import { expect, type Page } from "@playwright/test";
import { level } from "./samples";
import {
  answers,
  apply,
  cellPlaces,
  chooseTool,
  drop,
  expectText,
  MAIN,
  openExample,
  phase,
  run,
  settled,
  test,
  text,
} from "./support";

const map = (...rows: string[]) => `map """\n${rows.map((row) => `  ${row}\n`).join("")}"""`;
const GUARD = 'kind Guard reaches ray ahead\nlegend ">" Guard\n';

async function drag(page: Page, from: [number, number], to: [number, number]): Promise<void> {
  await page.mouse.move(...from);
  await page.mouse.down();
  await page.mouse.move(...to);
  await page.mouse.up();
}

test("the palette has the scene's kinds, legends and zones", async ({ page }) => {
  await expect(page.locator("#tools button > :last-child")).toHaveText([
    "Look",
    "Erase",
    "Turn",
    "Wall",
    "Guard",
    "Camera",
    "Crate",
    "spawn",
    "vault",
    "Guard west",
    "Guard south",
  ]);
});

test("a stroke is one edit, and one step for Undo and Redo", MAIN, async ({ page }) => {
  const before = "grid 4x6\ncount wall";
  await run(page, before);
  await chooseTool(page, "Wall");
  const at = await cellPlaces(page);
  await drag(page, at(1, 1), at(1, 4));
  const after = "grid 4x6\nwall 1,1 1,2 1,3 1,4\ncount wall";
  await expectText(page, after);
  await expect(answers(page)).toHaveText(["4"]);
  await page.keyboard.press("ControlOrMeta+z");
  await expectText(page, before);
  await page.click("#redo");
  await expectText(page, after);
  await chooseTool(page, "Erase");
  await drag(page, at(1, 0), at(1, 2));
  await expectText(page, "grid 4x6\nwall 1,3 1,4\ncount wall");
  await drag(page, at(1, 5), at(1, 3));
  await expectText(page, before);
});

test("a click changes the character of a drawn map", MAIN, async ({ page }) => {
  await run(page, `${GUARD}legend "s" zone spawn\n${map("# . .", ". . .")}`);
  await apply(page, "Guard", 1, 0);
  await apply(page, "spawn", 0, 2);
  await apply(page, "Erase", 0, 0);
  await apply(page, "Wall", 1, 2);
  expect(await text(page)).toBe(`${GUARD}legend "s" zone spawn\n${map(". . s", "> . #")}`);
  await apply(page, "Turn", 1, 0);
  const legends = 'legend "s" zone spawn\nlegend "v" Guard facing south\n';
  expect(await text(page)).toBe(`${GUARD}${legends}${map(". . s", "v . #")}`);
});

/** A text, a tool and its cell, and the text after a click there. */
const EDITS: Record<string, [string, string, number, number, string]> = {
  "above the expectation that it mends": [
    "kind A reaches all\ngrid 2x2\nexpect no uncovered\nwall 1,1\ncount covered",
    "A",
    0,
    0,
    "kind A reaches all\ngrid 2x2\nplace A at 0,0\nexpect no uncovered\nwall 1,1\ncount covered",
  ],
  "below a statement that would undo it": [
    "grid 2x2\ncount all\nopen all\ncount wall",
    "Wall",
    0,
    1,
    "grid 2x2\ncount all\nopen all\nwall 0,1\ncount wall",
  ],
  "on its own board only": [
    "grid 2x2\nwall 1,1\ncount wall\ngrid 3x3\nwall row 1",
    "Erase",
    1,
    1,
    "grid 2x2\nwall 1,1\ncount wall\ngrid 3x3\nwall row 1\nopen 1,1",
  ],
  "within a line": ["grid 3x3; count wall", "Wall", 1, 1, "grid 3x3; wall 1,1; count wall"],
  "out of a line": ["grid 3x3; wall 1,1; count wall", "Erase", 1, 1, "grid 3x3; count wall"],
  "in the scenario that makes the board": [
    'scenario "a" { grid 2x2; count wall }',
    "Wall",
    0,
    0,
    'scenario "a" { grid 2x2; wall 0,0; count wall }',
  ],
  "after a block": [
    "grid 3x3 # small\nif no wall {\n  wall 0,0\n} else {}\ncount all",
    "Wall",
    1,
    1,
    "grid 3x3 # small\nif no wall {\n  wall 0,0\n} else {}\nwall 1,1\ncount all",
  ],
  "in the board's own numbers": ["grid 4x3 from -1,5 as x,y", "Wall", 2, 0, "grid 4x3 from -1,5 as x,y\nwall -1,7"],
  "for a turn, with the piece's own shape": [
    "kind A\ngrid 3x3\nplace A at 0,0 1,1 reaching ray ahead 2",
    "Turn",
    1,
    1,
    "kind A\ngrid 3x3\nplace A at 0,0 reaching ray ahead 2\nplace A at 1,1 facing south reaching ray ahead 2",
  ],
  "for a whole large piece": [
    `kind B size 2\nlegend "B" B\n${map("BB.", "BB.")}`,
    "Erase",
    1,
    1,
    `kind B size 2\nlegend "B" B\n${map("...", "...")}`,
  ],
  "so that a zone under the piece stays": [
    `${GUARD}legend "s" zone spawn\n${map("s.")}`,
    "Guard",
    0,
    0,
    `${GUARD}legend "s" zone spawn\n${map("s.")}\nplace Guard at 0,0`,
  ],
  "in a map that lies at some cell": [
    `grid 3x3\n${map("..", "..")} at 1,1`,
    "Wall",
    2,
    1,
    `grid 3x3\n${map("..", "#.")} at 1,1`,
  ],
  "for a marked zone": ["zone z\ngrid 2x2\nmark 0,0 as z", "z", 1, 1, "zone z\ngrid 2x2\nmark 0,0 as z\nmark 1,1 as z"],
  "out of a marked zone": [
    "zone z\ngrid 2x2\nmark all as z",
    "Erase",
    1,
    1,
    "zone z\ngrid 2x2\nmark all as z\nunmark 1,1 as z",
  ],
};

test("an edit is written where it belongs", async ({ page }) => {
  for (const [name, [before, tool, row, column, after]] of Object.entries(EDITS)) {
    await run(page, before);
    await apply(page, tool, row, column);
    expect.soft(await text(page), name).toBe(after);
  }
});

test("a click that cannot do what its tool says changes nothing", async ({ page }) => {
  const scene = "kind Crate\nkind Oven size 2\ngrid 3x4\nwall 1,1\nplace Crate at 2,0";
  await run(page, scene);
  for (const [tool, row, column, reason] of [
    ["Crate", 1, 1, "1,1 is a wall"],
    ["Oven", 0, 0, "1,1 is a wall"],
    ["Oven", 2, 2, "too near the edge"],
    ["Wall", 2, 0, "2,0 holds Crate"],
    ["Turn", 0, 3, "no piece to turn"],
  ] as const) {
    await apply(page, tool, row, column);
    await expect(page.locator("#toast")).toContainText(reason);
    expect(await text(page)).toBe(scene);
  }
});

test("the levels of an import each have no tools that draw, and the page says why", async ({ page }) => {
  const scene = 'legend "Walls" wall\nimport each "*.tmx"\ncount wall';
  await run(page, scene);
  await drop(page, { "1.tmx": level("#.."), "2.tmx": level("##.") });
  await expect(page.locator("#no-drawing")).toBeVisible();
  await expect(page.locator("#tools button > :last-child")).toHaveText(["Look"]);
  await run(page, scene.replace('each "*', '"1'));
  await expect(page.locator("#no-drawing")).toBeHidden();
  await apply(page, "Wall", 0, 2);
  await expect(answers(page)).toHaveText(["2"]);
});

test("from above, Erase says how to get at a wall", async ({ page }) => {
  await run(page, "grid 3x2x2\nwall layer 0\ncount wall");
  await apply(page, "Erase", 0, 0);
  await expect(page.locator("#toast")).toContainText("choose its layer");
  const before = (await page.locator("#picture").getAttribute("src")) ?? "";
  await page.locator("#from-above").uncheck();
  await expect(page.locator("#picture")).not.toHaveAttribute("src", before);
  await apply(page, "Erase", 0, 0);
  await expect(answers(page)).toHaveText(["3"]);
});

test("a new piece faces the chosen way, and a scenario's board is changed in that scenario", async ({ page }) => {
  await run(page, 'kind A reaches ray ahead\ngrid 3x3\nscenario "s" {\n  count covered\n}');
  await page.selectOption("#scenario", ":s");
  await settled(page);
  await chooseTool(page, "A");
  await page.selectOption("#facing", { label: "↑ north" });
  await page.mouse.click(...(await cellPlaces(page))(2, 0));
  await expectText(
    page,
    'kind A reaches ray ahead\ngrid 3x3\nscenario "s" {\n  place A at 2,0 facing north\n  count covered\n}',
  );
  await expect(answers(page)).toHaveText(["2"]);
});

test("clicks during a run are all made", async ({ page }) => {
  await run(page, "grid 3x5\ncount wall");
  await chooseTool(page, "Wall");
  const at = await cellPlaces(page);
  // The run of the next text cannot end, since no worker is given its request.
  await page.evaluate(() => {
    const post = Worker.prototype.postMessage;
    const held: (() => void)[] = [];
    Worker.prototype.postMessage = function (this: Worker, message: unknown) {
      held.push(() => post.call(this, message));
    };
    addEventListener("release", () => {
      Worker.prototype.postMessage = post;
      for (const send of held) send();
    });
  });
  await page.locator("#editor .cm-content").press("Enter");
  await phase(page, "running");
  for (const column of [0, 2, 4]) await page.mouse.click(...at(1, column));
  await page.evaluate(() => dispatchEvent(new Event("release")));
  await expect(answers(page)).toHaveText(["3"]);
});

test("the board stays under the pointer, also after a pan and a zoom", async ({ page }) => {
  await run(page, "kind Lamp reaches square 1\nkind Statue\ngrid 400x400\nplace Lamp at 200,200\nlist Statue");
  await page.click("#zoom-in", { clickCount: 6 });
  await chooseTool(page, "Erase");
  const box = (await page.locator("#viewport").boundingBox()) ?? { x: 0, y: 0 };
  const place = [box.x + 400, box.y + 220] as const;
  await page.mouse.move(...place);
  await expect(page.locator("#why")).toContainText("is uncovered");
  const cell = (await page.locator("#why").textContent())?.split(" ")[0] ?? "";
  // The new piece comes first, and adds to the picture's key.
  await chooseTool(page, "Statue");
  await page.mouse.click(...place);
  await expect(answers(page)).toHaveText([cell]);
  await settled(page);
  await chooseTool(page, "Erase");
  await page.mouse.click(...place);
  await expect(answers(page)).toHaveText([]);
});

test("the first edit of an example does not move the board", async ({ page }) => {
  for (const width of [1360, 360]) {
    await page.setViewportSize({ width, height: 800 });
    await openExample(page, "stealth");
    const before = (await cellPlaces(page))(0, 0);
    await apply(page, "Wall", 1, 3);
    await expect(page.locator("#rename")).toBeVisible();
    const after = (await cellPlaces(page))(0, 0);
    expect(Math.hypot(after[0] - before[0], after[1] - before[1])).toBeLessThan(1);
  }
});
