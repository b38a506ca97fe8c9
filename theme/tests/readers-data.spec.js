// The progress page: export, import and reset.

import { readFileSync } from "node:fs";

import { expect, test } from "./fixtures.js";
import { PROGRESS_KEY as KEY, SPOILED_STORAGE } from "./storage.js";

const fixture = (name) => readFileSync(`labs-wasm/fixtures/${name}`, "utf8");
const stored = (page) => page.evaluate((key) => localStorage.getItem(key), KEY);
const lessonsDone = (page) => page.locator('[data-figure="lessons"]');
const outcome = (page) => page.locator(".progress-outcome");

async function openWith(page, items, address = "progress.html") {
  await page.goto(address);
  await page.evaluate((items) => Object.assign(localStorage, items) && null, items);
  await page.reload();
}

function choose(page, text) {
  const file = { name: "<i>saved.json", mimeType: "application/json", buffer: Buffer.from(text) };
  return page.locator("[data-progress-page] [type=file]").setInputFiles(file);
}

test("stored progress and drafts open, and survive export, reset and import", async ({ page }) => {
  await openWith(page, { [KEY]: fixture("progress-v1.json"), "kernel-slow.draft.playground": fixture("draft-v1.json") });
  await expect(lessonsDone(page)).toHaveText(/^1 \//);
  await expect(page.locator('[data-figure="exercises"]')).toHaveText(/^1 \//);
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: "Export" }).click()]);

  await page.getByRole("button", { name: "Reset" }).click();
  await page.keyboard.press("Enter");
  await expect(lessonsDone(page)).toHaveText(/^1 \//);
  await page.getByRole("button", { name: "Reset" }).click();
  await page.getByRole("button", { name: "Erase everything" }).click();
  await expect(lessonsDone(page)).toHaveText(/^0 \//);
  await expect(page.locator(".progress-drafts")).toHaveCount(0);

  await choose(page, readFileSync(await download.path()));
  await expect(lessonsDone(page)).toHaveText(/^1 \//);
  await expect(page.locator(".progress-drafts")).toContainText("2 lines");
});

test("an import merges, and a damaged or newer file is refused with nothing lost", async ({ page }) => {
  await openWith(page, { [KEY]: fixture("progress-v1.json") }, "zh/progress.html");
  const text = fixture("export-v1.json");
  for (const [bad, cause] of [
    [text.slice(0, 90), "已损坏"],
    [text.replace('"version":1', '"version":7'), "格式版本 7"],
    [Buffer.from([0xff, 0xfe, 0]), "UTF-8"],
  ]) {
    await choose(page, bad);
    await expect(outcome(page)).toContainText(cause);
    expect(await stored(page)).toBe(fixture("progress-v1.json"));
  }
  await choose(page, text);
  await expect(outcome(page)).toContainText("已合并 <i>saved.json");
  await expect(lessonsDone(page)).toHaveText(/^2 \//);
});

test("two tabs keep and show each other's progress", async ({ context, page }) => {
  const [first, second] = [await context.newPage(), await context.newPage()];
  await page.goto("progress.html");
  await first.goto("lessons/01-first-kernel.html");
  await second.goto("zh/lessons/02-threads-and-indices.html");
  await first.locator(".mark-done").click();
  await second.locator(".mark-done").click();
  await expect(lessonsDone(page)).toHaveText(/^2 \//);
});

for (const { name, spoil } of SPOILED_STORAGE) {
  test(`with ${name} storage, an import says that it will not last`, async ({ page }) => {
    await page.addInitScript(spoil);
    await page.goto("progress.html");
    await choose(page, fixture("export-v1.json"));
    await expect(lessonsDone(page)).toHaveText(/^2 \//);
    await expect(outcome(page)).toContainText("on this page only");
  });
}
