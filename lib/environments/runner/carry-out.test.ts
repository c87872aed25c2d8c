import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { folderForTest } from "@/testing/toolbox";
import { clock } from "@/lib/base/clock";
import { carryOut } from "./carry-out";
import golden from "./golden/v1.json" with { type: "json" };
import { Ledger } from "./ledger";
import { keyOf } from "./protocol";

const permit = JSON.parse(golden.messages.poll.answer.permits[0].payload);
const never = new AbortController().signal;

/** Each `offer` opens the ledger afresh, as a new process would. */
function runner(perform = () => Promise.resolve({ status: "succeeded", text: "done" })) {
  const { root } = folderForTest({ id: permit.ledgerId });
  const calls = [];
  const toolbox = { offer: () => ({ folder: "/srv/repo" }), perform: (call) => (calls.push(call), perform()) };
  async function offer(changes = {}, place = {}) {
    const usual = {
      ledger: new Ledger(root),
      toolbox,
      workspaceId: "ws_1",
      polledAt: clock.now(),
      stopping: never,
      signal: never,
    };
    return (await carryOut({ ...permit, ...changes }, { ...usual, ...place })).result;
  }
  return { root, calls, offer };
}

test("never twice: a finished call is delivered again, not produced again", async () => {
  const { root, calls, offer } = runner();
  expect([await offer(), await offer()]).toEqual(Array(2).fill({ status: "succeeded", text: "done" }));
  const ledger = new Ledger(root);
  expect(ledger.undelivered()).toHaveLength(1);
  ledger.delivered(permit);
  ledger.prune();
  expect([ledger.undelivered(), (await offer()).status, calls.length]).toEqual([[], "unknown", 1]);
});

test("never twice: a call that a dead process started is unknown", async () => {
  const { calls, offer } = runner(() => new Promise(() => {}));
  void offer();
  expect([(await offer()).status, calls.length]).toEqual(["unknown", 1]);
});

test("an attempt reported as not sent never runs, but the next attempt does", async () => {
  const { calls, offer } = runner();
  expect((await offer({}, { polledAt: clock.now() - permit.startWithinMs - 1 })).status).toBe("not_sent");
  expect([(await offer()).status, calls.length]).toEqual(["not_sent", 0]);
  expect([(await offer({ attempt: 2 })).status, calls.length]).toEqual(["succeeded", 1]);
});

test.each([
  ["other arguments than were hashed", { frozen: { ...permit.frozen, arguments: { path: "other" } } }, {}, "failed"],
  ["another runner's call", { runnerId: "runner_2" }, {}, "failed"],
  ["another workspace's call", {}, { workspaceId: "ws_2" }, "failed"],
  ["a call for an earlier ledger", { ledgerId: "ledger_0" }, {}, "unknown"],
  ["a withdrawn call", { tool: null }, {}, "not_sent"],
  ["a call for another folder", {}, { toolbox: { offer: () => ({ folder: "/srv/other" }) } }, "stale"],
])("%s does not run", async (_what, changes, place, status) => {
  const { calls, offer } = runner();
  expect([(await offer(changes, place)).status, calls]).toEqual([status, []]);
});

test("a call cut short by the runner's own stop is unknown", async () => {
  const { offer } = runner(() => Promise.reject(new Error("Stopped.")));
  expect((await offer({}, { stopping: AbortSignal.abort() })).status).toBe("unknown");
  expect(await offer({ attempt: 2 })).toEqual({ status: "failed", text: "Stopped." });
});

test.skipIf(!existsSync("/dev/full"))(
  "a result that meets a full disk is kept, and saved once there is room",
  async () => {
    const { root, calls, offer } = runner();
    const ledger = new Ledger(root);
    symlinkSync("/dev/full", join(root, `${keyOf(permit)}.report.${process.pid}.draft`));
    const done = { status: "succeeded", text: "done" };
    expect([await offer({}, { ledger }), await offer({}, { ledger }), ledger.undelivered()]).toEqual([done, done, []]);
    await expect.poll(() => new Ledger(root).undelivered(), { timeout: 30_000 }).toMatchObject([{ result: done }]);
    expect(calls).toHaveLength(1);
  },
);

test("a call whose start the disk cannot record does not run, then or later", async () => {
  const { root, calls, offer } = runner();
  const ledger = new Ledger(root);
  vi.spyOn(ledger, "start").mockImplementationOnce(() => {
    throw Object.assign(new Error("No space left on device"), { code: "ENOSPC" });
  });
  expect([(await offer({}, { ledger })).status, (await offer()).status, calls]).toEqual(["not_sent", "not_sent", []]);
});
