import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { statement } from "@/lib/db/sql";
import { type EventStub, STUB_COLUMNS } from "@/lib/journal/large-payloads";
import { noRehearsals } from "@/lib/state/origins";

export interface EventRow extends EventStub {
  runId: string;
}

const selectSessions = statement<{ id: string; events: number }>(`
  SELECT "sessionId" AS id, sum(seq)::int AS events FROM "Run" r
  WHERE "workspaceId" = $1 AND ${noRehearsals("r")} AND ($2::text IS NULL OR "sessionId" < $2)
  GROUP BY "sessionId" HAVING max(coalesce("endedAt", 'infinity')) >= $3
  ORDER BY "sessionId" DESC LIMIT $4`);

// Only what a verdict can depend on: a model's turns are most of a journal, and few policies read them.
const selectEvents = statement<EventRow>(`
  SELECT r.id AS "runId", e.seq, e.type, round(date_part('epoch', e.at) * 1000) AS at, e.bytes, e.payload
  FROM "Run" r, LATERAL (
    SELECT ${STUB_COLUMNS} FROM "Event"
    WHERE "journalId" = r.id AND ($3 OR type LIKE 'call.%' OR type IN ('run.created', 'run.started')) ORDER BY seq
  ) e
  WHERE r."workspaceId" = $1 AND r."sessionId" = ANY ($2)`);

/** The journals of whole sessions that were active since a time, newest first, a batch at a time. */
export async function* journalBatches(
  workspaceId: string,
  since: Date,
  withTurns: boolean,
): AsyncGenerator<EventRow[][]> {
  async function read(sessionIds: string[]): Promise<EventRow[][]> {
    const rows = await selectEvents([workspaceId, sessionIds, withTurns]);
    return [...Map.groupBy(rows, ({ runId }) => runId).values()].map((events) => events.sort((a, b) => a.seq - b.seq));
  }

  let cursor: string | undefined;
  do {
    const sessions = await selectSessions([workspaceId, cursor, since, POLICY_LIMITS.backtestSessionsPerPage]);
    let batch: string[] = [];
    let events = 0;
    for (const session of sessions) {
      batch.push(session.id);
      events += session.events;
      if (events < POLICY_LIMITS.backtestEventsPerBatch && session !== sessions.at(-1)) continue;
      yield await read(batch);
      batch = [];
      events = 0;
    }
    cursor = sessions.at(-1)?.id;
  } while (cursor !== undefined);
}
