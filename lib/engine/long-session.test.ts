import { describe, expect, onTestFinished, test, vi } from "vitest";
import { eraseSession } from "@/lib/audit/erasure/erase-session";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import { db } from "@/lib/db/client";
import { pool } from "@/lib/db/pool";
import { backtestInputSchema, backtestPolicy } from "@/lib/insights/backtest/backtest";
import { promptFor } from "@/lib/planners/plan";
import { forkRun } from "@/lib/runs/actions/fork-run";
import manifest from "@/package.json" with { type: "json" };
import { auditWorkspace } from "@/testing/audit";
import { useGateway } from "@/testing/gateway";
import { connectClient } from "@/testing/mcp-client";
import { call, type Turn } from "@/testing/model-server";
import { rule, useWorld, type World } from "@/testing/world";
import { openCurrentRun } from "./act-on-run";
import { continuedBy, NO_CONVERSATION } from "./conversation";
import { forgetRuns } from "./load";
import { planRequestOf } from "./plan-request";

const scene = useWorld();

function lower<Limits extends object>(limits: Limits, values: Partial<Record<keyof Limits, number | string>>) {
  const before = { ...limits };
  Object.assign(limits, values);
  onTestFinished(() => void Object.assign(limits, before));
}

/** What `act` reads from the database. */
async function costOf(act: () => Promise<unknown>) {
  const spy = vi.spyOn(pool(), "query");
  try {
    await act();
    const rows = spy.mock.settledResults.map(({ value }) => (value as unknown as { rows?: unknown[] })?.rows);
    return { queries: rows.length, chars: JSON.stringify(rows).length };
  } finally {
    spy.mockRestore();
  }
}

function sessionIn(w: World) {
  let sessionId: string | undefined;
  return async (...turns: Turn[]) => {
    const run = await w.settle(
      await w.start(`${"Please. ".repeat(60)}${w.model.script(...turns, "Done.")}`, { sessionId }),
    );
    sessionId = run.sessionId;
    return run;
  };
}

const lookUp = (id: string) => call("shop.get_order", { id });
const refund = (order: string) => call("shop.refund", { order, amount: 1 });

test("a new process reads as little of a long session as of a short one, and its model is sent the same", async () => {
  lower(SESSION_LIMITS, { runsBetweenStores: 2 });
  const w = await scene({ main: { limits: { contextTokens: 4000 } } });
  w.shop.on("/orders", { body: `Start. ${"lorem ".repeat(3000)} End.` });
  const next = sessionIn(w);
  const runs: { id: string; sessionId: string }[] = [];
  const costs: Awaited<ReturnType<typeof costOf>>[] = [];
  for (let i = 0; i < 24; i++) {
    forgetRuns();
    costs.push(await costOf(async () => runs.push(await next(lookUp(`order-${i}`)))));
  }
  const most = (some: typeof costs, key: "queries" | "chars") => Math.max(...some.map((cost) => cost[key]));
  for (const key of ["queries", "chars"] as const)
    expect(most(costs.slice(-6), key)).toBeLessThan(1.3 * most(costs.slice(4, 10), key));

  const last = await openCurrentRun(w.owner.workspaceId, runs.at(-1)!.id);
  const request = await last.related.read(() => planRequestOf(last));
  let whole = NO_CONVERSATION;
  for (const run of runs) whole = continuedBy(whole, await w.state(run), new Map(), request.agent);
  expect(request.skipped).toBeGreaterThan(20);
  expect(promptFor(request)).toEqual(promptFor({ ...request, ...whole }));

  const [first] = await w.invocations(runs[0]!);
  await next(call("reins.read_result", { invocationId: first!.id, offset: 18_000 }));
  expect(w.model.requests.findLast(({ results }) => results.length > 0)?.results.at(-1)?.text).toContain("End.");
  const { sessionId } = runs[0]!;
  expect(await db().sessionDigest.count({ where: { sessionId } })).toBeGreaterThan(0);
  await eraseSession(w.owner, { sessionId, forks: false });
  expect(await db().sessionDigest.count({ where: { sessionId } })).toBe(0);
}, 60_000);

test("rules see all earlier runs, from memory, from stored digests and in a fork, as the verifier does", async () => {
  lower(SESSION_LIMITS, { runsBetweenStores: 2, headsPerQuery: 2 });
  const rules = [
    rule("allow", "shop.*"),
    rule("deny", "shop.refund", '!history.exists(h, h.tool == "shop.get_order" && h.args.id == args.order)'),
    rule("deny", "shop.purge", '!history.exists(h, h.tool == "shop.get_order" && h.result.note == "stale")'),
    rule("deny", "shop.send", '!("shop.get_order" in sources(args.to)) || !("outside" in session.labels)'),
    rule("deny", "shop.send", "size(messages) < 8 || size(unsettled) > 0"),
  ];
  const w = await scene({ rules, tools: { get_order: { labels: ["outside"] } } });
  w.shop.on("/orders", { body: { note: "stale", email: "ann@example.com" } });
  const next = sessionIn(w);
  const first = await next(call("shop.purge"), lookUp("A"));
  for (let i = 0; i < 4; i++) await next();
  const tries = [refund("A"), refund("B"), call("shop.purge")];
  tries.push(...["ann", "bob"].map((name) => call("shop.send", { to: `${name}@example.com` })));
  const verdicts = ["succeeded", "denied", "succeeded", "succeeded", "denied"];
  expect(await w.statuses(first)).toEqual(["denied", "succeeded"]);
  expect(await w.statuses(await next(tries))).toEqual(verdicts);
  forgetRuns();
  const cold = await next(tries);
  expect(await w.statuses(cold)).toEqual(verdicts);
  const fork = await forkRun(w.owner, { runId: cold.id, step: 0, input: w.model.script(tries, "Done.") });
  expect(await w.statuses(await w.settle(fork))).toEqual(verdicts);

  // A later release takes nothing from what this one folded.
  const where = { sessionId: first.sessionId, name: { contains: "history" } };
  expect((await db().sessionDigest.updateMany({ where, data: { value: "[]" } })).count).toBeGreaterThan(0);
  lower(manifest, { version: "99.0.0" });
  forgetRuns();
  expect(await w.statuses(await next(tries))).toEqual(verdicts);
  expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
  const backtest = await backtestPolicy(w.owner, backtestInputSchema.parse({ policy: { name: "main", rules } }));
  expect(backtest).toMatchObject({ total: 22, changes: [] });
}, 60_000);

test("past the bound, only a call whose rules read that much of the session is refused", async () => {
  lower(SESSION_LIMITS, { judgedChars: 10_000 });
  const w = await scene({
    rules: [
      rule("allow", "shop.*"),
      rule("deny", "shop.refund", "size(history) == 0"),
      rule("deny", "shop.purge", 'history.exists(h, h["res" + "ult"] == "Keep.")'),
      rule("deny", "shop.send", '!history.exists(h, h.tool == "shop.refund" && h.result.id == "re_1")'),
    ],
  });
  w.shop.on("/orders/large", { body: "lorem ".repeat(2000) });
  w.shop.on("/refunds", { body: { id: "re_1" } });
  const next = sessionIn(w);
  await next(lookUp("large"), refund("large"));
  // The rule on sending reads only results of refunds, which are small.
  const run = await next([call("shop.purge"), call("shop.send", { to: "ann@example.com" }), refund("A"), lookUp("B")]);
  expect(await w.statuses(run)).toEqual(["withdrawn", "succeeded", "succeeded", "succeeded"]);
  expect(w.model.requests.at(-1)?.text).toContain("(judgedChars). Start a new session.");
  expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
});

describe("through the gateway", () => {
  const open = useGateway();

  test("a call reads no earlier run's results, even in a new process", async () => {
    lower(SESSION_LIMITS, { runsBetweenStores: 1 });
    lower(GATEWAY_LIMITS, { callsPerLargeRun: 3, runChars: 100_000 });
    // Texts that have left memory count too.
    lower(MEMORY_LIMITS, { unspilledChars: 0 });
    const w = await scene({ rules: [rule("allow", "shop.refund", "size(history) >= 13")] });
    w.shop.on("/orders", { body: "lorem ".repeat(10_000) });
    w.shop.on("/orders/small", { body: "Small." });
    const client = await connectClient(await open(w));
    for (let i = 0; i < 12; i++) await client.call("shop__get_order", { id: String(i) });
    await client.call("shop__get_order", { id: "small" });
    expect((await client.call("shop__refund", { amount: 1 })).isError).toBe(false);
    forgetRuns();
    const { chars } = await costOf(() => client.call("shop__refund", { amount: 1 }));
    expect([chars < 60_000, w.shop.hits("/refunds").length]).toEqual([true, 2]);
  }, 60_000);
});
