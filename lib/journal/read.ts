import { statement } from "@/lib/db/sql";
import { type EventPointer, fitsOnPage } from "./batches";
import type { StoredEvent } from "./chain";
import type { RunEvent } from "./events";

const MAX_SEQ = 2 ** 31 - 1;

const selectEvents = statement<StoredEvent>(`
  SELECT seq, type, (extract(epoch FROM at) * 1000)::float8 AS at, payload, encode(salt, 'hex') AS salt,
    encode("payloadHash", 'hex') AS "payloadHash", encode(hash, 'hex') AS hash
  FROM "Event" WHERE "journalId" = $1 AND "workspaceId" = $2 AND seq > $3 AND seq <= $4 ORDER BY seq LIMIT $5`);

export interface EventRange {
  after?: number;
  through?: number;
  limit?: number;
}

export function readJournal(
  workspaceId: string,
  journalId: string,
  { after = 0, through = MAX_SEQ, limit = MAX_SEQ }: EventRange = {},
): Promise<StoredEvent[]> {
  return selectEvents([journalId, workspaceId, Math.min(after, MAX_SEQ), through, limit]);
}

const selectPage = statement<StoredEvent>(`
  SELECT seq, type, (extract(epoch FROM at) * 1000)::float8 AS at, payload, encode(salt, 'hex') AS salt,
    encode("payloadHash", 'hex') AS "payloadHash", encode(hash, 'hex') AS hash
  FROM (SELECT *, ${fitsOnPage("seq")} AS fits FROM "Event"
    WHERE "journalId" = $1 AND "workspaceId" = $2 AND seq > $3::int AND seq <= least($4::int, $3::int + $5::bigint)) e
  WHERE fits ORDER BY seq`);

/** The start of a range: as much of it as fits on a page, and at least one event. */
export function readJournalPage(
  workspaceId: string,
  journalId: string,
  { after = 0, through = MAX_SEQ, limit }: EventRange & { limit: number },
): Promise<StoredEvent[]> {
  return selectPage([journalId, workspaceId, Math.min(after, MAX_SEQ), through, limit]);
}

/** In SQL: the call or the message that an event is about. Its payload begins with that id, so no more is unpacked. */
export const SUBJECT_ID = `split_part(left(payload, 100), '"', 4)`;

type EventRow = Pick<StoredEvent, "seq" | "type" | "payload"> & { at: Date | number };

/** For an event that has not been erased. */
export function eventOfRow({ seq, type, at, payload }: EventRow): RunEvent {
  return { seq, type, at: Number(at), data: JSON.parse(payload ?? "") as unknown } as RunEvent;
}

const selectPayloads = statement<EventRow & { journalId: string }>(`
  SELECT e."journalId", e.seq, e.type, e.at, e.payload
  FROM unnest($2::text[], $3::int[]) AS wanted(journal, seq)
  JOIN "Event" e ON e."journalId" = wanted.journal AND e.seq = wanted.seq
  WHERE e."workspaceId" = $1 AND e.payload IS NOT NULL`);

/** Finds an event among those that were asked for. An erased one is not found. */
export type EventFinder = (runId: string, seq: number | null | undefined) => RunEvent | undefined;

/** Reads the single events that rows point at, in one query. */
export async function readEventsAt(workspaceId: string, pointers: readonly EventPointer[]): Promise<EventFinder> {
  const wanted = pointers.filter(([, seq]) => typeof seq === "number");
  const rows = wanted.length
    ? await selectPayloads([workspaceId, wanted.map(([runId]) => runId), wanted.map(([, seq]) => seq)])
    : [];
  const found = new Map(rows.map((row) => [`${row.journalId}:${row.seq}`, eventOfRow(row)]));
  return (runId, seq) => found.get(`${runId}:${seq}`);
}
