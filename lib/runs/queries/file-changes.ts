import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { seqOfCursor } from "@/lib/base/id-schemas";
import type { Page, PageQuery } from "@/lib/base/page";
import { statement } from "@/lib/db/sql";
import { type EventPointer, toPageOfRows } from "@/lib/journal/batches";
import { readEventsAt, SUBJECT_ID } from "@/lib/journal/read";
import { type FileChange, fileChangeIn } from "@/lib/state/file-changes";
import { requireReadableRun } from "./events";

export const fileChangeSchema = z.custom<FileChange>().meta({
  type: "object",
  description:
    "`files` and `blobs` as in the `call.evidence` at `seq`, its time `at` in milliseconds, and its `runner`.",
});

type Row = { seq: number; runnerId: string; origin: string };

// Only a runner reads files back, so other results stay unread. In a text, the quotation marks would be escaped.
const selectChanges = statement<Row>(`
  SELECT e.seq, i."runnerId", i.origin FROM "Invocation" i
  JOIN "Event" e ON e."journalId" = $1 AND e.type = 'call.evidence' AND e.seq > $2 AND ${SUBJECT_ID} = i.id
  WHERE i."runId" = $1 AND i."runnerId" IS NOT NULL
    AND CASE WHEN i."runnerId" IS NOT NULL THEN strpos(e.payload, '"files":[{') > 0 END
  ORDER BY e.seq LIMIT $3`);

/** The caller has checked that the run may be read. */
export async function readFileChanges(
  workspaceId: string,
  runId: string,
  { cursor, limit }: PageQuery,
): Promise<Page<FileChange>> {
  const rows = await selectChanges([runId, seqOfCursor(cursor), limit + 1]);
  const resultOf = ({ seq }: Row): EventPointer[] => [[runId, seq]];
  const { data, nextCursor } = await toPageOfRows(workspaceId, rows, limit, ({ seq }) => String(seq), resultOf);
  const eventAt = await readEventsAt(workspaceId, data.flatMap(resultOf));
  const changes = data.flatMap(({ seq, runnerId, origin }) => {
    const event = eventAt(runId, seq);
    return event?.type === "call.evidence" ? fileChangeIn({ ...event.data, seq, at: event.at }, runnerId, origin) : [];
  });
  return { data: changes, nextCursor };
}

/** Oldest first. */
export async function listFileChanges(actor: Actor, runId: string, query: PageQuery): Promise<Page<FileChange>> {
  await requireReadableRun(actor, runId);
  return readFileChanges(actor.workspaceId, runId, query);
}
