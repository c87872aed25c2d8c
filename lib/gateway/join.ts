import { LRUCache } from "lru-cache";
import { clock } from "@/lib/base/clock";
import { hashJson } from "@/lib/base/hash";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { processWide } from "@/lib/base/process-wide";
import { statement } from "@/lib/db/sql";
import type { DatabaseQueries } from "@/lib/engine/database-queries";
import { loadRunAt } from "@/lib/engine/load";
import type { PrunedDigest } from "@/lib/engine/load-digest";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import { findGrant } from "@/lib/gate/approval";
import { parseArguments } from "@/lib/gate/parse-arguments";
import { answerWith, type Querying } from "@/lib/gate/queries";
import type { JournalHead } from "@/lib/journal/events/run";
import { argumentsOf, type Call, isChange, isFrozen, latestEditOf } from "@/lib/state/call";
import { digestBefore } from "@/lib/state/digest";
import type { RunState } from "@/lib/state/run-state";

const selectUnsent = statement<{ id: string; unheard: boolean }>(`
  SELECT id, EXISTS (SELECT FROM "UnheardCall" WHERE "invocationId" = id) AS unheard FROM unnest($1::text[]) AS id
  WHERE NOT EXISTS (SELECT FROM "SentResult" WHERE "invocationId" = id)`);
const insertUnheard = statement(
  `INSERT INTO "UnheardCall" ("invocationId", "workspaceId") VALUES ($1, $2) ON CONFLICT DO NOTHING`,
);
const insertSent = statement(
  `INSERT INTO "SentResult" ("invocationId", "workspaceId", "sentAt") VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
);

/** Calls whose caller has just left this process. Its retry can be quicker than the row that says so. */
const justLeft = processWide(
  "gateway-left",
  () => new LRUCache<string, true>({ max: GATEWAY_LIMITS.rememberedSessions }),
);

/** Equal for calls of one tool with the same arguments, however they are spelled. Empty for those that mean nothing. */
export function keyOfCall(tool: string, rawArguments: string): string {
  const parsed = parseArguments(rawArguments);
  return "value" in parsed ? hashJson({ tool, arguments: parsed.value }) : "";
}

/** Whether it has been put before people: for their votes, or to say what became of it. */
export function waitedForPeople(call: Call): boolean {
  const lost = (call.status === "unknown" || call.resolution !== undefined) && call.dispatch?.venue.kind !== "client";
  return call.approval !== undefined || lost;
}

/** A call can be some way from its card: behind its precheck, or behind another change. */
function* willAskPeople(unit: UnitOfWork, call: Call): Querying<boolean> {
  if (!isFrozen(call) || call.status !== "pending" || call.judgement?.verdict !== "ask") return false;
  return !(yield* findGrant(unit, call, call.judgement));
}

/** Whether its request must have ended by now. A process that dies leaves no other word of its callers. */
function isOverdue({ origin, settled }: Call, now: number): boolean {
  if (origin.kind !== "client" || origin.heldUntil === undefined) return false;
  return now > Math.min(origin.heldUntil, (settled?.at ?? Infinity) + GATEWAY_LIMITS.answerMs);
}

const keyIn = ({ origin }: Call): string => (origin.kind === "client" ? origin.key : "");

function joinableIn({ calls }: RunState, key?: string): Call[] {
  return [...calls.values()]
    .filter((call) => (key === undefined ? keyIn(call) !== "" : keyIn(call) === key))
    .filter((call) => isChange(call) || waitedForPeople(call) || call.status === "pending")
    .filter((call) => latestEditOf(call, calls).dispatch?.venue.kind !== "client");
}

/** The calls of earlier runs that a retry may still join. Nearly every result has been sent by the time its run ends. */
const JOINABLE: PrunedDigest<(JournalHead & { id: string; key: string })[]> = {
  name: "joinable/1",
  empty: [],
  extend: (before, run) => [
    ...before,
    ...joinableIn(run).map((call) => ({ runId: run.id, seq: run.seq, id: call.id, key: keyIn(call) })),
  ],
  async prune(calls) {
    const rows = calls.length > 0 ? await selectUnsent([calls.map(({ id }) => id)]) : [];
    const unsent = new Set(rows.map(({ id }) => id));
    return calls.filter(({ id }) => unsent.has(id));
  },
};

/**
 * The session's call that a retry stands for: the last with this key whose result nobody has had, if it waited for
 * people, or if it is a change whose caller no longer waits.
 */
export async function findJoined(
  unit: UnitOfWork,
  queries: DatabaseQueries,
  key: string,
): Promise<{ state: RunState; call: Call } | undefined> {
  const equal = [
    ...digestBefore(JOINABLE, unit.state, unit.related).filter((call) => call.key === key),
    ...joinableIn(unit.state, key).map(({ id }) => ({ id, runId: unit.state.id, seq: unit.state.seq })),
  ];
  if (equal.length === 0) return undefined;
  // A caller that has had its result leaves too, and may do so while the query is under way.
  const gone = new Set(equal.filter(({ id }) => justLeft.has(id)).map(({ id }) => id));
  const unsent = await selectUnsent([equal.map(({ id }) => id)], queries.transaction.current());
  const unheard = new Map(unsent.map((row) => [row.id, row.unheard]));
  for (const { id, ...head } of equal.filter((call) => unheard.has(call.id)).toReversed()) {
    const state = head.runId === unit.state.id ? unit.state : await loadRunAt(unit.authority.workspaceId, head);
    const call = state.calls.get(id);
    if (!call) continue;
    const found = { state, call };
    const left = unheard.get(call.id) === true || gone.has(call.id) || isOverdue(call, unit.now);
    if (waitedForPeople(call) || (isChange(call) && left)) return found;
    if (await answerWith(queries, willAskPeople(unit, call))) return found;
  }
  return undefined;
}

const claimRelease = statement(`
  INSERT INTO "SentResult" ("invocationId", "workspaceId", "sentAt") VALUES ($1, $2, $3) ON CONFLICT DO NOTHING RETURNING 1`);

/**
 * The call that the model endpoint has released, and that the client's hook now asks about. A client tidies arguments,
 * so its id counts, unless the hook has followed a link to another file. With no id, an equal call counts once.
 */
export async function findRelayed(
  { state, authority }: UnitOfWork,
  queries: DatabaseQueries,
  { name, rawArguments, callId }: { name: string; rawArguments: string; callId?: string },
): Promise<Call | undefined> {
  const parsed = state.relayed && parseArguments(rawArguments);
  if (!parsed || "fault" in parsed) return undefined;
  for (const proposed of state.calls.values().filter(({ origin }) => "inTurn" in origin)) {
    const call = latestEditOf(proposed, state.calls);
    if (call.status !== "running" || call.tool !== name) continue;
    const args = argumentsOf(call);
    if (proposed.id === callId) return args.path === parsed.value.path ? proposed : undefined;
    if (callId?.startsWith("inv_") || hashJson(args) !== hashJson(parsed.value)) continue;
    const claimed = await claimRelease(
      [call.id, authority.workspaceId, clock.date()],
      await queries.transaction.begin(),
    );
    if (claimed.length > 0) return proposed;
  }
  return undefined;
}

export function watchCaller(invocationId: string, signal: AbortSignal): void {
  const leave = (): unknown => justLeft.set(invocationId, true);
  if (signal.aborted) leave();
  else signal.addEventListener("abort", leave, { once: true });
}

/** Call it before a request ends without its call's result. */
export async function noteUnheard(workspaceId: string, call: Call): Promise<void> {
  if (isChange(call)) await insertUnheard([call.id, workspaceId]);
}

/** Call it just before a call's result leaves for a client that is still there. */
export async function noteSent(workspaceId: string, call: Call): Promise<void> {
  if (isChange(call) || waitedForPeople(call)) await insertSent([call.id, workspaceId, clock.date()]);
}
