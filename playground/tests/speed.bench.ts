// Prints how long the first answer takes from loading, and the board from a keystroke.

import { readdirSync } from "node:fs";
import type { Page } from "@playwright/test";
import { openExample, ROOT, settled, test } from "./support";

const KEYSTROKES = 7;

const median = (times: number[]) => times.sort((a, b) => a - b)[KEYSTROKES >> 1]?.toFixed(0) ?? "-";

/** The milliseconds from a key until the next picture has loaded, and has taken the place of the old one. */
async function timeOfKey(page: Page, key: string): Promise<number> {
  const watch = await page.evaluateHandle(() => ({
    time: new Promise<number>((resolve) => {
      const pressed = ({ timeStamp }: Event) => {
        const observer = new MutationObserver(() => {
          observer.disconnect();
          resolve(performance.now() - timeStamp);
        });
        observer.observe(document.getElementById("viewport") ?? document, { childList: true });
      };
      addEventListener("keydown", pressed, { once: true, capture: true });
    }),
  }));
  await page.keyboard.press(key);
  const time = await watch.evaluate(({ time }) => time);
  await settled(page);
  return time;
}

test("loading each example, and typing a space in it", async ({ page }) => {
  test.slow();
  await page.addInitScript(() => {
    new MutationObserver(() => {
      const isAnswered = document.querySelector(
        "#listing .answer, #listing .scenario, #listing .diagnostic, #listing .faint",
      );
      if (isAnswered && performance.getEntriesByName("answered").length === 0) performance.mark("answered");
    }).observe(document, { subtree: true, childList: true });
  });
  for (const file of readdirSync(`${ROOT}scenarios`).filter((name) => name.endsWith(".scene"))) {
    await openExample(page, file.replace(".scene", ""));
    await page.reload();
    await settled(page);
    const loading = await page.evaluate(() => performance.getEntriesByName("answered")[0]?.startTime ?? Number.NaN);
    const times: number[] = [];
    await page.locator("#editor .cm-content").press("ControlOrMeta+End");
    for (let stroke = 0; stroke < KEYSTROKES && (await page.locator("#picture").isVisible()); stroke++) {
      times.push(await timeOfKey(page, "Space"));
    }
    console.log(
      `${file.padEnd(32)} first answer ${loading.toFixed(0).padStart(5)} ms, keystroke ${median(times).padStart(5)} ms`,
    );
  }
});

// A space leaves the picture as it is, and a browser may use the one that it has already.
test("typing that changes the picture", async ({ page }) => {
  await page.locator("#editor .cm-content").press("ControlOrMeta+End");
  await page.keyboard.insertText("wall 7,0");
  await settled(page);
  const times: number[] = [];
  for (let column = 1; column <= KEYSTROKES; column++) {
    await page.keyboard.press("Shift+ArrowLeft");
    times.push(await timeOfKey(page, String(column)));
  }
  console.log(`a keystroke that moves a wall in stealth.scene ${median(times)} ms`);
});
