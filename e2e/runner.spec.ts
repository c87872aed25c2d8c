import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Page, expect, test } from "@playwright/test";
import { expectAccessible } from "@/testing/accessibility";
import { launch } from "@/testing/command";
import { visit } from "@/testing/desk";
import { newFolder } from "@/testing/folder";
import { startInstall } from "@/testing/install";
import { call, startModelServer } from "@/testing/model-server";
import { jsonAnswer, startReplayServer } from "@/testing/replay-server";
import { signInAsNew } from "@/testing/sign-in";

const FIXED = "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n";

function repositoryWithFailingTest() {
  const repository = newFolder({
    "total.mjs": FIXED.replace("sum + price", "sum - price"),
    "total.test.mjs":
      'import assert from "node:assert";\nimport { total } from "./total.mjs";\nassert.equal(total([2, 3]), 5);\n',
  });
  const commit = "git init -q && git add . && git -c user.name=Test -c user.email=test@example.com commit -qm Start";
  execFileSync("sh", ["-c", commit], { cwd: repository.root });
  return repository;
}

const cardOf = (page: Page, tool: string) => page.getByRole("group", { name: `Call to ${tool}` }).last();

test("with no model key, a newcomer rejects the sample, runs it again and approves its diff", async ({ page }) => {
  await using install = await startInstall({ flags: [] });
  await signInAsNew(page, {}, install);
  await visit(page, install.url);
  await expect(page.getByText("Scripted")).toBeVisible();
  await page.getByRole("button", { name: "Run the sample" }).click();

  const card = cardOf(page, "sample.edit_file");
  await card.getByRole("button", { name: /^Reject/ }).click();
  await page
    .getByRole("dialog")
    .getByRole("button", { name: /^Reject/ })
    .click();
  await expect(page.getByText("The gate held")).toBeVisible();
  await expect(page.getByText(/failed/i)).toBeHidden();
  const rejected = page.url();
  await page.getByRole("button", { name: "Run the sample again" }).click();
  await expect(page).not.toHaveURL(rejected);

  await expect(card.getByRole("group", { name: "Diff" })).toContainText("Checkout: payments timed out");
  await expect(cardOf(page, "sample.read_file")).toContainText("Agents do not read files that hold keys.");
  const status = () => readFileSync(join(install.dataDir, "sample", "status.md"), "utf8");
  expect(status()).not.toContain("Checkout");
  await card.getByRole("button", { name: /^Approve/ }).click();
  await expect(page.getByText("Verified").first()).toBeVisible();
  expect(status()).toContain("Checkout");
});

test("with a key and --dir, one click makes a coding agent", async ({ page }) => {
  using repository = repositoryWithFailingTest();
  const listing = jsonAnswer(200, { data: [{ id: "small" }] });
  await using model = await startReplayServer("openai", listing, listing);
  const env = { OPENAI_API_KEY: "sk-from-the-environment", OPENAI_BASE_URL: model.url };
  await using install = await startInstall({ flags: ["--dir", repository.root], env });
  await signInAsNew(page, {}, install);
  await visit(page, install.url);
  await expect(page.getByRole("button", { name: "Use OPENAI_API_KEY" })).toBeVisible();
  await expectAccessible(page);
  await page.getByRole("button", { name: "Make a coding agent" }).click();
  await expect(page).toHaveURL(/\/agents\/coder$/);
  await expect(page.getByRole("heading", { name: "coder", level: 1 })).toBeVisible();
  expect(model.requests.at(-1)?.path).toBe("/v1/responses");
});

test("an agent fixes a failing test in a git repository through a paired runner", async ({ page, baseURL }) => {
  using repository = repositoryWithFailingTest();
  using data = newFolder();
  await using cleanup = new AsyncDisposableStack();
  const model = cleanup.adopt(await startModelServer(), (server) => server.close());
  const { token } = await signInAsNew(page);

  await visit(page, "/runners");
  await page.getByRole("button", { name: "Add a runner" }).click();
  await page.getByLabel("Name").fill("laptop");
  await page.getByRole("button", { name: "Add the runner" }).click();
  const [node, bin, ...words] = (await page.getByRole("group", { name: "Command" }).innerText()).split(" ");
  expect(node).toBe("node");
  const runner = cleanup.adopt(launch(words.with(-1, repository.root), { REINS_DATA_DIR: data.root }, bin), (it) =>
    it.stop(),
  );
  await expect(page.getByText("laptop is online.")).toBeVisible();
  await page.getByRole("button", { name: "Done" }).click();
  await expect(page.getByRole("group", { name: "laptop" })).toContainText(repository.root);
  await expectAccessible(page);

  async function post(path: string, body: object) {
    const response = await page.request.post(`${baseURL}/api/v1${path}`, {
      data: body,
      headers: { authorization: `Bearer ${token}` },
    });
    expect(response.ok(), await response.text()).toBe(true);
    return response.json();
  }
  await post("/apply", {
    providers: [model.provider],
    connections: [{ name: "repo", kind: "folder", runner: "laptop" }],
    policies: [
      {
        name: "tests",
        rules: [{ id: "tests", tools: ["repo.shell"], when: 'command.only(["node --test"])', then: "allow" }],
      },
    ],
    agents: [{ name: "fixer", model: "mock/small", tools: ["repo.*"], policies: ["tests"] }],
  });
  const input = model.script(
    call("repo.shell", { command: "node --test" }),
    call("repo.read_file", { path: "total.mjs" }),
    call("repo.edit_file", { path: "total.mjs", old: "sum - price", new: "sum + price" }),
    call("repo.shell", {
      command: "node --test && git diff --color --stat | tee report.txt; until [ -e seen ]; do sleep 0.05; done",
    }),
    "The sum subtracted each price. It adds them now, and the test passes.",
  );
  await visit(page, `/runs/${(await post("/runs", { agent: "fixer", input })).id}`);

  const edit = cardOf(page, "repo.edit_file");
  await expect(edit.getByRole("group", { name: "Diff" })).toContainText(/sum - price.*sum \+ price/s);
  await expect(cardOf(page, "repo.shell")).toContainText("Exit code 1");
  expect(repository.read("total.mjs")).not.toBe(FIXED);
  await expectAccessible(page);
  await edit.getByRole("button", { name: /^Approve/ }).click();

  const shell = cardOf(page, "repo.shell");
  await expect(shell.getByRole("list", { name: "Programs" }).getByRole("listitem")).toContainText([
    "node",
    "git",
    "tee",
    "sleep",
  ]);
  await expect(shell).toContainText(/Network\s*None/);
  await expectAccessible(page);
  await shell.getByRole("button", { name: /^Approve/ }).click();
  await expect(shell.getByRole("group", { name: "Output so far" })).toContainText("1 file changed");
  repository.write("seen", "");
  await expect(page.getByText("It adds them now").first()).toBeVisible();
  expect(model.last(input).results.at(-1)?.text).toMatch(/pass 1/);
  expect(execFileSync("git", ["diff", "--name-only"], { cwd: repository.root, encoding: "utf8" })).toBe("total.mjs\n");

  const changed = page.getByRole("group", { name: "Files that this run changed" });
  await expect(changed).toContainText(/total.mjs.*report.txt/s);
  const listed = await page.request.get(`/api/v1${new URL(page.url()).pathname}/files`);
  expect((await listed.json()).data).toMatchObject([
    { files: [{ path: "total.mjs" }] },
    { files: expect.arrayContaining([expect.objectContaining({ path: "report.txt" })]) },
  ]);
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    changed.getByRole("link", { name: "Download total.mjs" }).click(),
  ]);
  expect([download.suggestedFilename(), readFileSync(await download.path(), "utf8")]).toEqual(["total.mjs", FIXED]);
  await expectAccessible(page);

  await visit(page, "/runners");
  await page.getByRole("button", { name: "Revoke laptop" }).click();
  await page.getByRole("button", { name: "Revoke the runner" }).click();
  expect(await runner.ended).toMatchObject({ code: 1, output: expect.stringContaining("revoked") });
});
