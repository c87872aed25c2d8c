import { expect, test } from "vitest";
import { auditWorkspace } from "@/testing/audit";
import { call } from "@/testing/model-server";
import { drain, rule, useWorld } from "@/testing/world";
import { recordProvedAddress } from "@/lib/access/proved-address";
import { createToken, createTokenSchema, revokeToken } from "@/lib/access/tokens";
import { reviewRun } from "@/lib/audit/reports/reviews";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { callsUnderWay } from "@/lib/base/shutdown";
import { putCredentials } from "@/lib/catalog/credentials";
import { db } from "@/lib/db/client";
import { changeWorkspace, recordInWorkspace } from "@/lib/journal/change-workspace";
import { claimRun } from "../lease";
import { saveMemory } from "../tools/memories";
import { advance } from "./advance";

const scene = useWorld();
const refund = call("shop.refund", { order: "A", amount: 5 });

test("only a change of authority wakes a waiting run, and an export still holds", async () => {
  const w = await scene({ rules: [rule("ask", "shop.refund")] });
  const { workspaceId } = w.owner;
  const [approver, done, run] = [await w.member("approver"), await w.play(), await w.play(refund)];
  async function effectOf(act: () => Promise<unknown>) {
    const look = async () => [
      (await currentAuthority(workspaceId)).version,
      (await db().run.findUniqueOrThrow({ where: { id: run.id } })).pokes,
    ];
    const before = await look();
    await act();
    const [reloaded, woken] = (await look()).map((count, i) => count !== before[i]);
    return { reloaded, woken };
  }

  expect(await effectOf(() => recordProvedAddress(approver.email))).toEqual({ reloaded: true, woken: true });
  const renew = () =>
    changeWorkspace(workspaceId, async ({ tx, record }) => {
      const { id, name } = await tx.connection.findFirstOrThrow({ where: { workspaceId } });
      await putCredentials(tx, workspaceId, id, { given: { renewed: "renewed-4f1c9a77e2" }, discard: false });
      record({ type: "connection.token_refreshed", data: { by: "reins", target: { kind: "connection", id, name } } });
    });
  expect(await effectOf(renew)).toEqual({ reloaded: true, woken: false });
  expect((await currentAuthority(workspaceId)).mask("renewed-4f1c9a77e2")).not.toContain("4f1c9a77e2");
  const records = async () => {
    await saveMemory(w.owner, { name: "main", key: "tone", text: "Be brief." });
    await reviewRun(w.owner, { runId: done.id, mark: "reviewed" });
    await revokeToken(w.owner, await createToken(w.owner, createTokenSchema.parse({ kind: "service", name: "ci" })));
  };
  expect(await effectOf(records)).toEqual({ reloaded: false, woken: false });

  // The verdict at dispatch names an event from before those records, which are long past by then.
  clock.advance(2 * AUDIT_LIMITS.clockSkewMs);
  await w.approve(await w.card(run), approver);
  expect(await w.settle(run)).toMatchObject({ status: "completed" });
  expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
});

test("calls go on while a record is being made", async () => {
  const w = await scene({ rules: [rule("allow", "shop.*")] });
  const run = await recordInWorkspace(w.owner.workspaceId, () => w.play(refund));
  expect(await w.statuses(run)).toEqual(["succeeded"]);
});

test("a stopping process waits for its change, and leaves the next one to another", async () => {
  const w = await scene({ rules: [rule("allow", "shop.*")] });
  const release = w.shop.hold("/refunds");
  const run = await w.start(w.model.script([refund, call("shop.send", { to: "a", text: "b" })]));
  const stop = new AbortController();
  const advancing = advance((await claimRun(run.id))!, { ms: 60_000, stop: stop.signal });
  await w.shop.arrived("/refunds", 1);
  stop.abort();
  expect(callsUnderWay()).toBe(1);
  release();
  await advancing;
  expect([await w.statuses(run), w.shop.hits().length, callsUnderWay()]).toEqual([["succeeded", "pending"], 1, 0]);
  await drain();
  expect([await w.statuses(run), w.shop.hits().length]).toEqual([["succeeded", "succeeded"], 2]);
});
