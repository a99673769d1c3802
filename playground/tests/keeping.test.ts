import { deflateRawSync } from "node:zlib";
import { expect } from "@playwright/test";
import { answers, run, test, text } from "./support";

const link = (scene: string) =>
  `/#scene=${deflateRawSync(JSON.stringify({ text: scene, input: "" })).toString("base64url")}`;

test("work survives a reload, an example and a link", async ({ page }) => {
  await run(page, "print 1");
  await page.reload();
  await expect(answers(page)).toHaveText(["1"]);
  await page.selectOption("#scenes", "example:stealth");
  await expect.poll(() => text(page)).toContain("A stealth level");
  await page.goto(link("print 2"));
  await expect(answers(page)).toHaveText(["2"]);
  await page.selectOption("#scenes", { label: "stealth" });
  await expect(answers(page)).toHaveText(["1"]);
});

test("two tabs do not overwrite each other", async ({ page, context }) => {
  await run(page, "print 1");
  const other = await context.newPage();
  await other.goto("/");
  await expect(answers(other)).toHaveText(["1"]);
  await run(other, "print 2");
  await run(page, "print 3");
  await other.reload();
  await expect(answers(other)).toHaveText(["2"]);
});

test("a copied link holds the scene and its input", async ({ page, browser }) => {
  await run(page, 'read $n; print "火 $n"');
  await page.fill("#input", "5");
  await page.click("#share");
  await expect(page.locator("#toast")).toContainText("copied");
  const stranger = await browser.newPage();
  await stranger.goto(await page.evaluate(() => navigator.clipboard.readText()));
  await expect(answers(stranger)).toHaveText(["火 5"]);
  await stranger.close();
});

test("a link that is cut off or unpacks to too much is a message", async ({ page }) => {
  const before = await text(page);
  for (const bad of [link("print 12345").slice(0, -6), link("#".repeat(20_000_000))]) {
    await page.locator("#toast").evaluate((toast) => toast.replaceChildren());
    await page.goto(bad);
    await expect(page.locator("#toast")).toContainText("cut off, damaged or larger");
    expect(await text(page)).toBe(before);
  }
});
