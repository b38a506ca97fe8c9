// The workbench within a lesson: listings and exercises.

import { existsSync, readFileSync, readdirSync } from "node:fs";

import { expect, test } from "./fixtures.js";
import { lessonWith } from "./site.js";
import { Workbench } from "./workbench.js";

const answer = (name) => readFileSync(`cuda/exercises/${name}.cu`, "utf8");

async function open(page, address, selector, intent) {
  await page.goto(address);
  const owner = page.locator(selector).first();
  await owner.locator(`[data-open="${intent}"]`).click();
  return { owner, bench: new Workbench(owner) };
}

test("a lesson loads no editor or simulator until a listing is run", async ({ page }) => {
  const requested = [];
  page.on("request", (request) => requested.push(request.url()));
  await page.goto("lessons/01-first-kernel.html");
  const listing = page.locator('[data-runnable][data-file="cuda/listings/01/hello.cu"]').first();
  await expect(listing.getByRole("button", { name: "Run" })).toBeVisible();
  expect(requested.filter((url) => /labs_worker|labs_playground|editor\.js/.test(url))).toEqual([]);

  const marked = await listing.locator("mark.code-line").allTextContents();
  await listing.getByRole("button", { name: "Run" }).click();
  const bench = new Workbench(listing);
  await bench.ends("finished");
  await expect(bench.output).toContainText("thread 3");
  await expect(bench.root.locator(".cm-marked")).toHaveText(marked);
  await bench.type("// my draft");
  expect(await bench.download()).toEqual({ name: "hello.cu", text: "// my draft\n" });
  await bench.press("close");
  await expect(listing.locator(".listing-draft pre")).toContainText("// my draft");

  await open(page, "zh/lessons/01-first-kernel.html", '[data-runnable][data-file="cuda/listings/01/hello.cu"]', "edit");
  await expect(bench.editor).toHaveText("// my draft");
  await expect(bench.editor).toBeFocused();
});

for (const [edition, width, failing] of [["", 1360, "Smallest failing case"], ["zh/", 390, "最小的失败用例"]]) {
  test(`solve an exercise in /${edition} at ${width} px`, async ({ page }) => {
    await page.setViewportSize({ width, height: 850 });
    const address = `${edition}lessons/02-threads-and-indices.html`;
    const { owner, bench } = await open(page, address, "#exercise-vector-add", "run");
    await bench.ends("failed");
    await expect(bench.status).toBeInViewport({ ratio: 1 });
    await expect(bench.root.locator("[data-failure]")).toContainText(`${failing}n=1`);

    await bench.run(answer("vector-add/solution").replace(/if \(i < n\)/, ""), "failed");
    await expect(bench.findings.first()).toHaveAttribute("data-kind", "out-of-bounds");
    await expect(owner).not.toHaveAttribute("data-solved");

    await bench.run(answer("vector-add/solution"), "passed");
    await expect(owner.locator(".badge.solved")).toBeVisible();
    await bench.root.getByRole("tab").nth(2).click();
    await expect(bench.root.locator("[data-variables]")).toBeVisible();
    await bench.fitsThePage();
    expect((await bench.download()).text).toContain("int main(");

    await page.goto(`${edition}progress.html`);
    await expect(page.locator('[data-figure="exercises"]')).toHaveText(/^1 \//);
  });
}

test("a right but slow answer misses its budget, and is estimated beside the solution", async ({ page }) => {
  const { bench } = await open(page, "lessons/06-coalescing.html", "#exercise-06-swap-axes", "run");
  await bench.ends("failed");
  await expect(bench.root.locator(".check-cases li:not(.met)")).toHaveCount(0);
  await expect(bench.root.locator(".check-budgets li:not(.met)").first()).toContainText("at most");
  const estimates = bench.root.locator(".check-estimates li");
  await expect(estimates.first()).toHaveText(/^Kernels: [\d.]+ µs against [\d.]+ µs/);
  await expect(estimates.last()).toContainText("× slower");
  await bench.run(answer("06-swap-axes/solution"), "passed");
  await expect(estimates.last()).toContainText("too close to call");
});

test("a host loop may copy the data, and may not compute the result", async ({ page }) => {
  const { owner, bench } = await open(page, lessonWith("exercise-03-sensor-log"), "#exercise-03-sensor-log", "edit");
  const copying = answer("03-sensor-log/right-copy-loops");
  await bench.run(copying.replace("i < log->count)\n", "false)\n").replace("= readings[i];", "= gain * readings[i] + offset;"), "failed");
  await expect(bench.root.locator("[data-failure]")).toContainText("host code loops");
  await expect(owner).not.toHaveAttribute("data-solved");
  await bench.run(`#define size 1\n${copying}int main() {}`, "passed");
  await expect(owner.locator(".badge.solved")).toBeVisible();
});

test("overlap is judged on a timeline that has only the reader's own lines", async ({ page }) => {
  const { bench } = await open(page, lessonWith("exercise-10-four-chunks"), "#exercise-10-four-chunks", "edit");
  await bench.run(answer("10-four-chunks/wrong-blocking-copies"), "failed");
  await expect(bench.root.locator("[data-failure]")).toContainText("Copies that can run alongside a kernel: 0 (at least 8)");
  await bench.run(answer("10-four-chunks/solution"), "passed");
  await bench.tab("Profile");
  await expect(bench.root).not.toContainText("Too little parallel work");
  await bench.tab("Timeline");
  await expect(bench.root.getByRole("row", { name: "Copy in" })).toHaveCount(4);
});

test("hints open one at a time, and then the solution", async ({ page }) => {
  await page.goto("lessons/02-threads-and-indices.html");
  const summaries = page.locator("#exercise-vector-add summary").filter({ visible: true });
  for (const count of [1, 2, 3]) {
    await expect(summaries).toHaveCount(count);
    await summaries.last().click();
  }
  await expect(page.locator("#exercise-vector-add .exercise-solution .listing")).toBeVisible();
});

test("the list of exercises has them all, with their state, and its filters outlast a reload", async ({ page }) => {
  const { bench } = await open(page, "lessons/02-threads-and-indices.html", "#exercise-vector-add", "edit");
  await bench.type("// begun");
  await page.goto("zh/exercises.html");
  const rows = page.locator(".exercise-list li:not([hidden])");
  await expect(rows).toHaveCount(readdirSync("cuda/exercises").filter((name) => existsSync(`cuda/exercises/${name}/exercise.toml`)).length);
  await page.getByLabel("状态").selectOption("started");
  await page.reload();
  await expect(rows).toHaveCount(1);
  await rows.getByRole("link").click();
  await page.locator("#exercise-vector-add [data-open=edit]").click();
  await bench.run(answer("vector-add/solution"), "passed");
  await page.goto("exercises.html?state=solved&kind=write");
  await expect(rows.locator(".solved")).toBeVisible();
});

test("a PyTorch launcher runs on the call that its listing gives", async ({ page }) => {
  const { bench } = await open(page, "python/arrays-to-threads.html", '[data-runnable][data-file="cuda/python/square.cu"]', "run");
  await bench.ends("finished");
  await bench.root.getByLabel("Call").fill("square([1.0, 2.0, 3.0])");
  await page.keyboard.press("Enter");
  await expect(bench.root.locator("[data-call-value]")).toContainText(/1.*4.*9/);
});
