import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect } from "@playwright/test";
import { answers, PROGRAM, ROOT, settled, test } from "./support";

test("the first screen is already answered", async ({ page }) => {
  await expect(page.locator("#status")).toHaveText(/expectations held/);
  await expect(page.locator("#picture")).toBeVisible();
});

test("every example is answered as the program answers it", async ({ page }) => {
  test.slow();
  for (const file of readdirSync(`${ROOT}scenarios`).filter((name) => name.endsWith(".scene"))) {
    const [name, sample] = [file.replace(".scene", ""), `${ROOT}scenarios/${file.replace(".scene", "/1.in")}`];
    const program = spawnSync(PROGRAM, ["run", `${ROOT}scenarios/${file}`], {
      input: existsSync(sample) ? readFileSync(sample) : "",
    });
    await page.locator("#status").evaluate((status) => status.setAttribute("data-state", "running"));
    await page.selectOption("#scenes", `example:${name}`);
    await settled(page);
    const printed = (await answers(page).allTextContents()).map((answer) => `${answer}\n`).join("");
    const state = await page.locator("#status").getAttribute("data-state");
    expect({ name, printed, state }).toEqual({
      name,
      printed: program.stdout.toString(),
      state: ["passed", "failure", "error"][program.status ?? 3],
    });
  }
});
