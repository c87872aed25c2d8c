import { LRUCache } from "lru-cache";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { sizeOf } from "@/lib/base/page";
import { processWide } from "@/lib/base/process-wide";
import { shorten } from "@/lib/base/text";
import type { Authority } from "@/lib/catalog/authority-types";
import { describeCall } from "@/lib/catalog/describe-call";
import { db } from "@/lib/db/client";
import { statement } from "@/lib/db/sql";
import { isErased } from "@/lib/engine/load";
import type { RunEvent } from "@/lib/journal/events";
import type { WaitCause } from "@/lib/journal/events/run";
import { argumentsOf, isChange } from "@/lib/state/call";
import { type Fate, fateOf, isTroubled } from "@/lib/state/fate";
import type { FileChange } from "@/lib/state/file-changes";
import { foldJournal } from "@/lib/state/fold";
import { agentOf, type RunState } from "@/lib/state/run-state";
import { isStuck } from "@/lib/state/stuck";
import { MAY_BE_TROUBLED, outlinesOfCalls, outlinesOfStanding, readOutlined } from "./excerpt/outline";
import { readFileChanges } from "./file-changes";

/** A write or a problem of a run below this one. */
export interface DelegatedCall {
  id: string;
  runId: string;
  agent: string;
  /** The direct child under which it was made. */
  childId: string;
  headline: string;
  fate: Pick<Fate, "kind" | "label" | "sentence">;
}

/** What all the runs below one have done. Each run's row counts only its own tokens. */
export interface Delegated {
  inputTokens: number;
  outputTokens: number;
  calls: DelegatedCall[];
  /** How many more there are than `calls` lists. */
  unlisted: number;
  fileChanges: FileChange[];
}

const selectEventful = statement<{ runId: string }>(
  `SELECT DISTINCT "runId" FROM "Invocation" WHERE "runId" = ANY ($1) AND (effect <> 'read' OR status <> 'succeeded')`,
);

const selectNotable = statement<{ id: string; seq: number; total: number }>(`
  SELECT id, seq, count(*) OVER ()::int AS total FROM "Invocation" i
  WHERE "runId" = $1 AND seq <= $2 AND (effect <> 'read' OR ${MAY_BE_TROUBLED})
  ORDER BY ${MAY_BE_TROUBLED} DESC, seq LIMIT ${DASHBOARD_LIMITS.delegatedCalls}`);

type Deeds = Pick<Delegated, "calls" | "unlisted" | "fileChanges">;

// The page is rendered again whenever any run changes. Soon forgotten, as journals are, for the sake of erasure.
const known = processWide(
  "delegated",
  () =>
    new LRUCache<string, Deeds>({
      maxSize: 8_000_000,
      sizeCalculation: (deeds): number => sizeOf(deeds),
      ttl: 120_000,
      ttlAutopurge: true,
    }),
);

function callsOf(state: RunState, ancestorId: string, { tools }: Authority): DelegatedCall[] {
  const { lineage } = state.created;
  const childId = lineage[lineage.findIndex(({ runId }) => runId === ancestorId) + 1]?.runId ?? state.id;
  return [...state.calls.values()].flatMap((call) => {
    const { kind, label, sentence } = fateOf(call, { run: state });
    if (!isChange(call) && !isTroubled({ kind })) return [];
    const described = describeCall(tools.get(call.tool) ?? { id: call.tool }, argumentsOf(call));
    const headline = shorten(described, DASHBOARD_LIMITS.headlineChars);
    return [
      { id: call.id, runId: state.id, agent: agentOf(state).name, childId, headline, fate: { kind, label, sentence } },
    ];
  });
}

/** Reads only the calls that can be listed, and none of their long results. */
async function deedsOf(
  authority: Authority,
  ancestorId: string,
  { id, seq, waitingOn }: { id: string; seq: number; waitingOn: string | null },
): Promise<Deeds> {
  const { workspaceId, journalSeq } = authority;
  const key = [ancestorId, id, seq, journalSeq].join(" ");
  const earlier = known.get(key);
  if (earlier) return earlier;
  const notable = await selectNotable([id, seq]);
  const outlines = [...(await outlinesOfStanding(id, seq + 1)), ...(await outlinesOfCalls(id, notable, seq + 1))];
  const events = await readOutlined(workspaceId, id, outlines);
  const state = foldJournal(
    id,
    events.map((event) => ({ ...event, at: Date.parse(event.at) }) as RunEvent),
  );
  if (waitingOn) state.waiting = { on: waitingOn as WaitCause, seq, at: state.at };
  const fileChanges: FileChange[] = [];
  for (let cursor: string | null = "0"; cursor !== null; ) {
    const page = await readFileChanges(workspaceId, id, { cursor, limit: FIELD_LIMITS.pageItems });
    fileChanges.push(...page.data);
    cursor = page.nextCursor;
  }
  // A copy, since a headline that is a slice of an argument keeps all of that in memory.
  const calls = structuredClone(callsOf(state, ancestorId, authority));
  const deeds = { calls, unlisted: (notable[0]?.total ?? 0) - notable.length, fileChanges };
  known.set(key, deeds);
  return deeds;
}

/** The caller has checked that the run may be read. */
export async function delegatedBy(authority: Authority, run: { id: string; sessionId: string }): Promise<Delegated> {
  const { workspaceId } = authority;
  const rows = await db().run.findMany({
    where: { workspaceId, sessionId: run.sessionId, position: null, lineage: { has: run.id }, id: { not: run.id } },
    select: { id: true, seq: true, status: true, waitingOn: true, inputTokens: true, outputTokens: true },
    orderBy: { id: "asc" },
  });
  const readable = rows.length > 0 && !(await isErased(workspaceId, run.id));
  const eventful = new Set(
    readable ? (await selectEventful([rows.map(({ id }) => id)])).map(({ runId }) => runId) : [],
  );
  const deeds: Deeds[] = [];
  for (const row of rows) if (eventful.has(row.id) && !isStuck(row)) deeds.push(await deedsOf(authority, run.id, row));
  const all = deeds.flatMap(({ calls }) => calls);
  const listed = new Set(
    all
      .toSorted((a, b) => Number(isTroubled(b.fate)) - Number(isTroubled(a.fate)))
      .slice(0, DASHBOARD_LIMITS.delegatedCalls),
  );
  return {
    inputTokens: rows.reduce((sum, row) => sum + row.inputTokens, 0),
    outputTokens: rows.reduce((sum, row) => sum + row.outputTokens, 0),
    calls: all.filter((call) => listed.has(call)),
    unlisted: deeds.reduce((sum, { unlisted }) => sum + unlisted, all.length - listed.size),
    fileChanges: deeds.flatMap(({ fileChanges }) => fileChanges),
  };
}
