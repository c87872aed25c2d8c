import { execFileSync } from "node:child_process";
import { readdirSync } from "node:fs";
import { type Page, expect, test } from "@playwright/test";
import { expectAccessible } from "@/testing/accessibility";
import { visit } from "@/testing/desk";
import { newFolder } from "@/testing/folder";
import { startInstall } from "@/testing/install";
import { call, startModelServer } from "@/testing/model-server";
import { signInAsNew } from "@/testing/sign-in";

const BROKEN = `import { round } from "money";

// The price of a basket.

export const total = (prices) => round(prices.reduce((sum, price) => sum - price, 0));
`;
const PARTS = Array.from({ length: 16 }, (_, n) => `src/part-${n}.mjs`);

/** Reins on a git repository with a failing test, an installed package and uncommitted work, and its coding agent. */
async function codingScene(page: Page, cleanup: AsyncDisposableStack) {
  const repository = cleanup.use(
    newFolder({
      ".gitignore": "node_modules/\n*.log\n",
      "node_modules/money/index.js": "exports.round = Math.round;\n",
      "total.mjs": BROKEN,
      "total.test.mjs":
        'import assert from "node:assert";\nimport { total } from "./total.mjs";\nassert.equal(total([2, 3]), 5);\n',
      ...Object.fromEntries(PARTS.map((path, n) => [path, `export const part = ${n};\n`])),
    }),
  );
  const git = (script: string) => execFileSync("sh", ["-c", script], { cwd: repository.root, encoding: "utf8" });
  git("git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm Start");
  repository.write("drafts/notes.md", "Never committed.\n");
  const model = cleanup.adopt(await startModelServer(), (server) => server.close());
  const install = cleanup.use(await startInstall({ flags: ["--dir", repository.root] }));
  const { token } = await signInAsNew(page, {}, install);
  async function api(path: string, data?: object) {
    const headers = { authorization: `Bearer ${token}` };
    const response = await page.request.fetch(`${install.url}/api/v1${path}`, {
      method: data ? "POST" : "GET",
      data,
      headers,
    });
    expect(response.ok(), await response.text()).toBe(true);
    return response.json();
  }
  await api("/apply", { providers: [model.provider] });
  await expect(() => api("/starters/coding-agent", { runner: "local", model: "mock/small" })).toPass();
  return { repository, git, model, api, url: install.url };
}

test("an agent fixes a failing test in 40 calls, is sent back once, and is approved once", async ({ page }) => {
  test.slow();
  await using cleanup = new AsyncDisposableStack();
  const { repository, git, model, api, url } = await codingScene(page, cleanup);
  const runTests = call("coder.shell", { command: "node --test" });
  const input = model.script(
    runTests,
    call("coder.list_files", { path: "." }),
    ...PARTS.flatMap((path, n) => [
      call("coder.search", { pattern: `part = ${n};` }),
      call("coder.read_file", { path }),
    ]),
    call("coder.edit_file", { path: "total.mjs", old: "sum - price", new: "sum + price" }),
    call("coder.write_file", { path: ".husky/pre-commit", content: "node --test\n" }),
    call("coder.shell", { command: "cp drafts/notes.md notes.log && rm -rf drafts" }),
    runTests,
    "The total subtracted each price. I also added a hook and tidied up.",
    call("coder.shell", {
      command: "rm -r .husky && mkdir drafts && mv notes.log drafts/notes.md && git status --short",
    }),
    runTests,
    "Only the fix is left.",
  );
  const run = await api("/runs", { agent: "coder", input });
  await visit(page, `${url}/runs/${run.id}`);

  const card = page.getByRole("group", { name: "Call to coder.apply_changes" }).last();
  const files = card.getByRole("list", { name: "Files" }).getByRole("listitem");
  await expect(files).toContainText(
    [/pre-commit.*New.*Git hook/, /notes\.md.*Deleted/, /total\.mjs.*\+1 −1.*sum \+ price/s],
    { timeout: 60_000 },
  );
  await expect(files.last().locator("[data-line='5']")).toHaveCount(2);
  await expect(card.getByRole("group", { name: "Last test" })).toContainText(/node --test\s*Passed/);
  await expect(card.getByRole("list", { name: "Left out" })).toHaveText("notes.log Ignored by git");
  expect(git("git status --short")).toBe("?? drafts/\n");
  await expectAccessible(page);

  await card.getByRole("button", { name: /^Send back/ }).click();
  await page.getByLabel("Note to the agent").fill("Keep my drafts, and add no hook.");
  await page.getByRole("button", { name: "Send it back" }).click();
  await expect(card).toContainText("Apply the changes to total.mjs", { timeout: 30_000 });
  await expect(files).toHaveCount(1);
  expect(model.last(input).raw).toContain("Keep my drafts, and add no hook.");
  await card.getByRole("button", { name: /^Approve/ }).click();

  await expect(page.getByRole("group", { name: "Files that this run changed" })).toContainText("total.mjs");
  await expect.poll(async () => (await api(`/runs/${run.id}`)).status).toBe("completed");
  expect(git("git status --short; node --test > /dev/null && echo passes")).toBe(" M total.mjs\n?? drafts/\npasses\n");
  expect(repository.read("drafts/notes.md")).toBe("Never committed.\n");
  const calls: { origin: string; verdict: string; status: string }[] = (
    await api(`/runs/${run.id}/invocations?limit=100`)
  ).data;
  expect(calls.filter(({ origin }) => origin === "planner").map(({ verdict }) => verdict)).toEqual(
    Array(40).fill("allow"),
  );
  expect(calls.filter(({ verdict }) => verdict === "ask").map(({ status }) => status)).toEqual([
    "rejected",
    "succeeded",
  ]);
});

test("a change of 300 files is reviewed on a phone", async ({ page }) => {
  await using cleanup = new AsyncDisposableStack();
  const { repository, model, api, url } = await codingScene(page, cleanup);
  const command =
    "mkdir -p generated/a-directory-with-a-very-long-name && cd $_ && for n in $(seq 298); do seq 40 > file-$n.txt; done; seq 6000 > long.txt; printf '\\0\\1' > logo.png";
  await api("/runs", { agent: "coder", input: model.script(call("coder.shell", { command }), "Generated them.") });
  await expect.poll(async () => (await api("/approvals?status=pending")).data.length, { timeout: 30_000 }).toBe(1);
  await page.setViewportSize({ width: 390, height: 844 });
  await visit(page, `${url}/inbox`);
  await page.getByRole("link", { name: /Apply the changes to 300 files/ }).click();

  const files = page.getByRole("list", { name: "Files" }).getByRole("listitem");
  await expect(files).toHaveCount(300);
  await expect(page.getByRole("button", { name: /^Approve/ })).toBeInViewport();
  await page.getByLabel("Filter files").fill("/lo");
  await expect(files).toContainText([/logo\.png.*No diff/, /long\.txt.*\+6000/]);
  await expect(page.getByText("The filter hides 298 files.")).toBeVisible();
  await files.last().getByRole("button").click();
  // Lines past the first few hundred are there as text, and get their numbers once they are in sight.
  const blocks = files.last().locator(".font-mono.divide-y > div > div");
  await expect(blocks).toHaveCount(10);
  for (const block of await blocks.all()) {
    await block.evaluate((element) => element.scrollIntoView());
    await expect(block.locator("[data-line]")).toHaveCount(100);
  }
  await expect(files.last().locator("[data-line]")).toHaveCount(1000);
  await expect(page.getByRole("button", { name: "Show more (5,000 lines left)" })).toBeVisible();
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(390);
  await files.last().getByRole("button").first().click();
  await expectAccessible(page);
  await page.getByRole("button", { name: /^Approve/ }).click();
  await expect.poll(() => repository.read("generated/a-directory-with-a-very-long-name/long.txt")).not.toBeNull();
  await expect.poll(() => readdirSync(repository.path("generated/a-directory-with-a-very-long-name")).length).toBe(300);
});
