import { expect, type Page } from "@playwright/test";
import { runCommand, test } from "./editor";

const TRUSTED = ["--disable-workspace-trust"];

async function expectColours(page: Page): Promise<void> {
  const colourOf = (word: string) =>
    page
      .locator(".view-line span span", { hasText: word })
      .first()
      .evaluate((token) => getComputedStyle(token).color);
  await expect(async () => {
    const colours = await Promise.all(["legend", "maps/", "Every"].map(colourOf));
    expect(new Set(colours).size).toBe(3);
  }).toPass();
}

test("a scene is checked, drawn, formatted and described", async ({ page, open }, info) => {
  await open(process.env.SCENE ?? "scene", TRUSTED);
  await expectColours(page);

  await runCommand(page, "Scene: Show the Board");
  const preview = page.frameLocator("iframe.webview").frameLocator("iframe");
  const board = preview.getByRole("img", { name: "The board" });
  await expect(board).toHaveAttribute("src", /open\.txt/);
  await preview.getByLabel("Level").selectOption("maps/sealed.txt");
  await expect(board).toHaveAttribute("src", /sealed\.txt/);
  await page.locator(".view-line", { hasText: "is reachable" }).click();
  await expect(board).toHaveAttribute("src", /can%20be%20finished/);

  await runCommand(page, "Testing: Focus on Test Explorer View");
  const tests = page.locator(".test-explorer");
  await expect(tests.getByRole("treeitem", { name: /levels\.scene.*Failed/ })).toBeVisible();
  await tests.getByText("levels.scene").click();
  await expect(tests.getByRole("treeitem", { name: /maps\/open\.txt.*Passed/ })).toBeVisible();
  await expect(tests.getByRole("treeitem", { name: /maps\/sealed\.txt.*Failed/ })).toBeVisible();
  await page.screenshot({ path: info.outputPath("tests-and-board.png") });

  await page.locator(".view-line", { hasText: "Every" }).click();
  await page.keyboard.press("Control+End");
  await page.keyboard.insertText("count    spwan");
  await expect(page.locator(".squiggly-error")).toBeVisible();
  await expect(preview.getByRole("status")).toContainText("spwan");
  await runCommand(page, "Format Document");
  await expect(page.locator(".view-line", { hasText: "spwan" })).toHaveText(/^count\sspwan$/, { useInnerText: true });
  await page.locator(".view-line").getByText("legend").first().hover();
  await expect(page.locator(".monaco-hover").filter({ hasText: "legend" })).toBeVisible();
});

test("an untrusted workspace is only coloured, and a missing program is explained", async ({ page, open }) => {
  await open("no-such-program", []);
  await expectColours(page);
  await expect(page.getByRole("button", { name: /Restricted Mode/ })).toBeVisible();
  const message = page.locator(".notification-toast").getByText("The scene program was not found");
  await expect(message).toBeHidden();

  await runCommand(page, "Workspaces: Manage Workspace Trust");
  await page
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await expect(message).toContainText("cargo install");
});
