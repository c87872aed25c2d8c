import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { type Statement, statement } from "@/lib/db/sql";
import { inBatches } from "@/lib/journal/batches";
import type { RunEventType } from "@/lib/journal/events";
import { readEventsAt, SUBJECT_ID } from "@/lib/journal/read";
import { type EventView, RESULT_TYPES, withoutLongResult } from "../events";

/** What is known of an event without reading its payload. */
export interface Outline {
  seq: number;
  type: string;
  at: Date;
  bytes: number;
  /** For a call's first event: the kind of its origin. */
  origin: string | null;
  /** For a long result: what its call's row says of it, if that is all that a fold needs. */
  standIn: { id: string; attempt: number; status: string } | null;
}

/**
 * Outlines the events of the run `$1` that a condition, with any order and limit, picks. A result that came after a
 * resolution or that refused a credential says more than its row does, so it has no stand-in.
 */
export function outlinesWhere(condition: string): Statement<Outline> {
  return statement(`
    SELECT seq, type, at, coalesce(octet_length(payload), 0) AS bytes,
      CASE WHEN type IN ('call.frozen', 'call.invalid') THEN (SELECT origin FROM "Invocation" WHERE id = ${SUBJECT_ID}) END AS origin,
      CASE WHEN type IN ('${RESULT_TYPES.join("', '")}') AND octet_length(payload) > ${DASHBOARD_LIMITS.loadedResultBytes} THEN (
        SELECT json_build_object('id', i.id, 'attempt', i.attempts, 'status', i.status) FROM "Invocation" i
        WHERE i.id = ${SUBJECT_ID} AND i."resultSeq" = e.seq
          AND NOT EXISTS (SELECT FROM "Event" WHERE "journalId" = $1 AND seq BETWEEN i.seq AND e.seq AND type = 'call.resolved')
          AND NOT (i.status = 'failed' AND EXISTS (SELECT FROM "Run" WHERE id = $1 AND "stopReason" = 'credential'))
      ) END AS "standIn"
    FROM "Event" e WHERE "journalId" = $1 AND ${condition}`);
}

/** The latest of each of these says how the run stands, however long ago it was. */
const STANDING_TYPES: RunEventType[] = [
  "run.created",
  "run.started",
  "run.paused",
  "run.resumed",
  "run.taken_over",
  "run.handed_back",
  "run.model_switched",
  "run.cancelling",
  "run.ended",
  "planner.asked",
  "criteria.checked",
];

const selectStanding = outlinesWhere(`seq = ANY (ARRAY(
  SELECT max(seq) FROM "Event" WHERE "journalId" = $1 AND seq < $2 AND type = ANY ($3::text[]) GROUP BY type))`);

/** The events before this one that are still in force. */
export const outlinesOfStanding = (runId: string, before: number): Promise<Outline[]> =>
  selectStanding([runId, before, STANDING_TYPES]);

/** On an Invocation `i`: whether its fate can be a troubled one. */
export const MAY_BE_TROUBLED = `(i."needsPerson" OR CASE i.status
  WHEN 'succeeded' THEN false
  WHEN 'withdrawn' THEN strpos((SELECT payload FROM "Event" WHERE "journalId" = i."runId" AND seq = i."resultSeq"), '"stale":true') > 0
  WHEN 'unknown' THEN strpos((SELECT payload FROM "Event" WHERE "journalId" = i."runId" AND seq = i."resultSeq"), '"unreported":true') = 0
  ELSE true END)`;

const selectOfCalls = outlinesWhere(`seq >= $3 AND seq < $4
  AND CASE WHEN type LIKE 'call.%' OR type LIKE 'approval.%' THEN ${SUBJECT_ID} = ANY ($2::text[]) END`);

/** The events of these calls, up to but not including `before`. */
export async function outlinesOfCalls(
  runId: string,
  calls: readonly { id: string; seq: number }[],
  before: number,
): Promise<Outline[]> {
  if (calls.length === 0) return [];
  const first = calls.reduce((least, { seq }) => Math.min(least, seq), before);
  return selectOfCalls([runId, calls.map(({ id }) => id), first, before]);
}

/** The events in their order, each once. Long results are left out, and mostly not even read, unless `whole`. */
export async function readOutlined(
  workspaceId: string,
  runId: string,
  outlines: readonly Outline[],
  whole = false,
): Promise<EventView[]> {
  const events = new Map<number, EventView>();
  const unread: number[] = [];
  for (const { seq, type, at, bytes, standIn } of new Map(outlines.map((each) => [each.seq, each])).values()) {
    const data = standIn && !whole && { ...standIn, text: "", source: { kind: "omitted" } };
    if (data) events.set(seq, { seq, type, at: at.toISOString(), data, omittedBytes: bytes });
    else unread.push(seq);
  }
  const pointers = unread.map((seq) => [runId, seq] as const);
  for (const batch of await inBatches(workspaceId, pointers, (pointer) => [pointer])) {
    const eventAt = await readEventsAt(workspaceId, batch);
    for (const event of batch.flatMap(([, seq]) => eventAt(runId, seq) ?? [])) {
      const view = { ...event, at: new Date(event.at).toISOString() };
      events.set(event.seq, whole ? view : withoutLongResult(view));
    }
  }
  return [...events.values()].sort((a, b) => a.seq - b.seq);
}
