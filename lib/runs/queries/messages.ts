import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import type { Page, PageQuery } from "@/lib/base/page";
import { statement } from "@/lib/db/sql";
import { fitsOnPage } from "@/lib/journal/batches";
import { SUBJECT_ID } from "@/lib/journal/read";
import { MESSAGE_MODES, type RunEvents } from "@/lib/journal/events/run";
import { refuseErased } from "@/lib/engine/load";
import { END_USER } from "@/lib/policy/terms";
import { isFromEndUser } from "@/lib/state/conversation";
import { type Message, messageStatus } from "@/lib/state/run-state";
import { requireReadableRun } from "./events";
import { timeSchema } from "@/lib/base/id-schemas";

export const messageViewSchema = z.object({
  id: z.string(),
  text: z.string(),
  mode: z.enum(MESSAGE_MODES),
  status: z.enum(["queued", "delivered", "undelivered"]),
  by: z.string(),
  createdAt: timeSchema,
});
export type MessageView = z.output<typeof messageViewSchema>;

export function messageView(message: Message, runEnded: boolean): MessageView {
  const { id, text, mode, by, at } = message;
  return {
    id,
    text,
    mode,
    status: messageStatus(message, runEnded),
    by: isFromEndUser(message) ? END_USER.email : by.email,
    createdAt: new Date(at).toISOString(),
  };
}

// A message that does not fit comes without its payload, to show that more follow.
const selectMessages = statement<{
  seq: number;
  at: Date;
  payload: string | null;
  delivered: boolean;
  ended: boolean;
}>(`
  WITH message AS (SELECT seq, type, at, payload, ${SUBJECT_ID} AS id FROM "Event"
    WHERE "journalId" = $1 AND type IN ('message.queued', 'message.delivered'))
  SELECT seq, at, CASE WHEN ${fitsOnPage("seq")} THEN payload END AS payload,
    id IN (SELECT id FROM message WHERE type = 'message.delivered') AS delivered,
    (SELECT "endedAt" IS NOT NULL FROM "Run" WHERE id = $1) AS ended
  FROM message WHERE type = 'message.queued' AND seq > (SELECT coalesce(min(seq), 0) FROM message WHERE id = $2)
  ORDER BY seq LIMIT $3`);

/** Oldest first. */
export async function listMessages(
  actor: Actor,
  runId: string,
  { cursor, limit }: PageQuery,
): Promise<Page<MessageView>> {
  await requireReadableRun(actor, runId);
  await refuseErased(actor.workspaceId, runId);
  const rows = await selectMessages([runId, cursor ?? "", limit + 1]);
  const data = rows.slice(0, limit).flatMap(({ payload, delivered, ended, seq, at }) => {
    if (payload === null) return [];
    const queued = JSON.parse(payload) as RunEvents["message.queued"];
    return messageView({ ...queued, seq, at: Number(at), delivered }, ended);
  });
  return { data, nextCursor: rows.length > data.length ? (data.at(-1)?.id ?? null) : null };
}
