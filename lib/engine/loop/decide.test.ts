import { expect, test } from "vitest";
import { REFUND } from "@/testing/policy";
import { agentConfigSchema } from "@/lib/catalog/agent-config";
import { freeze } from "@/lib/gate/freeze";
import { scopeOf } from "@/lib/gate/scope";
import { foldJournal } from "@/lib/state/fold";
import { likenessOf } from "@/lib/state/grants";
import { newRun } from "../create";
import { RelatedRuns } from "../related-runs";
import { UnitOfWork } from "../unit-of-work";
import { decide } from "./decide";

// No database is opened here: each test answers the queries itself.
const NOW = Date.UTC(2026, 0, 5);
const ann = { memberId: "mem_ann", email: "ann@example.com", roles: ["owner"], groups: [] };
const config = agentConfigSchema.parse({ name: "main", model: "mock/small", tools: ["shop.*"], policies: ["main"] });
const agent = { id: "agt_1", name: "main", version: 1, versionId: "agv_1", config, exposed: new Set([REFUND.id]) };
const refund = {
  ...REFUND,
  alias: "shop__refund",
  input: { type: "object" },
  labels: [],
  definitionHash: "d",
  target: "t",
  credentialVersion: 1,
};

/** A started run whose planner has proposed one refund. */
function proposed(then: string, { limits = [], ...more }: { limits?: object[]; [key: string]: unknown } = {}) {
  const rules = [{ id: "refunds", tools: [REFUND.id], then }];
  const authority = {
    workspaceId: "wks_1",
    journalSeq: 1,
    settings: {},
    agents: new Map([[agent.id, agent]]),
    tools: new Map([[refund.id, refund]]),
    policies: new Map([["main", { name: "main", version: 1, versionId: "polv_1", rules, limits }]]),
    skills: new Map(),
    members: new Map([[ann.memberId, ann]]),
    grants: [],
    mask: (text: string) => text,
    ...more,
  };
  const { id, created } = newRun(agent, { origin: { kind: "request" }, requester: ann, input: "Refund it." });
  const state = foldJournal(id, [
    { seq: 1, at: NOW, type: "run.created", data: created },
    { seq: 2, at: NOW, type: "run.started", data: {} },
  ]);
  const scope = scopeOf([{ runId: id, agent, version: agent }], authority);
  const unit = new UnitOfWork({ state, authority, scope, related: new RelatedRuns("") }, NOW);
  const call = freeze(unit, { origin: { kind: "planner" }, name: REFUND.id, rawArguments: '{"amount":5}' });
  return { unit, call, authority };
}

function decided(unit: UnitOfWork, answers = {}) {
  const asked = new Set<string>();
  const deciding = decide(unit, { inHand: new Set(), mayPlan: false });
  let step = deciding.next();
  while (!step.done) {
    const { name, args } = step.value;
    asked.add(name);
    step = deciding.next({ doubts: () => [], ...answers }[name](...args));
  }
  const [call] = unit.state.calls.values();
  return { ...step.value, status: call.status, by: call.dispatch?.by.kind, asked: [...asked] };
}

test.each([
  ["allow", { status: "running", by: "policy", sleep: false }],
  ["ask", { status: "pending", by: undefined, sleep: true }],
  ["deny", { status: "denied", by: undefined, sleep: true }],
])("with the verdict %s, nothing that takes a lock is asked for", (verdict, expected) => {
  expect(decided(proposed(verdict).unit)).toMatchObject({ ...expected, asked: ["doubts"] });
});

test.each([
  [1, "running"],
  [2, "denied"],
])("with %i of a limit of 2 in use, a call is %s", (used, status) => {
  const limits = [{ id: "total", tools: [REFUND.id], max: 2, per: "workspace", then: "deny" }];
  const totals = (charges) => Object.fromEntries(charges.map(({ bucket }) => [bucket, used]));
  expect(decided(proposed("allow", { limits }).unit, { totals })).toMatchObject({ status });
});

test.each([
  [1, "grant", ["grt_1"]],
  [0, undefined, []],
])("a grant with %i uses left is only noted for the commit to spend", (left, by, grantUses) => {
  const { unit, call, authority } = proposed("ask");
  const terms = { id: "grt_1", rules: ["main/refunds"], grantedBy: ann.memberId, expiresAt: NOW + 1, maxUses: 3 };
  authority.grants.push({ ...likenessOf(call, agent.id), ...terms });
  expect(decided(unit, { grantUsesLeft: () => left })).toMatchObject({ by });
  expect(unit.grantUses).toEqual(grantUses);
});

test("an allowed change that another run may already have made waits for people", () => {
  const { unit } = proposed("allow");
  expect(decided(unit, { doubts: () => ["inv_lost"] })).toMatchObject({ status: "pending" });
  expect(unit.state.waiting?.on).toBe("approval");
});

test.each([
  ["a stop switch holds it", { stopped: true }, { waiting: { on: "pause" } }, "pending"],
  ["its requester's removal ends it", { members: new Map() }, { ended: { stopReason: "cancelled" } }, "withdrawn"],
])("a run dispatches nothing when %s", (_what, more, state, status) => {
  const { unit } = proposed("allow", more);
  expect(decided(unit)).toMatchObject({ status, sleep: true });
  expect(unit.state).toMatchObject(state);
});
