// What the answers say is true of the text as it stands.

import { expect } from "@playwright/test";
import { answers, LONG_RUN, linkTo, MAIN, run, test, write } from "./support";

test("an earlier text's answers, errors and board do not stand as current", MAIN, async ({ page }) => {
  await run(page, "grid 3x3\nprint 1\nexpect no all\n");
  await expect(page.locator(".cm-lintRange-error")).toBeVisible();
  await page.keyboard.insertText(LONG_RUN);
  await expect(page.locator("#stale-answers")).toBeVisible();
  await expect(page.locator("#stale-board")).toBeVisible();
  await expect(page.locator("#status")).toHaveText("Running…");
  await expect(page.locator(".cm-lint-marker")).toHaveCount(0);
  await page.click("#stop");
  await expect(page.locator("#status")).toHaveText("Stopped");
  await expect(page.locator(".answer, .diagnostic")).toHaveCount(0);
  await expect(page.locator("#picture")).toBeHidden();
  await page.click("#again");
  await expect(page.locator("#stop")).toBeVisible();
  await run(page, "print 7");
  await expect(answers(page)).toHaveText(["7"]);
  await expect(page.locator("#stale-answers")).toBeHidden();
});

test("an earlier text's lack of a board does not stand as current", async ({ page }) => {
  await run(page, "print 1\n");
  await expect(page.locator("#no-board")).toContainText("no board yet");
  await page.keyboard.insertText(`grid 3x3\n${LONG_RUN}`);
  await expect(page.locator("#stale-board")).toBeVisible();
});

for (const [part, pattern] of [
  ["worker", "**/worker-*.js"],
  ["module", "**/*.wasm"],
] as const) {
  test(`a ${part} that cannot be loaded is a message, and can be tried again`, async ({ page, context }) => {
    await context.route(pattern, (route) => route.fulfill({ status: 404, body: "" }));
    await page.reload();
    await expect(page.locator("#listing")).toContainText("could not be loaded");
    await context.unroute(pattern);
    await page.click("#again");
    await expect(page.locator("#status")).toHaveText(/expectations held/);
  });
}

test("a flood of answers hides no error, failed scenario or later answer", async ({ page }) => {
  const flood = "grid 400x400\nlist all\nrepeat 2000 { print 1; print 2 }\n";
  await run(page, `${flood}scenario "late" { expect no all }\nprint 77\nprint 1 / 0`);
  await expect(page.locator("#listing")).toContainText("155,000 more lines left out");
  await expect(page.locator(".scenario[data-state=failure] > .link")).toHaveText("late");
  await expect(page.locator(".diagnostic[data-state=error]")).toContainText("zero");
  await expect(answers(page).last()).toHaveText("77");
});

test("a failed scenario is listed after hundreds that passed", async ({ page }) => {
  const passing = Array.from({ length: 700 }, (_, at) => `scenario "${at}" { expect 1 = 1 }\n`).join("");
  await page.goto(linkTo(`${passing}scenario "last" { expect 1 = 2 }`));
  await expect(page.locator("#status")).toHaveText("1 of 701 expectations failed");
  await expect(page.locator(".scenario[data-state=failure] > .link")).toHaveText("last");
});

test("a large show is shown", async ({ page }) => {
  await run(page, "grid 500x500; show; count all");
  expect((await answers(page).allTextContents()).map((answer) => answer.length)).toEqual([501 * 500 - 1, 6]);
});

test("no message speaks of the command line", async ({ page }) => {
  for (const [scene, said] of [
    ["read $n", "the input is empty"],
    ["kind A; grid 1_000_000 x 1_000_000; repeat 1_000_000_000_000_000 { place A on all }", "limit"],
    ["kind A reaches disc 3; grid 100_000 x 100_000; cover all with A", "limit"],
  ] as const) {
    await run(page, scene);
    await expect(page.locator(".diagnostic")).toContainText(said);
    await expect(page.locator(".diagnostic")).not.toContainText("`--");
  }
});

test("names stay text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  await run(page, `grid 2x2\nscenario "${markup}" { print "${markup}"; expect no all }`);
  await expect(answers(page)).toHaveText([markup]);
  await expect(page.locator("main b, #results img")).toHaveCount(0);
});

test("running out of memory is a message, and the next scene runs", async ({ page, context }) => {
  // Filling 4 GiB would take long, so the workers get a module that can have only 256 MiB.
  await context.route("**/*.wasm", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: withMemoryLimit(await response.body(), 4096) });
  });
  await page.reload();
  await write(page, "kind A; grid 6000x6000; place A on all");
  await expect(page.locator("#listing")).toContainText("more memory than the browser gives it");
  await run(page, "print 7");
  await expect(answers(page)).toHaveText(["7"]);
});

/** Rewrites the memory section of a module, which has one memory and no maximum. */
function withMemoryLimit(module: Buffer, pages: number): Buffer {
  for (let at = 8; ; ) {
    let [size, start] = [0, at + 1];
    for (let shift = 0, goesOn = true; goesOn; shift += 7, start++) {
      size += (module.readUInt8(start) & 0x7f) * 2 ** shift;
      goesOn = module.readUInt8(start) > 0x7f;
    }
    if (module[at] === 5) {
      const section = [1, 1, ...module.subarray(start + 2, start + size), 0x80 | (pages & 0x7f), pages >> 7];
      return Buffer.concat([
        module.subarray(0, at),
        Buffer.from([5, section.length, ...section]),
        module.subarray(start + size),
      ]);
    }
    at = start + size;
  }
}
