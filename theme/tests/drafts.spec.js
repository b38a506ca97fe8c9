// No action in the workbench loses the reader's work, and what is shown is what runs.

import { readFileSync } from "node:fs";

import { violations } from "./access.js";
import { expect, test } from "./fixtures.js";
import { FIRST_LESSON, PHONE } from "./site.js";
import { SPOILED_STORAGE, fillStorage } from "./storage.js";
import { Workbench } from "./workbench.js";

const fixture = (name) => readFileSync(`labs-wasm/fixtures/${name}`, "utf8").trim();
const HELLO = '[data-runnable][data-file="cuda/listings/01/hello.cu"]';
const PRINTS_SETTINGS = '#include <cstdio>\nint main(int count, char **words) { int x; scanf("%d", &x); printf("%d %s %d", count, words[count - 1], x + N); }';

async function store(page, drafts) {
  await page.goto("index.html");
  await page.evaluate((all) => Object.entries(all).forEach(([name, text]) => localStorage.setItem(`kernel-slow.draft.${name}`, text)), drafts);
}

const version1 = (source) => JSON.stringify({ version: 1, source });

test("an example and a file each open as a new program, and all outlast a reload", async ({ page }) => {
  const bench = await Workbench.playground(page);
  await bench.type("// mine");
  await bench.example("Hello from eight threads");
  await expect(bench.editor).toContainText("hello");
  await bench.editor.press("ControlOrMeta+z");
  await expect(bench.editor).toContainText("hello");
  await bench.choose("open", { "a.out": [0x7f, 0, 1] });
  await expect(bench.notice).toContainText("a.out is not a text file");
  await bench.choose("open", { "你好.cu": Buffer.from("\ufeff// 打开\r\n", "utf16le") });
  await expect(bench.editor).toHaveText("// 打开");

  await page.reload();
  await expect(bench.editor).toHaveText("// 打开");
  await bench.example("Hello from eight threads");
  await bench.press("programs");
  await expect(bench.programs).toHaveText(["Hello from eight threads", "你好.cu", "My program"]);
  await bench.programs.last().click();
  await expect(bench.editor).toHaveText("// mine");
  await page.goto("zh/playground.html");
  await expect(bench.editor).toHaveText("// mine");
});

test("a program can be renamed, deleted and restored, and is erased only on a second request", async ({ page }) => {
  await page.setViewportSize(PHONE);
  const bench = await Workbench.playground(page);
  await bench.type("// mine");
  await bench.press("programs");
  await bench.root.getByLabel("Name of this program").fill("<b>sum</b>");
  await bench.root.getByRole("button", { name: "Delete <b>sum</b>" }).click();
  await expect(bench.editor).not.toContainText("// mine");
  await bench.fitsThePage();
  expect(await violations(page, { within: ".workbench" })).toEqual([]);

  await page.reload();
  await bench.press("programs");
  page.once("dialog", (dialog) => dialog.dismiss());
  await bench.press("erase-deleted");
  await bench.root.getByRole("button", { name: "Restore" }).click();
  await bench.programs.filter({ hasText: "<b>sum</b>" }).click();
  await expect(bench.editor).toHaveText("// mine");

  await bench.press("programs");
  await bench.root.getByRole("button", { name: "Delete <b>sum</b>" }).click();
  page.once("dialog", (dialog) => dialog.accept());
  await bench.press("erase-deleted");
  expect(await page.evaluate(() => JSON.stringify(localStorage))).not.toContain("// mine");
});

test("every attempt at an exercise can be had back after Reset and a reload", async ({ page }) => {
  await page.setViewportSize(PHONE);
  await page.goto("lessons/02-threads-and-indices.html");
  const owner = page.locator("#exercise-vector-add");
  const bench = new Workbench(owner);
  await owner.locator("[data-open=edit]").click();
  await bench.type("// first attempt");
  await bench.root.locator("[data-do=reset]").dblclick();
  await expect(bench.editor).toContainText("__global__");
  await bench.press("undo");
  await expect(bench.editor).toHaveText("// first attempt");
  await bench.press("reset");
  await bench.type("// second attempt");
  await expect(bench.root.locator("[data-do=undo]")).toBeHidden();

  await page.reload();
  await expect(owner.locator(".listing-draft pre")).toHaveText("// second attempt");
  await owner.locator("[data-open=edit]").click();
  for (const attempt of ["// first attempt", "// second attempt"]) {
    await bench.press("history");
    await expect(bench.root.locator("[data-versions] code")).toHaveText([attempt]);
    await bench.press("restore=0");
    await expect(bench.editor).toHaveText(attempt);
  }
});

test("Back and Forward show each address's own program, and what is typed there is kept", async ({ page }) => {
  const bench = await Workbench.playground(page);
  await expect(bench.editor).toContainText("naive");
  await page.goto(`playground.html${fixture("share-v1.txt")}`);
  await bench.type("// on the link");
  await expect(page).toHaveURL(/playground\.html$/);
  await page.goBack();
  await expect(bench.editor).toContainText("naive");
  await bench.type("// after Back");
  await page.reload();
  await expect(bench.editor).toHaveText("// after Back");
  await page.goForward();
  await expect(bench.editor).toHaveText("// on the link");

  await page.goto(`playground.html${fixture("share-v1.txt")}`);
  await expect(bench.editor).toContainText("你好");
  await page.reload();
  await bench.press("programs");
  await expect(bench.programs).toHaveCount(3);
});

test("a link is withdrawn when the program or a setting changes", async ({ page }) => {
  const bench = await Workbench.playground(page);
  await bench.press("options");
  for (const change of [() => bench.type("// changed"), () => bench.root.getByLabel("Macros").fill("N=1")]) {
    await bench.press("share");
    await expect(bench.root.locator("[data-share-link]")).toBeVisible();
    await change();
    await expect(bench.root.locator("[data-share-link]")).toHaveCount(0);
  }
});

test("settings are saved with the program, outdate its result, and stay out of other programs", async ({ page }) => {
  const bench = await Workbench.playground(page);
  await bench.press("options");
  await bench.root.getByLabel("Arguments").fill('one "two words');
  await bench.root.getByLabel("Macros").fill("N=7");
  await bench.root.getByLabel("Standard input").fill("\n35");
  await bench.type(PRINTS_SETTINGS);
  await bench.press("run");
  await expect(bench.notice).toContainText('Arguments has a " that nothing closes');
  await bench.root.getByLabel("Arguments").fill('one "two words"');

  await page.reload();
  await bench.press("run");
  await expect(bench.output).toHaveText("3 two words 42");
  await bench.press("options");
  await expect(bench.root.getByLabel("Standard input")).toHaveValue("\n35");
  await bench.root.getByLabel("Standard input").fill("1");
  await expect(bench.status).toContainText("Before your last edit");
  await bench.example("Vector add");
  for (const label of ["Arguments", "Macros", "Standard input"]) await expect(bench.root.getByLabel(label)).toHaveValue("");
});

test("a closed listing shows the draft that Run will run, in every lesson that has it", async ({ page }) => {
  await page.goto(FIRST_LESSON);
  const listing = page.locator(HELLO).first();
  const bench = new Workbench(listing);
  await listing.locator("[data-open=edit]").click();
  await bench.editor.press("ControlOrMeta+End");
  await page.keyboard.insertText("// <b>mine</b>");
  await bench.press("options");
  await bench.root.getByLabel("Macros").fill("N=1");
  await bench.press("close");
  await expect(listing.locator("> pre")).toBeHidden();
  await expect(listing.locator(".listing-edited")).toContainText("You also changed the macros");
  expect(await violations(page, { within: ".listing-draft" })).toEqual([]);

  await page.goto(`zh/${FIRST_LESSON}`);
  for (const each of await page.locator(HELLO).all()) await expect(each.locator(".listing-draft .changed")).toHaveText(["// <b>mine</b>"]);
  await listing.locator("[data-open=reset]").click();
  await bench.press("close");
  await expect(listing.locator("> pre")).toBeVisible();
  await expect(page.locator("[data-edited]")).toHaveCount(0);
});

test("version 1 drafts open whole: the playground's, an imported copy, a link's and a listing's", async ({ page }) => {
  const link = fixture("share-v1.txt");
  const hash = [...Buffer.from(link)].reduce((sum, byte) => ((sum ^ BigInt(byte)) * 0x100000001b3n) % 2n ** 64n, 0xcbf29ce484222325n);
  await store(page, {
    playground: fixture("draft-v1.json"),
    "playground~2": version1("// imported"),
    [`shared/${hash.toString(16).padStart(16, "0")}`]: version1('#include <cstdio>\nint main(int, char **words) { printf("edited %s %d", words[1], N); }'),
    "cuda/listings/01/hello.cu": version1('#include <cstdio>\nint main() { puts("my hello"); }'),
  });
  const bench = await Workbench.playground(page);
  await expect(bench.editor).toContainText("// 你好");
  await bench.press("programs");
  await expect(bench.programs).toHaveText(["My program", "My program (imported copy 2)", "From a link"]);
  await page.goto(`playground.html${link}`);
  await bench.press("run");
  await expect(bench.output).toHaveText("edited <b>link</b> 4");
  await bench.example("Vector add");
  await bench.press("options");
  await expect(bench.root.getByLabel("Macros")).toHaveValue("");

  await page.goto(FIRST_LESSON);
  const listing = page.locator(HELLO).first();
  await expect(listing.locator(".listing-draft")).toContainText("my hello");
  await listing.locator("[data-open=run]").click();
  await expect(new Workbench(listing).output).toHaveText("my hello");
});

test("a version 1 draft of a listing that has since moved opens in the playground", async ({ page }) => {
  await store(page, { "cuda/listings/15/copy_ahead.cu": version1("// from the first release") });
  await page.goto("zh/progress.html");
  await page.getByRole("link", { name: "15/copy_ahead.cu" }).click();
  const bench = new Workbench(page.locator("[data-playground]"));
  await expect(bench.editor).toHaveText("// from the first release");
  await page.reload();
  await bench.press("programs");
  await expect(bench.programs).toHaveText(["copy_ahead.cu"]);
});

test("an import names the draft that clashed, and the playground opens it", async ({ page }) => {
  await store(page, { playground: fixture("draft-v1.json") });
  await page.goto("progress.html");
  await expect(page.locator("main")).toContainText("Safari");
  await page.locator("[data-progress-page] [type=file]").setInputFiles("labs-wasm/fixtures/export-v1.json");
  await page.locator(".progress-outcome").getByRole("link", { name: "imported copy" }).click();
  await expect(page.locator(".cm-content")).toHaveText("int main() { return 1; }");
});

test("files get tabs, findings lead to them, and a link holds them all", async ({ page, browser }) => {
  const bench = await Workbench.playground(page);
  await bench.choose("open", { "size.h": "\nconst int SIZE = nothing;\n", "main.cu": '#include "size.h"\n#include <cstdio>\nint main() { printf("%d", SIZE); }' });
  await expect(bench.root.locator(".workbench-files [aria-pressed]")).toHaveText(["main.cu", "size.h"]);
  await bench.press("run");
  await bench.findings.getByRole("button", { name: "size.h:2" }).click();
  await expect(bench.root.locator(".cm-lint-marker-error")).toBeVisible();
  await bench.run("const int SIZE = 42;");
  await bench.press("share");
  const link = await bench.root.locator("[data-share-link]").inputValue();

  await bench.press("files");
  await bench.root.getByLabel("Name of file 2").fill("main.cu");
  await page.keyboard.press("Enter");
  await expect(bench.notice).toContainText("already has a file");
  await bench.press("remove-file=1");
  await page.reload();
  await bench.press("history");
  await bench.press("restore=0");
  await bench.press("show-file=1");
  await expect(bench.editor).toHaveText("const int SIZE = 42;");

  const friend = await Workbench.playground(await browser.newPage(), link);
  await friend.press("run");
  await expect(friend.output).toHaveText("42");
  await friend.page.close();
});

test("a file that takes another's name does not take its undo history, and every tab is in view", async ({ page }) => {
  await page.setViewportSize(PHONE);
  const bench = await Workbench.playground(page);
  await bench.choose("open", { "main.cu": "int main() {}", "first.cuh": "// first", "second.cuh": "// second" });
  await bench.press("show-file=1");
  await bench.press("show-file=2");
  await bench.press("files");
  for (const [number, name] of [[2, "the_header_that_was_first.cuh"], [3, "first.cuh"]]) {
    await bench.root.getByLabel(`Name of file ${number}`).fill(name);
    await page.keyboard.press("Enter");
  }
  await bench.editor.press("ControlOrMeta+z");
  await expect(bench.editor).toHaveText("// second");
  await expect(bench.root.locator(".workbench-files [aria-pressed=true]")).toBeInViewport({ ratio: 0.99 });
});

test("several sources are linked, and the profile and the stepper open the kernel's own file", async ({ page }) => {
  const bench = await Workbench.playground(page);
  await bench.choose("open", {
    "fill.cu": "__global__ void fill(int *out) {\n    out[threadIdx.x * 8] = 7;\n}\nvoid launch(int *out) { fill<<<1, 32>>>(out); }",
    "main.cpp": '#include <cuda_runtime.h>\n#include <cstdio>\nvoid launch(int *);\nint main() { int *out; cudaMallocManaged(&out, 1024); launch(out); cudaDeviceSynchronize(); printf("%d", out[8]); cudaFree(out); }',
  });
  await expect(bench.editor).toContainText("main");
  await bench.press("run");
  await bench.ends("finished");
  await expect(bench.output).toHaveText("7");
  await bench.tab("Step");
  await expect(bench.root.locator("[data-step]")).toBeVisible();
  await expect(bench.root.locator(".cm-marked")).toBeVisible();
  await expect(bench.root.locator('[data-heat-line="2"]')).toContainText("S×8");
});

test("the first edit asks for persistent storage, and the playground offers the export", async ({ page }) => {
  await page.addInitScript(() => (navigator.storage.persist = async () => (window.askedToPersist = true)));
  const bench = await Workbench.playground(page);
  await expect(bench.editor).toBeVisible();
  expect(await page.evaluate(() => window.askedToPersist)).toBeUndefined();
  await bench.type("// mine");
  expect(await page.evaluate(() => window.askedToPersist)).toBe(true);
  await bench.press("programs");
  await expect(bench.root).toContainText("Safari erases");
  expect((await bench.download("export")).text).toContain("// mine");
});

test("a draft that waited for room does not replace what another tab has saved since", async ({ context, page }) => {
  const [first, second] = [await Workbench.playground(page), await Workbench.playground(await context.newPage())];
  await first.type("// saved");
  await expect(second.editor).toHaveText("// saved");
  await page.evaluate(fillStorage);
  await first.type("// waited for room");
  await expect(first.root).toContainText("Not saved");

  await second.page.evaluate(() => localStorage.removeItem("0"));
  await second.type("// newer");
  await expect.poll(() => page.evaluate(() => localStorage.getItem("kernel-slow.draft.playground"))).toContain("// newer");
  // Saving any draft also saves the one that waited.
  await first.example("Vector add");
  await second.press("history");
  await expect(second.root.locator("[data-versions] code")).toHaveText(["// waited for room"]);
  await second.page.reload();
  await expect(second.editor).toHaveText("// newer");
});

for (const { name, spoil } of SPOILED_STORAGE) {
  test(`with ${name} storage, programs last for the visit, and leaving asks first`, async ({ page }) => {
    await page.addInitScript(spoil);
    const bench = await Workbench.playground(page);
    await bench.type("// mine");
    await expect(bench.root).toContainText("Not saved");
    await bench.example("Vector add");
    await bench.press("programs");
    await bench.programs.filter({ hasText: "My program" }).click();
    await expect(bench.editor).toHaveText("// mine");
    const [dialog] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    expect(dialog.type()).toBe("beforeunload");
    await dialog.accept();
  });
}
