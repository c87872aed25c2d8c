import { expect, onTestFinished, test, vi } from "vitest";
import { auditWorkspace } from "@/testing/audit";
import { call, hold } from "@/testing/model-server";
import { drain, rule, useWorld } from "@/testing/world";
import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { TAKEOVER_LIMITS } from "@/lib/base/limits/takeovers";
import { db } from "@/lib/db/client";
import { publish } from "@/lib/db/live";
import { statement } from "@/lib/db/sql";
import { type EventStub, eventsOfStubs, STUB_COLUMNS } from "@/lib/journal/large-payloads";
import { readJournalInParts } from "@/lib/journal/read-in-parts";
import { cancelRun } from "@/lib/runs/actions/control-run";
import { foldJournal } from "@/lib/state/fold";
import { claimRun, type Lease } from "../lease";
import { forgetRuns, loadRun } from "../load";
import { advance } from "./advance";
import { endUnopened } from "./end-unopened";
import { isSuspect, trySuspect } from "./suspect";
import { Work } from "./work";

const scene = useWorld();
const read = (id: number) => call("shop.get_order", { id: `${id}` });
const reads = (count: number) => ({ calls: Array.from({ length: count }, (_, i) => read(i)) });
const refund = call("shop.refund", { order: "1", amount: 5 });

function lower(limits: Partial<Record<keyof typeof MEMORY_LIMITS, number>>) {
  const before = { ...MEMORY_LIMITS };
  Object.assign(MEMORY_LIMITS, limits);
  onTestFinished(() => void Object.assign(MEMORY_LIMITS, before));
}

test("large results are committed a few at a time and leave memory, and rules and the model still read them", async () => {
  lower({ commitChars: 2_000_000 });
  const w = await scene({ rules: [rule("allow", "shop.refund", `history.exists(h, h.result.id == "/orders/3")`)] });
  w.shop.on("/orders", ({ path }) => ({ body: { filler: "e".repeat(900_000), id: path } }));
  const run = await w.play(reads(6), refund);
  expect([run.status, w.shop.hits("/orders").length, w.shop.hits("/refunds").length]).toEqual(["completed", 6, 1]);
  expect(w.model.last(run.input).results[5]?.text).toContain('"id":"/orders/5"');

  const held = await loadRun(w.owner.workspaceId, run.id);
  forgetRuns();
  const loaded = await loadRun(w.owner.workspaceId, run.id);
  for (const { chars, journalChars } of [held, loaded])
    expect([chars < 50_000, journalChars > 5.4e6]).toEqual([true, true]);
  expect(JSON.stringify([...loaded.state.calls]) === JSON.stringify([...held.state.calls])).toBe(true);
  expect((await Array.fromAsync(readJournalInParts(w.owner.workspaceId, run.id))).length).toBe(2);
  expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });

  // As the backtest, the traces and a new limit read it.
  const stubs = await statement<EventStub>(`SELECT ${STUB_COLUMNS} FROM "Event" WHERE "journalId" = $1 ORDER BY seq`)([
    run.id,
  ]);
  const { calls } = foldJournal(run.id, (await eventsOfStubs(w.owner.workspaceId, run.id, stubs)) ?? []);
  expect(JSON.stringify([...calls]) === JSON.stringify([...held.state.calls])).toBe(true);
  for (const { evidence } of [...calls.values()].slice(0, 6))
    expect(Object.getOwnPropertyDescriptor(evidence, "text")).toHaveProperty("get");
});

test("a run past its bound stops with the limit's name, and keeps the answers to its changes", async () => {
  lower({ journalChars: 500_000 });
  const w = await scene({ rules: [rule("allow", "shop.*")] });
  w.shop.on("/refunds", () => ({ body: "r".repeat(600_000) }));
  const run = await w.play({ calls: [refund, call("shop.send", { to: "a" }), call("shop.send", { to: "b" })] });
  expect(run).toMatchObject({ status: "failed", reason: expect.stringContaining("journalChars") });
  // The second was dispatched in the commit that crossed the bound.
  expect([await w.statuses(run), w.bodies("/mail")]).toEqual([["succeeded", "succeeded", "withdrawn"], [{ to: "a" }]]);
  expect([...(await w.state(run)).calls.values()][0]?.evidence?.text).toHaveLength(600_000);
});

/** Claims a run as if its holder had died. The new epoch keeps a holder that is alive from renewing meanwhile. */
async function takeOver({ id }: { id: string }) {
  await db().run.update({ where: { id }, data: { leaseUntil: new Date(-1000), leaseEpoch: { increment: 1 } } });
  return (await claimRun(id)) as Lease;
}

test("a run that keeps killing its holder is ended from its rows, with its change in doubt and its request withdrawn", async () => {
  const w = await scene({ rules: [rule("allow", "shop.refund"), rule("ask", "shop.send")] });
  const release = w.shop.hold("/refunds");
  const run = await w.start(w.model.script({ calls: [refund, call("shop.send", { to: "a" })] }));
  const frozen = drain();
  await w.shop.arrived("/refunds");
  let deaths = 0;
  while (deaths < 20 && (await w.get(run)).status !== "failed") {
    deaths++;
    const lease = await takeOver(run);
    // Each holder gets no further than loading it.
    if (isSuspect(lease)) await trySuspect(lease, undefined, async () => undefined);
  }
  expect([deaths, (await w.get(run)).reason]).toEqual([5, expect.stringContaining("endingStrikes")]);
  expect([await w.statuses(run), await w.cards(run)]).toEqual([["unknown", "withdrawn"], []]);
  expect(await db().doubt.count({ where: { runId: run.id } })).toBe(1);
  expect([...(await w.state(run)).calls.values()].map(({ status }) => status)).toEqual(["unknown", "withdrawn"]);
  release();
  await frozen;
  expect(await w.statuses(run)).toEqual(["succeeded", "withdrawn"]);
  expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
});

test("the holder of a run that is ended from its rows still records the answer to its change", async () => {
  const w = await scene({ rules: [rule("allow", "shop.refund")] });
  const release = w.shop.hold("/refunds");
  const run = await w.start(w.model.script(refund));
  const holding = drain();
  await w.shop.arrived("/refunds");
  const abort = vi.spyOn(Work.prototype, "abort");
  onTestFinished(() => abort.mockRestore());
  await endUnopened(w.owner.workspaceId, run.id, { stopReason: "cancelled" }, {});
  publish(`run:${run.id}`, { poked: true }, { urgent: true });
  await expect.poll(() => abort.mock.calls, { timeout: 20_000 }).toContainEqual(["everything"]);
  release();
  await holding;
  expect(await w.statuses(run)).toEqual(["succeeded"]);
});

test("a suspect that waits for its model stakes one strike, and one that waits for its turn stakes none", async () => {
  const w = await scene();
  const held = hold("Done.");
  const [first, second] = [await w.start(w.model.script(held.turn)), await w.start(w.model.script("Done."))];
  const strikes = TAKEOVER_LIMITS.aloneStrikes;
  await db().run.updateMany({ where: { id: { in: [first.id, second.id] } }, data: { strikes } });
  const strikesOf = async ({ id }: { id: string }) => (await db().run.findUniqueOrThrow({ where: { id } })).strikes;
  const advancing = [advance(await takeOver(first), { ms: 60_000 })];
  await held.asked;
  advancing.push(advance(await takeOver(second), { ms: 60_000 }));
  await expect.poll(() => strikesOf(first), { timeout: 20_000 }).toBe(strikes + 1);
  expect([await strikesOf(second), (await w.get(second)).status]).toEqual([strikes, "queued"]);
  held.release();
  await Promise.all(advancing);
  expect([(await w.get(first)).status, (await w.get(second)).status]).toEqual(["completed", "completed"]);
});

test("a step clears a run's strikes", async () => {
  const w = await scene();
  const run = await w.start(w.model.script("Done."));
  await db().run.update({ where: { id: run.id }, data: { strikes: 8, steps: 1 } });
  expect((await takeOver(run)).strikes).toBe(1);
});

test("a run that cannot be read gets no strikes, and can be cancelled with its child", async () => {
  const w = await scene({ agents: [{ name: "child" }], main: { delegates: ["child"] } });
  const run = await w.play(call("reins.delegate", { agent: "child", goal: w.model.script(refund) }));
  await db().$transaction([
    db().$executeRaw`SET LOCAL session_replication_role = replica`,
    db().$executeRaw`UPDATE "Event" SET payload = NULL, salt = NULL WHERE "journalId" = ${run.id} AND seq = 2`,
    db().run.update({ where: { id: run.id }, data: { wakeAt: new Date(0) } }),
  ]);
  forgetRuns();
  for (let i = 0; i < 6; i++) await advance(await takeOver(run), { ms: 1000 });
  expect(await w.get(run)).toMatchObject({ status: "waiting", reason: expect.stringContaining("cannot read") });
  expect(await cancelRun(w.owner, { runId: run.id })).toMatchObject({ status: "cancelled" });
  await drain();
  expect(await db().run.findMany({ where: { parentId: run.id } })).toMatchObject([{ status: "cancelled" }]);
  expect(w.shop.hits("/refunds")).toEqual([]);
});
