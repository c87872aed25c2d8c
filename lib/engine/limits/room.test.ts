import * as fc from "fast-check";
import { expect, onTestFinished, test, vi } from "vitest";
import { auditWorkspace } from "@/testing/audit";
import { call } from "@/testing/model-server";
import { drain, rule, type Scene, useWorld, type World } from "@/testing/world";
import { updateWorkspace } from "@/lib/access/workspaces";
import { clock } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import { processWide } from "@/lib/base/process-wide";
import { WHOLE_WORKSPACE } from "@/lib/budgets/scope";
import { readBudgetUse } from "@/lib/budgets/use";
import { pool } from "@/lib/db/pool";
import { inTransaction, type SqlConnection } from "@/lib/db/sql";
import { findingsFor } from "@/lib/policy/judge";
import { nextReads } from "@/lib/policy/facts";
import { loadRun } from "../load";
import { readStoredTotals } from "./totals";

vi.mock("@/lib/policy/judge", { spy: true });
vi.mock("@/lib/policy/facts", { spy: true });

const scene = useWorld();
const CAP = { id: "cap", tools: ["shop.refund"], per: "workspace", then: "deny" };
const ONCE = { ...CAP, id: "once", key: "args.order", max: 1 };
const refund = (order: number, amount = 1) => call("shop.refund", { order: String(order), amount });
const times = (count: number) => Array.from({ length: count }, (_, i) => i);

/** No append finds a line to join, so each races for the database as one from another process would. */
function asManyProcesses() {
  const lines = processWide("appendsInLine", () => new Map());
  const spy = vi.spyOn(lines, "set").mockReturnValue(lines);
  onTestFinished(() => spy.mockRestore());
}

test.each([
  ["one process", () => {}],
  ["many processes", asManyProcesses],
])("runs that race in %s never pass a limit or a budget, and use all of it", async (_name, arrange) => {
  const limits = [{ ...CAP, sum: "args.amount", max: 6, windowSeconds: 3600 }, ONCE];
  const w = await scene({ rules: [rule("allow", "*")], limits, main: { limits: { maxOutputTokens: 1000 } } });
  arrange();
  type Refund = { order: string; amount: number };
  const isRefused = ({ amount }: Refund) => amount === 0.4;
  w.shop.on("/refunds", ({ body }) => ({ status: isRefused(body as Refund) ? 400 : 200 }));
  const drawn = fc.tuple(fc.noBias(fc.nat(60)), fc.noBias(fc.constantFrom(0.1, 0.2, 0.3, 0.4)));
  for (const turn of await fc.sample(fc.array(drawn, { minLength: 4, maxLength: 4 }), { seed: 21, numRuns: 20 }))
    await w.start(w.model.script(turn.map(([order, amount]) => refund(order, amount))));
  await drain();
  const done = () => (w.bodies() as Refund[]).filter((body) => !isRefused(body));
  const tenths = () => done().reduce((sum, { amount }) => sum + Math.round(amount * 10), 0);
  expect(tenths()).toBeLessThanOrEqual(60);
  for (const i of times(20)) await w.start(w.model.script([refund(100 + i, 0.1), refund(200 + i, 0.1)]));
  await drain();
  expect([tenths(), new Set(done().map(({ order }) => order)).size]).toEqual([60, done().length]);

  // Each step costs ten cents. The first leaves this process believing that the budget is far from spent.
  await w.apply({ providers: [{ ...w.model.provider, prices: { small: { inputPerMTok: 0, outputPerMTok: 100 } } }] });
  await updateWorkspace(w.owner, { settings: { monthlyBudgetUsd: 0.79 } });
  const dime = { text: "Done.", usage: { input: 10, output: 1000 } };
  const before = w.model.requests.length;
  await w.play(dime);
  for (const _ of times(15)) await w.start(w.model.script(dime));
  await drain();
  expect(w.model.requests.length - before).toBe(7);
  expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
});

const START = Date.UTC(2026, 0, 1);
const chargeIn = (windowSeconds?: number) => ({ bucket: "old", measure: "", counter: "new", amount: 1, windowSeconds });
const addCharges = (workspaceId: string, bucket: string, count: number, second: number, amount: number) =>
  pool().query(
    `INSERT INTO "Charge" ("invocationId", bucket, "workspaceId", amount, at)
     SELECT gen_random_uuid(), $2, $1, $5, $4::timestamptz + i % 50 * interval '1 second' FROM generate_series(1, $3) i`,
    [workspaceId, bucket, count, new Date(START + second * 1000), amount],
  );

test("a kept total is the sum of its window's charges, however they and the window move", async () => {
  const step = fc.record({
    act: fc.constantFrom("new", "new", "old", "release", "resolve"),
    count: fc.noBias(fc.nat(40)),
    second: fc.noBias(fc.nat(100)),
    now: fc.noBias(fc.nat(200)),
    amount: fc.constantFrom(0.1, 1, 2.55),
  });
  const property = fc.asyncProperty(fc.array(step, { minLength: 10, maxLength: 10 }), async (steps) => {
    const id = newId("wks");
    for (const { act, count, second, now, amount } of steps) {
      const some = `WHERE "workspaceId" = $1 AND extract(second FROM at)::int % 3 = ${second % 3}`;
      if (act === "release") await pool().query(`DELETE FROM "Charge" ${some}`, [id]);
      else if (act === "resolve") await pool().query(`UPDATE "Charge" SET counts = NOT counts ${some}`, [id]);
      else await addCharges(id, act, count, second, amount);
      for (const window of [undefined, 60]) {
        const [kept] = await readStoredTotals(id, [chargeIn(window)], START + now * 1000);
        const { rows } = await pool().query(
          `SELECT coalesce(sum(amount), 0) - $3 AS off FROM "Charge" WHERE "workspaceId" = $1 AND counts AND at > $2`,
          [id, new Date(window ? START + (now - window) * 1000 : 0), kept.used],
        );
        expect(Number(rows[0].off)).toBe(0);
      }
    }
  });
  await fc.assert(property, { seed: 21, numRuns: 12 });
});

const rowsReadBy = (read: (on: SqlConnection) => Promise<unknown>, tables: string[]) =>
  inTransaction(async (on) => {
    const sql =
      "SELECT sum(seq_tup_read + idx_tup_fetch) AS read FROM pg_stat_xact_user_tables WHERE relname = ANY ($1)";
    const soFar = async () => Number((await on.query(sql, [tables])).rows[0].read);
    const before = await soFar();
    await read(on);
    return (await soFar()) - before;
  });

test.each([undefined, 3600])("with a window of %s, a total does not read its charges again", async (window) => {
  const id = newId("wks");
  await addCharges(id, "new", 2000, 0, 1);
  await readStoredTotals(id, [chargeIn(window)], START + 60_000);
  await addCharges(id, "new", 2000, 60, 1);
  const total = (on) => readStoredTotals(id, [chargeIn(window)], START + 120_000, on);
  expect([(await total(undefined))[0].used, await rowsReadBy(total, ["Charge"])]).toEqual(["4000", 0]);
});

test("a budget's use is read without the runs that have ended, also those of its own session", async () => {
  const w = await scene();
  const [{ id }, { workspaceId }] = [await w.play(), w.owner];
  await pool().query(
    `WITH runs AS (
       INSERT INTO "Run" SELECT (jsonb_populate_record(r, jsonb_build_object('id', id || i, 'position', i + 1))).*
       FROM "Run" r, generate_series(1, 500) i WHERE id = $1 RETURNING id)
     INSERT INTO "Spend" ("runId", day, "workspaceId", usd, "totaledUsd") SELECT id, current_date, $2, 1, 1 FROM runs`,
    [id, workspaceId],
  );
  for (const budget of [WHOLE_WORKSPACE, { agentId: "agt_1", endUserId: "mia" }, { runId: id }]) {
    const read = (on) => readBudgetUse(workspaceId, budget, clock.now(), "", on);
    expect(await rowsReadBy(read, ["Run", "Spend"])).toBeLessThan(10);
  }
});

const FACTS = [{ id: "order", tools: ["shop.refund"], read: "shop.get_order", args: { id: "args.order" } }];
const PAID = { name: "paid", facts: FACTS, rules: [rule("deny", "shop.refund", "facts.order == 'no'")] };
const read = (order: number) => call("shop.get_order", { id: String(order) });
const limits = [ONCE, { ...CAP, max: 1000 }, { ...ONCE, id: "reads", tools: ["shop.get_order"], key: "args.id" }];

async function playTurn(w: World, calls: ReturnType<typeof call>[]) {
  const run = await w.play(calls);
  for (const request of (await w.cards(run)).toReversed()) await w.approve(request).then(() => drain());
  expect(new Set(await w.statuses(run))).toEqual(new Set(["succeeded"]));
}

test.each<[string, Scene, typeof read]>([
  ["changes", { rules: [rule("allow", "*", "size(history) < 1000")], limits }, refund],
  ["reads", { rules: [rule("allow", "*")], limits }, read],
  ["facts", { rules: [rule("allow", "*")], limits, policies: [PAID], main: { policies: ["main", "paid"] } }, refund],
  ["approvals", { rules: [rule("ask", "*", "args.amount > 0")], limits }, refund],
])("the work for one call does not grow with its turn: %s", async (_name, given, make) => {
  const w = await scene(given);
  const queries = vi.spyOn(pool(), "query");
  onTestFinished(() => queries.mockRestore());
  async function workFor(first: number, count: number) {
    vi.clearAllMocks();
    await playTurn(
      w,
      times(count).map((i) => make(first + i)),
    );
    const reads = queries.mock.calls.filter(([{ text = "" }]) => /limit_use|FROM "Doubt"/.test(text));
    const evaluated = vi.mocked(findingsFor).mock.calls.length + vi.mocked(nextReads).mock.calls.length;
    return [reads.length, JSON.stringify(reads).length, evaluated].map((amount) => amount / count);
  }
  const [small, large] = [await workFor(0, 1), await workFor(100, 50)];
  // Reads that end together share a commit, so their counts vary. Work that grows with the turn would be 25-fold.
  for (const [i, amount] of large.entries()) expect(amount).toBeLessThan(8 * small[i]);
});

test("a waiting request is closed once another call of its turn has used up its limit", async () => {
  const w = await scene({ rules: [rule("ask", "*")], limits: [{ ...CAP, max: 2 }] });
  const run = await w.play(times(3).map((i) => refund(i)));
  for (const request of (await w.cards(run)).slice(0, 2)) await w.approve(request).then(() => drain());
  expect((await w.statuses(run)).toSorted()).toEqual(["denied", "succeeded", "succeeded"]);
});

test("a waiting request is closed once the history that its rule reads forbids it", async () => {
  const w = await scene({ rules: [rule("ask", "*"), rule("deny", "*", "size(history) >= 2")] });
  const run = await w.play(times(3).map((i) => refund(i)));
  for (const request of (await w.cards(run)).slice(0, 2)) await w.approve(request).then(() => drain());
  expect((await w.statuses(run)).toSorted()).toEqual(["denied", "succeeded", "succeeded"]);
});

test("a waiting request is shown as a repeat once an equal change of another run is in doubt", async () => {
  const w = await scene({ rules: [rule("ask", "*")] });
  const run = await w.play(times(3).map((i) => refund(i)));
  const requestFor = async (order: string) => (await w.cards(run)).find((it) => it.arguments.order === order);
  await w.reject(await requestFor("0")).then(() => drain());
  w.shop.on("/refunds", "cut");
  const [lost] = await w.cards(await w.play(refund(2)));
  await w.approve(lost).then(() => drain());
  await w.reject(await requestFor("1")).then(() => drain());
  const { state } = await loadRun(w.owner.workspaceId, run.id);
  expect(state.calls.get((await requestFor("2")).invocationId).judgement.repeats).toEqual([lost.invocationId]);
});
