import { describe, expect, test } from "vitest";
import { pool } from "@/lib/db/pool";
import { call } from "@/testing/model-server";
import { drain, loseLeases, rule, type Scene, useWorld } from "@/testing/world";
import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { currentAuthority } from "@/lib/authority/authority";
import { resolveInvocation } from "@/lib/inbox/actions/resolve-invocation";
import { advance } from "@/lib/engine/loop/advance";
import { claimDueRuns, claimRun } from "@/lib/engine/lease";
import { executeCall } from "./execute";

const scene = useWorld();
const CHARGE = { order: "A1", amount: 50 };
const allowAll = [rule("allow", "*")];

/** A run whose charge has landed and is not yet answered. `first` settles when its worker is done. */
async function inMidCharge(more: Scene = {}) {
  const w = await scene({ rules: allowAll, ...more });
  const release = w.shop.hold("/refunds");
  const run = await w.start(w.model.script(call("shop.refund", CHARGE)));
  const first = drain();
  await w.shop.arrived("/refunds");
  const [invocation] = await w.invocations(run);
  return { w, run, release, first, invocationId: invocation!.id };
}

describe("never twice", () => {
  test("a charge that takes long keeps its lease, and nobody else can take the run", async () => {
    const { w, run, release, first } = await inMidCharge();
    // Leases go by the database's clock, so it is the lease that is made old.
    await pool().query(`UPDATE "Run" SET "leaseUntil" = now() - interval '1 second' WHERE id = $1`, [run.id]);
    const isLive = async () =>
      (await pool().query(`SELECT FROM "Run" WHERE id = $1 AND "leaseUntil" > now()`, [run.id])).rowCount;
    await expect.poll(isLive, { timeout: RUN_LIMITS.leaseMs * 3 }).toBe(1);
    expect([await claimRun(run.id), await claimDueRuns(10)]).toEqual([undefined, []]);
    release();
    await first;
    expect([await w.statuses(run), w.bodies()]).toEqual([["succeeded"], [CHARGE]]);
  });

  test.each([
    ["happened", "succeeded"],
    ["did_not_happen", "failed"],
    ["abandon", "unknown"],
  ] as const)("a charge whose worker is lost is unknown until a person says %s", async (outcome, status) => {
    const { w, run, release, first, invocationId } = await inMidCharge();
    await loseLeases();
    expect(await w.settle(run)).toMatchObject({ status: "waiting", waitingOn: "resolution" });
    await resolveInvocation(w.owner, { invocationId, outcome });
    await expect(resolveInvocation(w.owner, { invocationId, outcome })).rejects.toMatchObject({ status: 409 });
    expect((await w.settle(run)).status).toBe("completed");
    expect(await w.statuses(run)).toEqual([status]);

    release();
    await first;
    expect([await w.statuses(run), w.bodies()]).toEqual([["succeeded"], [CHARGE]]);
    const { evidence, lateEvidence = [evidence] } = (await w.state(run)).calls.get(invocationId)!;
    expect(lateEvidence).toMatchObject([{ status: "succeeded" }]);
  });

  test("late evidence from the old lease holder settles an unknown call, and it commits nothing else", async () => {
    const { w, run, release, first } = await inMidCharge();
    await loseLeases();
    await w.settle(run);
    release();
    await first;
    expect((await w.settle(run)).status).toBe("completed");
    expect([await w.statuses(run), w.bodies(), w.model.requests.length]).toEqual([["succeeded"], [CHARGE], 2]);
  });

  test("an idempotent charge is sent again with the same key", async () => {
    const { w, run, release, first, invocationId } = await inMidCharge({ tools: { refund: { idempotent: true } } });
    await loseLeases();
    expect((await w.settle(run)).status).toBe("completed");
    release();
    await first;
    expect(w.shop.hits().map(({ headers }) => headers["idempotency-key"])).toEqual([invocationId, invocationId]);
  });

  test("an idempotent charge that policy now denies is not sent again", async () => {
    const { w, run, release, first } = await inMidCharge({ tools: { refund: { idempotent: true } } });
    await loseLeases();
    await w.apply({ policies: [{ name: "main", rules: [rule("deny", "*")] }] });
    expect((await w.settle(run)).waitingOn).toBe("resolution");
    release();
    await first;
    expect(w.bodies()).toEqual([CHARGE]);
  });

  test.each([
    [[409, 200], "succeeded"],
    [[409, 409, 409], "unknown"],
    [[401], "unknown"],
    [[403], "unknown"],
    [[400], "unknown"],
    [[402], "unknown"],
    [[404], "unknown"],
  ])("an idempotent charge whose answer was lost, and which then gets %j, is %s", async (answers, status) => {
    const w = await scene({ rules: allowAll, tools: { refund: { idempotent: true } } });
    w.shop.on("/refunds", () => ({ status: [504, ...answers][w.bodies().length - 1] }));
    const run = await w.play(call("shop.refund", CHARGE));
    expect([await w.statuses(run), w.bodies().length]).toEqual([[status], answers.length + 1]);
  });

  test("whoever has lost the lease cannot commit an intent", async () => {
    const w = await scene({ rules: allowAll });
    const waiting = await w.start(w.model.script(call("shop.refund", CHARGE)));
    const stale = await claimRun(waiting.id);
    await loseLeases();
    await advance(stale!, { ms: 60_000 });
    expect([(await w.state(waiting)).seq, w.bodies(), w.model.requests]).toEqual([1, [], []]);
  });

  test("a process that wakes after its intent's deadline sends nothing", async () => {
    const { w, run, release, first, invocationId } = await inMidCharge();
    release();
    await first;
    const tool = (await currentAuthority(w.owner.workspaceId)).tools.get("shop.refund");
    const dispatched = (await w.state(run)).calls.get(invocationId);
    clock.advance(RUN_LIMITS.sendWithinMs + 1);
    const execution = {
      ...w.owner,
      sessionId: run.sessionId,
      signal: new AbortController().signal,
      runBuiltin: () => Promise.reject(),
    };
    expect((await executeCall(dispatched as never, tool!, execution)).status).toBe("not_sent");
    expect(w.bodies()).toEqual([CHARGE]);
  });
});

describe("failures", () => {
  test("a read is tried three more times, and then fails", async () => {
    const w = await scene();
    w.shop.on("/orders", { status: 503, body: "Busy" });
    const run = await w.play(call("shop.get_order", { id: "1" }));
    expect([run.status, await w.statuses(run), w.shop.hits().length]).toEqual(["completed", ["failed"], 4]);
  });

  test.each([
    [{ status: 404 }, "failed"],
    [{ status: 429 }, "failed"],
    [{ status: 500 }, "unknown"],
    ["cut", "unknown"],
  ] as const)("a change answered with %j is %s, and is sent once", async (answer, status) => {
    const w = await scene({ rules: allowAll });
    w.shop.on("/refunds", answer);
    const run = await w.play(call("shop.refund", CHARGE));
    expect([await w.statuses(run), w.bodies()]).toEqual([[status], [CHARGE]]);
  });

  test("a change that never connected is tried again, and fails rather than being unknown", async () => {
    const w = await scene({ rules: allowAll });
    await w.shop.close();
    const run = await w.play(call("shop.refund", CHARGE));
    expect(await w.invocations(run)).toMatchObject([{ status: "failed", attempts: 4 }]);
  });

  test("a refused credential stops the run and names the connection", async () => {
    const w = await scene({ rules: allowAll });
    w.shop.on("/refunds", { status: 401 });
    const run = await w.play([call("shop.refund", CHARGE), call("shop.purge")]);
    expect(run).toMatchObject({ status: "failed", stopReason: "credential", reason: expect.stringContaining("shop") });
    expect(await w.statuses(run)).toEqual(["failed", "withdrawn"]);
  });
});
