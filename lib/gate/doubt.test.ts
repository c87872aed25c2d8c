import { describe, expect, onTestFinished, test, vi } from "vitest";
import { auditWorkspace, runExport, verifyText } from "@/testing/audit";
import { forge } from "@/testing/forge";
import { call } from "@/testing/model-server";
import { drain, loseLeases, rule, type Scene, useWorld, type World } from "@/testing/world";
import { eraseSession } from "@/lib/audit/erasure/erase-session";
import { auditKey } from "@/lib/audit/log/audit-key";
import { explainVerdict } from "@/lib/insights/verdicts/explain-verdict";
import { clock } from "@/lib/base/clock";
import { setAgentStopped } from "@/lib/configure/agents/stop-agent";
import { db } from "@/lib/db/client";
import { advanceAfterRequest } from "@/lib/engine/loop/worker";
import type { Scheduler } from "@/lib/engine/wake";
import { appendToRun } from "@/lib/journal/append";
import type { Resolution } from "@/lib/journal/events/calls";
import { pauseRun } from "@/lib/runs/actions/control-run";
import { editApproval } from "@/lib/inbox/actions/edit-approval";
import { createGrant, createGrantSchema } from "@/lib/inbox/actions/grants";
import { resolveInvocation } from "@/lib/inbox/actions/resolve-invocation";
import { setWorkspaceStopped } from "@/lib/runs/actions/stop-workspace";
import { getInbox } from "@/lib/inbox/queries/inbox";

vi.mock("@/lib/journal/append", { spy: true });

const scene = useWorld();
const rules = [rule("allow", "*")];
const ONCE = { id: "once", tools: ["shop.refund"], key: "args.order", max: 1, per: "workspace", then: "deny" };
const refund = (order = "A1") => call("shop.refund", { order, amount: 70 });
const orders = (w: World) => w.bodies("/refunds").map((body) => (body as { order: string }).order);

async function resolveFirst(w: World, run: { id: string }, outcome: Resolution) {
  const [first] = await w.invocations(run);
  await resolveInvocation(w.owner, { invocationId: first!.id, outcome });
  return w.settle(run);
}

/** A world in which the first refund's answer is lost. */
async function losingFirst(more: Scene = { rules }) {
  const w = await scene(more);
  w.shop.on("/refunds", () => ({ status: w.bodies().length === 1 ? 504 : 200 }));
  return w;
}

describe("a change that is equal to an unknown one", () => {
  test("asks in the same turn and after 'I cannot tell', and another change does not", async () => {
    const w = await losingFirst();
    const run = await w.play([refund(), refund("B2"), refund()]);
    expect(await w.statuses(run)).toEqual(["unknown", "succeeded", "pending"]);
    expect((await resolveFirst(w, run, "abandon")).waitingOn).toBe("approval");
    const card = await w.card(run);
    expect((await explainVerdict(w.owner, { id: card.invocationId })).reason).toContain("may already have happened");
    expect(orders(w)).toEqual(["A1", "B2"]);
    await w.approve(card);
    await w.settle(run);
    expect(orders(w)).toEqual(["A1", "B2", "A1"]);
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
  });

  test("asks in any session and under a new credential, until a person says that the first did not happen", async () => {
    const w = await losingFirst({ rules, agents: [{ name: "other" }] });
    const first = await w.play(refund());
    await resolveFirst(w, first, "abandon");
    await w.apply({ connections: [{ ...w.connection, headers: { "X-Api-Key": "a-replaced-key-1234" } }] });
    const reordered = w.model.script(call("shop.refund", { amount: 70, order: "A1" }));
    expect((await w.settle(await w.start(reordered, { agent: "other" }))).waitingOn).toBe("approval");
    expect((await (await scene({ rules })).play(refund())).status).toBe("completed");

    await resolveFirst(w, first, "did_not_happen");
    expect((await w.play(refund())).status).toBe("completed");
    expect(orders(w)).toEqual(["A1", "A1"]);
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
  });

  test.each(["happened", "erased"])("that %s asks until one repeat has been approved", async (fate) => {
    const w = await losingFirst();
    const first = await w.play(refund());
    await resolveFirst(w, first, fate === "erased" ? "abandon" : "happened");
    if (fate === "erased") await eraseSession(w.owner, { sessionId: first.sessionId, forks: false });
    const second = await w.play(refund());
    await w.approve(await w.card(second));
    await w.settle(second);
    expect((await w.play(refund())).status).toBe("completed");
  });

  test("passes on no grant", async () => {
    const w = await losingFirst({});
    const first = await w.play(refund());
    const { id: approvalId, inputHash } = await w.card(first);
    await createGrant(w.owner, createGrantSchema.parse({ approvalId, inputHash, scope: "agent" }));
    await w.settle(first);
    expect(await w.statuses(await w.play(refund("B2"), refund()))).toEqual(["succeeded", "pending"]);
  });
});

describe("a vote approves a repeat only if its request showed one", () => {
  /** A request that waits while another run's refund of A1 is lost. */
  async function overtaken(order = "A1") {
    const w = await losingFirst({});
    const run = await w.play(refund(order));
    const request = await w.card(run);
    await w.approve(await w.card(await w.play(refund())));
    await drain();
    return { w, run, request };
  }

  test("so a sleeping run asks again, and the verifier takes only the second vote", async () => {
    const { w, run, request } = await overtaken();
    await w.approve(request);
    await w.settle(run);
    expect([orders(w), await w.cards(run)]).toMatchObject([["A1"], [{ id: request.id, votes: [] }]]);
    expect((await explainVerdict(w.owner, { id: request.invocationId })).reason).toContain("may already have happened");
    await w.approve(request);
    await w.settle(run);
    expect(orders(w)).toEqual(["A1", "A1"]);
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });

    const forged = await forge(await runExport(w.owner, run), auditKey(), (journals) => {
      const events = journals.get(run.id)!;
      const lastOf = (type: string) => events.findLastIndex((event) => event.type === type);
      events.splice(lastOf("approval.voted"), 1);
      events.splice(lastOf("approval.requested"), 1);
    });
    expect(await verifyText(w.owner, forged)).toMatchObject({ message: expect.stringContaining("was not shown") });
  });

  test("so a voided vote is not cast again when the answer to its commit is lost", async () => {
    const { w, run, request } = await overtaken();
    const { appendToRun: append } = await vi.importActual<{ appendToRun: typeof appendToRun }>("@/lib/journal/append");
    onTestFinished(() => void vi.mocked(appendToRun).mockReset());
    vi.mocked(appendToRun).mockImplementation(async (...args) => {
      const result = await append(...args);
      if (result !== "ok" || !args[3].events.some(({ type }) => type === "approval.requested")) return result;
      throw new Error("Connection terminated unexpectedly");
    });
    const slices: Promise<void>[] = [];
    const scheduler: Scheduler = (woken) => void slices.push(advanceAfterRequest(woken, scheduler));
    await expect(w.approve(request, { ...w.owner, scheduler })).rejects.toThrow("may already have happened");
    await Promise.all(slices);
    expect([orders(w), await w.cards(run)]).toMatchObject([["A1"], [{ votes: [] }]]);
  });

  test("so an edit that makes a call a repeat carries no vote", async () => {
    const { w, run, request } = await overtaken("B2");
    const { id: approvalId, inputHash } = request;
    await editApproval(w.owner, { approvalId, inputHash, arguments: { order: "A1", amount: 70 } });
    await w.settle(run);
    expect([orders(w), await w.cards(run)]).toMatchObject([["A1"], [{ votes: [] }]]);
  });

  test("but two equal calls of a run that were approved together are both sent", async () => {
    const w = await losingFirst({});
    const run = await w.play([refund(), refund()]);
    for (const request of await w.cards(run)) await w.approve(request);
    await w.settle(run);
    expect(await w.statuses(run)).toEqual(["unknown", "succeeded"]);
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
  });
});

describe("a late answer", () => {
  /** A refund that a person resolved while its answer was on its way. `arrive` lets that in. */
  async function resolvedEarly(outcome: Resolution, more: Scene, status = 200) {
    const w = await scene(more);
    w.shop.on("/refunds", { status });
    const release = w.shop.hold("/refunds");
    const run = await w.start(w.model.script(refund()));
    const working = drain();
    await w.shop.arrived("/refunds");
    await loseLeases();
    await w.settle(run);
    await resolveFirst(w, run, outcome);
    return { w, run, arrive: () => (release(), working) };
  }

  test("that overrules 'did not happen' counts again, even for a newer limit, and people are told", async () => {
    const { w, run, arrive } = await resolvedEarly("did_not_happen", { rules });
    await w.apply({ policies: [{ name: "main", rules, limits: [ONCE] }] });
    await w.play();
    await arrive();
    expect([await w.statuses(run), await w.statuses(await w.play(refund()))]).toEqual([["succeeded"], ["denied"]]);
    expect((await getInbox(w.owner)).data).toMatchObject([{ kind: "unknown", contradicted: true, runId: run.id }]);
    expect(await db().notice.count({ where: { runId: run.id, kind: "call.contradicted" } })).toBe(1);

    await expect(resolveFirst(w, run, "did_not_happen")).rejects.toMatchObject({ status: 409 });
    await resolveFirst(w, run, "happened");
    expect([(await getInbox(w.owner)).data, orders(w)]).toEqual([[], ["A1"]]);
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
  });

  test("that denies 'happened' is reported, and frees the limit only on a person's word", async () => {
    const { w, run, arrive } = await resolvedEarly("happened", { rules, limits: [ONCE] }, 400);
    await arrive();
    expect((await getInbox(w.owner)).data).toMatchObject([{ contradicted: true }]);
    expect(await w.statuses(await w.play(refund()))).toEqual(["denied"]);
    await resolveFirst(w, run, "did_not_happen");
    await w.play(refund());
    expect(orders(w)).toEqual(["A1", "A1"]);
  });
});

describe("the clock of an approved call", () => {
  const HOUR = 3_600_000;
  const asking = { rules: [rule("ask", "shop.refund", undefined, { approval: { expiresInSeconds: 3600 } })] };
  const holds = {
    "the workspace's stop": (w: World, _runId: string, stopped: boolean) => setWorkspaceStopped(w.owner, { stopped }),
    "an agent's stop": (w: World, _runId: string, stopped: boolean) =>
      setAgentStopped(w.owner, { name: "main", stopped }),
    "a pause": (w: World, runId: string, paused: boolean) => pauseRun(w.owner, { runId, paused }),
  };

  test.each(Object.entries(holds))("stands still during %s, and that of an undecided one does not", async (_, hold) => {
    const w = await scene(asking);
    const run = await w.play([refund(), refund("B2")]);
    await hold(w, run.id, true);
    const [first] = await w.invocations(run);
    await w.approve((await w.cards(run)).find(({ invocationId }) => invocationId === first!.id)!);
    clock.advance(5 * HOUR);
    await drain();
    await hold(w, run.id, false);
    await w.settle(run);
    expect([await w.statuses(run), orders(w)]).toEqual([["succeeded", "expired"], ["A1"]]);
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
  });

  test("goes on with the time that it had left", async () => {
    const w = await scene(asking);
    const run = await w.play(refund());
    await pauseRun(w.owner, { runId: run.id, paused: true });
    await w.approve(await w.card(run));
    clock.advance(5 * HOUR);
    await pauseRun(w.owner, { runId: run.id, paused: false });
    clock.advance(HOUR);
    await w.settle(run);
    expect(await w.statuses(run)).toEqual(["expired"]);
  });
});
