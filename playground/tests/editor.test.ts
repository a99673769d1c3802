import { expect } from "@playwright/test";
import { answers, run, test, text, write } from "./support";

test("it colours, completes, explains and formats", async ({ page }) => {
  await run(page, "kind   Lamp reaches diamond 1;grid 3 X 3\n");
  await expect(page.locator(".token-keyword").first()).toHaveText("kind");
  await page.keyboard.type("place La");
  await page.getByRole("option", { name: /^Lamp/ }).click();
  await page.keyboard.insertText(" at 1,1; count covered");
  await expect(answers(page)).toHaveText(["5"]);
  await page.locator(".token-type").last().hover();
  await expect(page.locator(".hover")).toContainText("* @ *");
  await page.click("#format");
  await expect.poll(() => text(page)).toBe("kind Lamp reaches diamond 1; grid 3x3\nplace Lamp at 1,1; count covered\n");
});

test("errors and failures are shown in place", async ({ page }) => {
  await run(page, 'grid 3x3\nprint "😀"; count opne');
  await expect(page.locator(".cm-lintRange-error")).toHaveText("opne");
  await expect(page.locator(".diagnostic")).toContainText("did you mean `open`?");
  await run(page, 'grid 3x3\nscenario "nine" { expect count all = 8 }');
  await expect(page.locator("#status")).toHaveText("1 of 1 expectation failed");
  await expect(page.locator(".scenario")).toHaveAttribute("data-state", "failure");
});

test("a scene that reads gets a box for its input", async ({ page }) => {
  await run(page, "read $n; print 2 * $n");
  await page.fill("#input", "21");
  await expect(answers(page)).toHaveText(["42"]);
});

test("names stay text", async ({ page }) => {
  const markup = "<img src=x onerror=alert(1)><b>bold</b>";
  await run(page, `grid 2x2\nscenario "${markup}" { print "${markup}"; expect no all }`);
  await expect(answers(page)).toHaveText([markup]);
  await expect(page.locator("main b, #results img")).toHaveCount(0);
});

test("a newer edit ends a long run, and so does Stop", async ({ page }) => {
  const long = Array.from({ length: 50 }, (_, at) => `scenario "${at}" { repeat 200_000_000 { let $x = 1 } }`).join(
    "\n",
  );
  await write(page, long);
  await page.click("#stop");
  await expect(page.locator("#status")).toHaveText("Stopped");
  await page.click("#again");
  await expect(page.locator("#stop")).toBeVisible();
  await run(page, "print 7");
  await expect(answers(page)).toHaveText(["7"]);
});

test("a flood of answers is cut short", async ({ page }) => {
  await run(page, "grid 400x400; list all");
  await expect(page.locator("#listing")).toContainText("more answers and messages are left out");
});

test("running out of memory is a message, and the next scene runs", async ({ page, context }) => {
  // Filling 4 GiB would take long, so the workers get a module that can have only 256 MiB.
  await context.route("**/*.wasm", async (route) => {
    const response = await route.fetch();
    await route.fulfill({ response, body: withMemoryLimit(await response.body(), 4096) });
  });
  await page.reload();
  await run(page, "kind A; grid 6000x6000; place A on all");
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
