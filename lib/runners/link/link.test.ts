import { describe, expect, onTestFinished, test } from "vitest";
import { auditWorkspace } from "@/testing/audit";
import { SHOP_KEY } from "@/testing/catalog";
import { call } from "@/testing/model-server";
import { addRunner, reach } from "@/testing/runner";
import { folderForTest } from "@/testing/toolbox";
import { drain, rule, useWorld } from "@/testing/world";
import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { db } from "@/lib/db/client";
import { subscribe } from "@/lib/db/live";
import { cancelRun } from "@/lib/runs/actions/control-run";
import { editApproval } from "@/lib/inbox/actions/edit-approval";
import { followRun } from "@/lib/runs/queries/events";
import { createGrant, createGrantSchema } from "@/lib/inbox/actions/grants";
import { getRunner } from "../runner-view";
import { revokeRunner } from "./revoke-runner";

const setScene = useWorld();
const [COMPLETED, RUNNING] = [{ status: "completed" }, { status: "running" }];
/** Leaves one line for each execution, and ends once the test writes `go`. */
const COUNTED = "echo ran >> count; until [ -e go ]; do sleep 0.02; done; echo the-result";

async function folderScene(rules = [rule("allow", "repo.*")], files = {}) {
  const world = await setScene();
  const runner = await addRunner(world, files);
  await world.apply({
    connections: [{ name: "repo", kind: "folder", runner: "laptop" }],
    policies: [{ name: "main", rules }],
    agents: [world.agent({ tools: ["repo.*"] })],
  });
  const process = await runner.start();
  async function play(...turns) {
    const input = world.model.script(...turns);
    return { ...(await world.start(input)), input };
  }
  const statuses = async (run) =>
    (await world.invocations(run)).filter(({ tool }) => tool !== "repo.preview").map(({ status }) => status);
  async function midCommand(command = COUNTED) {
    const run = await play(call("repo.shell", { command }));
    await reach(world, run, RUNNING);
    await expect.poll(() => runner.folder.read("count"), { timeout: 10_000 }).toBe("ran\n");
    return run;
  }
  async function expectOneExecution(run) {
    await reach(world, run, COMPLETED);
    expect([runner.folder.read("count"), await statuses(run)]).toEqual(["ran\n", ["succeeded"]]);
    expect(world.model.last(run.input).results[0].text).toContain("the-result");
  }
  return { world, ...runner, process, play, statuses, midCommand, expectOneExecution };
}

describe("never twice: with the link cut, a command runs once and its result arrives", () => {
  test("cut before: the answer that carries the permit is lost", async () => {
    const { link, play, expectOneExecution } = await folderScene(undefined, { go: "" });
    link.cutWhen((_message, answer) => answer?.permits?.length > 0 && link.cuts() < 2);
    await expectOneExecution(await play(call("repo.shell", { command: COUNTED })));
    expect(link.cuts()).toBe(2);
  });

  test("cut before, for longer than the permit lasts: it is judged and sent anew", async () => {
    const { world, link, folder, play, expectOneExecution } = await folderScene(undefined, { go: "" });
    link.cut();
    const run = await play(call("repo.shell", { command: COUNTED }));
    await reach(world, run, RUNNING);
    clock.advance(RUN_LIMITS.runnerSendWithinMs + 1);
    await reach(world, run, { waitingOn: "runner" });
    expect(folder.read("count")).toBeNull();
    link.mend();
    await expectOneExecution(run);
    expect(await db().invocation.findFirst({ where: { runId: run.id } })).toMatchObject({ attempts: 2 });
    expect(await auditWorkspace(world.owner)).toMatchObject({ holds: true });
  });

  test("cut during, for twenty minutes, in which no worker holds the run", async () => {
    const { link, folder, midCommand, expectOneExecution } = await folderScene();
    const run = await midCommand();
    link.cut();
    clock.advance(20 * 60_000);
    expect(await db().run.findUnique({ where: { id: run.id } })).toMatchObject({ leaseUntil: null });
    await expect.poll(link.cuts).toBeGreaterThan(0);
    link.mend();
    folder.write("go", "");
    await expectOneExecution(run);
  });

  test.each(["the report", "its acknowledgement"])("cut after: %s is lost", async (lost) => {
    const { link, play, expectOneExecution } = await folderScene(undefined, { go: "" });
    link.cutWhen((message, answer) => message === "report" && (lost === "the report" || !!answer) && link.cuts() < 2);
    await expectOneExecution(await play(call("repo.shell", { command: COUNTED })));
    expect(link.cuts()).toBeGreaterThan(0);
  });

  test("cut after, and the runner restarts before it could report", { timeout: 30_000 }, async () => {
    const { link, process, start, play, world, expectOneExecution } = await folderScene(undefined, { go: "" });
    link.cutWhen((message) => message === "report");
    const run = await play(call("repo.shell", { command: COUNTED }));
    await reach(world, run, RUNNING);
    await expect.poll(link.cuts, { timeout: 10_000 }).toBeGreaterThan(0);
    await process.stop();
    link.mend();
    await start();
    await expectOneExecution(run);
  });
});

test.each(["up", "down"])("a stopping runner finishes its command, with the server %s", async (server) => {
  const { link, folder, process, start, midCommand, expectOneExecution } = await folderScene();
  const run = await midCommand();
  const draining = Promise.withResolvers<void>();
  link.cutWhen((message) => (message === "drain" && draining.resolve(), server === "down"));
  const stopped = process.stop();
  await draining.promise;
  folder.write("go", "");
  await stopped;
  link.mend();
  if (server === "down") await start();
  await expectOneExecution(run);
});

test.each([
  ["a cancel", "failed"],
  ["its revocation", "unknown"],
])("a stopping runner is given no new call, and ends its command on %s", async (news, status) => {
  const { world, process, play, statuses, midCommand } = await folderScene();
  const run = await midCommand();
  const stopped = process.stop();
  const view = () => getRunner(world.owner, { name: "laptop" });
  await expect.poll(view, { timeout: 30_000 }).toMatchObject({ finishing: true });
  const later = await play(call("repo.shell", { command: "true" }));
  await reach(world, later, { waitingOn: "runner" });
  expect([await statuses(later), (await world.get(run)).status]).toEqual([["pending"], "running"]);
  if (news === "a cancel") await cancelRun(world.owner, { runId: run.id });
  else await revokeRunner(world.owner, { name: "laptop" });
  await drain({ skipMs: 0 });
  await stopped;
  await reach(world, run, news === "a cancel" ? { status: "cancelled" } : { waitingOn: "resolution" });
  expect(await statuses(run)).toEqual([status]);
  expect(await db().event.count({ where: { journalId: run.id, type: "call.unknown" } })).toBe(+(status === "unknown"));
});

describe("a command that cannot be accounted for waits for a person", () => {
  test.each(["is forced to stop", "is replaced by one with another ledger", "is revoked"])(
    "when its runner %s",
    async (fate) => {
      const { world, link, folder, process, start, statuses, midCommand } = await folderScene();
      const run = await midCommand();
      if (fate === "is forced to stop") await process.force();
      else if (fate === "is revoked") await revokeRunner(world.owner, { name: "laptop" });
      else await start({}, { stateDir: folderForTest().root, url: link.url });
      if (fate !== "is forced to stop") await expect(process.ended).rejects.toThrow(/revoked|Another process/);
      await reach(world, run, { waitingOn: "resolution" });
      expect([folder.read("count"), await statuses(run)]).toEqual(["ran\n", ["unknown"]]);
    },
  );
});

test("with no runner online a run says so, and goes on when it returns", async () => {
  const { world, folder, process, start, play } = await folderScene();
  await process.stop();
  const run = await play(call("repo.write_file", { path: "late.txt", content: "here" }));
  await reach(world, run, { status: "waiting", waitingOn: "runner" });
  await start();
  await reach(world, run, COMPLETED);
  expect(folder.read("late.txt")).toBe("here");
});

test("a call made before its runner ever connected waits for it too", async () => {
  const world = await setScene({ rules: [rule("allow", "*")] });
  const { folder, start } = await addRunner(world);
  await world.apply({
    connections: [{ name: "repo", kind: "folder", runner: "laptop" }],
    agents: [world.agent({ tools: ["repo.*"] })],
  });
  const run = await world.start(world.model.script(call("repo.write_file", { path: "first.txt", content: "here" })));
  await reach(world, run, { waitingOn: "runner" });
  await start();
  await reach(world, run, COMPLETED);
  expect(folder.read("first.txt")).toBe("here");
  expect(await auditWorkspace(world.owner)).toMatchObject({ holds: true });
});

test("output streams to the run with stored secrets masked, and a cancel ends the command", async () => {
  const { world, folder, statuses, midCommand } = await folderScene(undefined, { key: `${SHOP_KEY}\n` });
  const run = await midCommand(`${COUNTED}; cat key; sleep 600`);
  let live = "";
  onTestFinished(subscribe(`run:${run.id}`, (hint) => (live += hint.output?.text ?? "")));
  folder.write("go", "");
  await expect.poll(() => live, { timeout: 10_000 }).toBe("the-result\n[secret]\n");
  await cancelRun(world.owner, { runId: run.id });
  await reach(world, run, { status: "cancelled" });
  await expect.poll(() => statuses(run), { timeout: 10_000 }).toEqual(["failed"]);
});

test("whoever opens a run late gets its command's output so far, and then the rest once", async () => {
  const { world, folder, midCommand } = await folderScene();
  const run = await midCommand(`echo early; ${COUNTED}; until [ -e end ]; do sleep 0.02; done`);
  const kept = () => db().liveOutput.count({ where: { runId: run.id } });
  await expect.poll(kept, { timeout: 10_000 }).toBe(1);
  const outputs = [];
  for await (const batch of await followRun(world.owner, run.id, 0, new AbortController().signal)) {
    outputs.push(...batch.flatMap((item) => item.output ?? []));
    folder.write("go", "");
    if (outputs.length > 1) break;
  }
  expect(outputs).toMatchObject([{ text: "early\n", replaces: true }, { text: "the-result\n" }]);
  folder.write("end", "");
  await reach(world, run, COMPLETED);
  await expect.poll(kept, { timeout: 10_000 }).toBe(0);
});

test("allowing git status allows nothing chained to it", async () => {
  const { world, folder, play } = await folderScene([rule("allow", "repo.shell", 'command.only(["git status"])')]);
  const commands = [
    "git status && touch x",
    "git status\ntouch x",
    "git status $(touch x)",
    "A=$(touch x) git status",
    "git status > x",
  ];
  for (const command of commands)
    await reach(world, await play(call("repo.shell", { command })), { waitingOn: "approval" });
  const plain = await reach(world, await play(call("repo.shell", { command: "git status" })), COMPLETED);
  expect(await world.invocations(plain)).toMatchObject([{ verdict: "allow" }]);
  expect(folder.read("x")).toBeNull();
});

test("a file saved after its card was made is left intact, and the model is told what changed", async () => {
  const { world, folder, play, statuses } = await folderScene([rule("ask", "repo.*")], { "plan.txt": "v1\n" });
  const run = await play(call("repo.write_file", { path: "plan.txt", content: "v2\n" }));
  await reach(world, run, { waitingOn: "approval" });
  const card = await world.card(run);
  expect(JSON.stringify(card.preview)).toContain('["-v1","+v2"]');
  folder.write("plan.txt", "v3\n");
  await world.approve(card);
  await reach(world, run, COMPLETED);
  expect([folder.read("plan.txt"), await statuses(run)]).toEqual(["v3\n", ["withdrawn"]]);
  expect(world.model.last(run.input).results[0].text).toContain("-v1\n+v3");
  expect(await auditWorkspace(world.owner)).toMatchObject({ holds: true });
});

test("a card is withdrawn if its runner comes back on another folder", async () => {
  const { world, process, start, play, statuses } = await folderScene([]);
  const run = await play(call("repo.write_file", { path: "a.txt", content: "a" }));
  await reach(world, run, { waitingOn: "approval" });
  await process.stop();
  await start({ dir: folderForTest().root });
  await reach(world, run, COMPLETED);
  expect(await statuses(run)).toEqual(["withdrawn"]);
});

test("a card that named no folder approves nothing in the one that turns up", async () => {
  const world = await setScene({ rules: [rule("ask", "*")] });
  const { start } = await addRunner(world, { "notes.txt": "private" });
  await world.apply({
    connections: [{ name: "repo", kind: "folder", runner: "laptop" }],
    agents: [world.agent({ tools: ["repo.*"] })],
  });
  const run = await world.start(world.model.script(call("repo.read_file", { path: "notes.txt" })));
  await reach(world, run, { waitingOn: "approval" });
  await world.approve(await world.card(run));
  await start();
  await reach(world, run, COMPLETED);
  expect(await world.statuses(run)).toEqual(["withdrawn"]);
});

test("an edit to another file carries no vote, and takes none until it has its own preview", async () => {
  const { world, folder, play } = await folderScene([], { "ledger.txt": "precious" });
  const run = await play(call("repo.write_file", { path: "new.txt", content: "a" }));
  await reach(world, run, { waitingOn: "approval" });
  const edit = ({ id, inputHash }, content: string) =>
    editApproval(world.owner, { approvalId: id, inputHash, arguments: { path: "ledger.txt", content } });
  const again = await edit(await edit(await world.card(run), "a"), "b");
  expect(again).toMatchObject({ status: "pending", votes: [], preview: null });
  await expect(world.approve(again)).rejects.toThrow("no preview yet");
  await expect
    .poll(async () => JSON.stringify((await world.card(await world.settle(run))).preview))
    .toContain("precious");
  expect(folder.read("ledger.txt")).toBe("precious");
  expect(await edit(again, "c")).toMatchObject({ status: "approved" });
  await reach(world, run, COMPLETED);
  expect(folder.read("ledger.txt")).toBe("c");
});

test("a grant does not follow its runner to another folder", async () => {
  const { world, process, start, play } = await folderScene([]);
  const write = () => play(call("repo.write_file", { path: "a.txt", content: "a" }));
  const first = await write();
  await reach(world, first, { waitingOn: "approval" });
  const { id: approvalId, inputHash } = await world.card(first);
  await createGrant(world.owner, createGrantSchema.parse({ approvalId, inputHash, scope: "agent" }));
  await reach(world, first, COMPLETED);
  await reach(world, await write(), COMPLETED);
  await process.stop();
  await start({ dir: folderForTest().root });
  await reach(world, await write(), { waitingOn: "approval" });
  expect(await auditWorkspace(world.owner)).toMatchObject({ holds: true });
});

test("a change that may have happened is unknown, not withdrawn, when its second attempt is stale", async () => {
  const { world, folder, process, start, play, statuses } = await folderScene([]);
  const connection = { name: "repo", kind: "folder", runner: "laptop", overrides: { shell: { idempotent: true } } };
  await world.apply({ connections: [connection] });
  const run = await play(call("repo.shell", { command: COUNTED }));
  await reach(world, run, { waitingOn: "approval" });
  await world.approve(await world.card(run));
  await reach(world, run, RUNNING);
  await expect.poll(() => folder.read("count"), { timeout: 10_000 }).toBe("ran\n");
  await process.force();
  await start({ shellEnv: ["MODE=other"] });
  clock.advance(1000);
  await reach(world, run, { waitingOn: "resolution" });
  expect([await statuses(run), folder.read("count")]).toEqual([["unknown"], "ran\n"]);
});

test("an agent can neither see nor call the preview tool", async () => {
  const { world, play } = await folderScene();
  const run = await play(call("repo.preview", { tool: "repo.delete_file", arguments: { path: "a" } }));
  await reach(world, run, COMPLETED);
  expect(await world.statuses(run)).toEqual(["invalid"]);
  expect(JSON.stringify(world.model.last(run.input).tools)).not.toContain("repo__preview");
});
