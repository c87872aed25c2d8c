import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { toAgentVersion } from "@/lib/catalog/agents/agent-version";
import { db } from "@/lib/db/client";
import { statement } from "@/lib/db/sql";
import type { RunEvent } from "@/lib/journal/events";
import { type EventStub, eventsOfStubs, STUB_COLUMNS } from "@/lib/journal/large-payloads";
import { chargesFor, measureOf } from "@/lib/policy/charges";
import { covers, namesBuiltins } from "@/lib/policy/coverage";
import { readsConversation, type Resolved } from "@/lib/policy/resolve";
import type { Charge, Level, Limit, Subject } from "@/lib/policy/types";
import { isFrozen, mayHaveHadEffect } from "@/lib/state/call";
import { applyEvent, foldJournal } from "@/lib/state/fold";
import { noRehearsals } from "@/lib/state/origins";
import { asJudged, subjectOf } from "@/lib/state/subject";
import { RelatedRuns } from "../related-runs";

/** A limit, and the agents that are under its policy now. */
export interface BoundLimit {
  workspaceId: string;
  policy: string;
  limit: Resolved<Limit>;
  agentIds: readonly string[];
}

export interface EarlierCharge extends Charge {
  invocationId: string;
  /** When it was sent. */
  at: number;
  counts: boolean;
  /** The event that settled it, as last read. */
  resultSeq?: number;
}

interface Uncounted {
  id: string;
  runId: string;
  sessionId: string;
  tool: string;
  status: string;
  resultSeq: number | null;
  createdAt: Date;
  /** The runs of its lineage that the limit binds. */
  bound: { runId: string; agent: Level["agent"] }[];
}

const selectTools = statement<{ tool: string }>(
  `SELECT DISTINCT tool FROM "Invocation" WHERE "workspaceId" = $1 AND attempts > 0`,
);

// A call that a person called failed is among them, because its success can still arrive.
const selectUncounted = statement<Uncounted>(`
  SELECT i.id, i."runId", r."sessionId", i.tool, i.status, i."resultSeq", i."createdAt", levels.bound
  FROM "Invocation" i JOIN "Run" r ON r.id = i."runId", LATERAL (
    SELECT json_agg(json_build_object('runId', a.id, 'agent', json_build_object('id', a."agentId", 'name', a."agentName"))) AS bound
    FROM "Run" a WHERE a.id = ANY (r.lineage) AND (a."agentId" = ANY ($4) OR a."agentVersionId" = ANY ($5))
      AND NOT ($6 AND a."endedAt" IS NOT NULL)) levels
  WHERE i."workspaceId" = $1 AND i.tool = ANY ($2) AND i.attempts > 0 AND ${noRehearsals("i")}
    AND (i."settledAt" IS NULL OR i."settledAt" > $3) AND levels.bound IS NOT NULL
    AND (i.status IN ('running', 'succeeded', 'unknown') OR EXISTS (
      SELECT FROM "Event" WHERE "journalId" = i."runId" AND seq = i."resultSeq" AND type = 'call.resolved'))
    AND NOT EXISTS (SELECT FROM "Charge" WHERE "invocationId" = i.id AND measure = $7)
  ORDER BY r."sessionId", i."runId"`);

// Only what a charge can depend on: a model's turns are most of a journal.
const selectEvents = statement<EventStub & { runId: string }>(`
  SELECT "journalId" AS "runId", ${STUB_COLUMNS} FROM "Event"
  WHERE "journalId" = ANY ($1) AND ($2 OR type LIKE 'call.%' OR type IN ('run.created', 'run.started')) ORDER BY "journalId", seq`);

/** What an agent did under a policy still counts when the agent has left it. */
async function versionsThatName({ workspaceId, policy }: BoundLimit): Promise<string[]> {
  const where = { agent: { workspaceId }, config: { contains: JSON.stringify(policy) } };
  return (await db().agentVersion.findMany({ where }))
    .filter((row) => toAgentVersion(row).config.policies.includes(policy))
    .map(({ id }) => id);
}

async function findUncounted(bound: BoundLimit, since: number): Promise<Uncounted[]> {
  const { workspaceId, policy, limit, agentIds } = bound;
  const tools = (await selectTools([workspaceId]))
    .map(({ tool }) => tool)
    .filter((id) => covers(limit, { id, kind: namesBuiltins(id) ? "builtin" : undefined }));
  if (tools.length === 0) return [];
  const versionIds = await versionsThatName(bound);
  const [onlyUnfinished, measure] = [limit.per === "run", measureOf(policy, limit)];
  return selectUncounted([workspaceId, tools, new Date(since), agentIds, versionIds, onlyUnfinished, measure]);
}

function levelsOf({ policy, limit }: BoundLimit, call: Uncounted, lineage: Uncounted["bound"]): Level[] {
  const policies = [{ name: policy, versionId: "", version: 0, facts: limit.facts, rules: [], limits: [limit] }];
  return lineage.map(({ runId, agent }) => ({
    runId,
    agent,
    policies: call.bound.some((level) => level.runId === runId) ? policies : [],
  }));
}

/** An erased call has no arguments left, so only a limit that reads nothing of it can count it. */
function chargesOfErased(bound: BoundLimit, call: Uncounted): EarlierCharge[] {
  if (bound.limit.key !== undefined || bound.limit.sum !== undefined || bound.limit.per === "endUser") return [];
  const { id, tool, status, resultSeq, createdAt } = call;
  const subject: Subject = {
    args: {},
    tool: { id: tool, effect: "write", tags: [], kind: namesBuiltins(tool) ? "builtin" : undefined },
    run: { depth: call.bound.length - 1, requester: "" },
    sessionId: call.sessionId,
    now: createdAt.getTime(),
    labels: [],
    history: [],
    unsettled: [],
  };
  const facts = { invocationId: id, at: subject.now, counts: status !== "failed", resultSeq: resultSeq ?? undefined };
  return chargesFor(levelsOf(bound, call, call.bound), subject).map((charge) => ({ ...charge, ...facts }));
}

/** Most limits read only a call's arguments, and a session can be long. */
function mayReadSession({ key, sum }: Limit): boolean {
  return /\b(history|unsettled|session|messages|sources)\b/.test(`${key} ${sum}`);
}

/** Charges each call as the gate would have, on the evidence that it had when it was sent. */
async function chargesInRun(
  bound: BoundLimit,
  runId: string,
  calls: readonly Uncounted[],
  events: readonly RunEvent[],
): Promise<EarlierCharge[]> {
  const final = foldJournal(runId, events);
  // A call that was sent must count, however long its session was.
  const related = new RelatedRuns(bound.workspaceId, Infinity);
  if (mayReadSession(bound.limit)) await related.load(final);
  const wanted = new Map(calls.map((call) => [call.id, call]));
  const charges = new Map<string, EarlierCharge[]>();
  const state = foldJournal(runId, events.slice(0, 1));
  for (const event of events.slice(1)) {
    const row = event.type === "call.dispatched" ? wanted.get(event.data.id) : undefined;
    const [call, fate] = [row && state.calls.get(row.id), row && final.calls.get(row.id)];
    if (row && fate && call?.status === "pending" && isFrozen(call)) {
      const subject = (): Subject => subjectOf(asJudged(call, call.judgement), state, related, event.at);
      const facts = {
        invocationId: row.id,
        at: event.at,
        counts: mayHaveHadEffect(fate),
        resultSeq: fate.settled?.seq,
      };
      const made = await related.read(() => chargesFor(levelsOf(bound, row, state.created.lineage), subject()));
      charges.set(
        row.id,
        made.map((charge) => ({ ...charge, ...facts })),
      );
    }
    applyEvent(state, event);
  }
  return [...charges.values()].flat();
}

/** What the calls that were sent without being charged to this limit use of it, a batch at a time. */
export async function* earlierCharges(bound: BoundLimit, now: number): AsyncGenerator<EarlierCharge[]> {
  const since = Math.max(0, now - (bound.limit.windowSeconds ?? Infinity) * 1000);
  const runs = [...Map.groupBy(await findUncounted(bound, since), ({ runId }) => runId)];
  for (let start = 0; start < runs.length; start += RUN_LIMITS.runsCountedAtOnce) {
    const batch = runs.slice(start, start + RUN_LIMITS.runsCountedAtOnce);
    const journals = Map.groupBy(
      await selectEvents([batch.map(([id]) => id), readsConversation(bound.limit)]),
      ({ runId }) => runId,
    );
    const charges: EarlierCharge[][] = [];
    for (const [runId, calls] of batch) {
      const events = await eventsOfStubs(bound.workspaceId, runId, journals.get(runId) ?? []);
      if (!events) {
        charges.push(calls.flatMap((call) => chargesOfErased(bound, call)));
        continue;
      }
      charges.push(await chargesInRun(bound, runId, calls, events));
    }
    yield charges.flat().filter(({ at }) => at > since);
  }
}
