// Prints, for each example, how long the first answer takes from loading, and the board from a keystroke.

import { readdirSync } from "node:fs";
import { openExample, ROOT, settled, test } from "./support";

const KEYSTROKES = 7;

test("loading and typing", async ({ page }) => {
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
      const watch = await page.evaluateHandle(() => ({
        time: new Promise<number>((resolve) => {
          const drawn =
            ({ timeStamp }: Event) =>
            () =>
              resolve(performance.now() - timeStamp);
          const pressed = (event: Event) =>
            document.getElementById("picture")?.addEventListener("load", drawn(event), { once: true });
          addEventListener("keydown", pressed, { once: true, capture: true });
        }),
      }));
      await page.keyboard.press("Space");
      times.push(await watch.evaluate(({ time }) => time));
      await settled(page);
    }
    const median = times.sort((a, b) => a - b)[KEYSTROKES >> 1]?.toFixed(0) ?? "-";
    console.log(
      `${file.padEnd(32)} first answer ${loading.toFixed(0).padStart(5)} ms, keystroke ${median.padStart(5)} ms`,
    );
  }
});
