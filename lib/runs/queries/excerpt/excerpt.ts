import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { idSchema } from "@/lib/base/id-schemas";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { db } from "@/lib/db/client";
import { statement } from "@/lib/db/sql";
import { refuseErased } from "@/lib/engine/load";
import type { RunEventType } from "@/lib/journal/events";
import { SUBJECT_ID } from "@/lib/journal/read";
import { KEEPS_WAITING } from "@/lib/state/fold";
import { type EventView, requireReadableRun } from "../events";
import {
  MAY_BE_TROUBLED,
  type Outline,
  outlinesOfCalls,
  outlinesOfStanding,
  outlinesWhere,
  readOutlined,
} from "./outline";

export const excerptQuerySchema = z.object({
  before: z.coerce.number().pipe(z.int32().min(1)).optional().describe("The `from` of a later excerpt."),
  problems: z.stringbool().optional().describe("Only the latest calls and steps that went wrong or are held up."),
  call: idSchema.optional().describe("Only this invocation's events, with its whole result."),
});
export type ExcerptQuery = z.output<typeof excerptQuerySchema>;

export const totalsSchema = z.object({
  steps: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number(),
  unpriced: z.boolean(),
  waitedMs: z.number(),
});

/** Some of a run's events, for a page that shows only a part of the run. */
export interface Excerpt {
  events: EventView[];
  /** From this event on, up to `before` or to the run's latest, none is missing. */
  from?: number;
  /** With the latest steps: what the whole journal adds up to at their last event. */
  totals?: z.output<typeof totalsSchema>;
}

/** Each begins an entry of the transcript. */
const ENTRY_TYPES: ReadonlySet<string> = new Set<RunEventType>([
  "planner.turn",
  "planner.failed",
  "planner.told",
  "planner.compacted",
  "criterion.judged",
  "criteria.checked",
  "message.delivered",
]);
const ENTRY_ORIGINS: ReadonlySet<string | null> = new Set(["client", "script", "probe", "changes", "apply"]);

const selectRange = outlinesWhere(`seq >= $2 AND seq < $3 ORDER BY seq DESC`);

const selectUndelivered = outlinesWhere(`seq = ANY (ARRAY(
  SELECT min(seq) FROM "Event" WHERE "journalId" = $1 AND seq < $2 AND type IN ('message.queued', 'message.delivered')
  GROUP BY ${SUBJECT_ID} HAVING count(*) = 1))`);

const selectFailedSteps = outlinesWhere(`seq < $2 AND type IN ('planner.failed', 'criteria.checked')
  ORDER BY seq DESC LIMIT ${DASHBOARD_LIMITS.transcriptEntries}`);

type CallPlace = { id: string; seq: number };

const selectOpen = statement<CallPlace>(`
  SELECT id, seq FROM "Invocation" WHERE "runId" = $1 AND seq < $2 AND (status IN ('pending', 'running') OR "needsPerson")`);

// A sub-agent's problems are listed under the call that started it.
const selectTroubled = statement<CallPlace>(`
  (SELECT id, seq FROM "Invocation" i WHERE "runId" = $1 AND seq < $2 AND ${MAY_BE_TROUBLED}
    ORDER BY seq DESC LIMIT ${DASHBOARD_LIMITS.transcriptEntries})
  UNION SELECT id, seq FROM "Invocation" WHERE "runId" = $1 AND seq < $2 AND venue = 'child'`);

// As the fold counts it: each wait since the run's start lasts until the next event that does not keep it waiting.
const selectWaited = statement<{ ms: number }>(`
  SELECT coalesce(sum(extract(epoch FROM next.at - wait.at)) * 1000, 0)::float8 AS ms FROM "Event" wait, LATERAL (
    SELECT at FROM "Event" WHERE "journalId" = $1 AND seq > wait.seq AND seq <= $3 AND type <> ALL ($4::text[])
    ORDER BY seq LIMIT 1) next
  WHERE wait."journalId" = $1 AND wait.type = 'run.waiting' AND wait.seq > $2`);

/** The last entries before an event, whole, and as many as the bounds on entries, events and bytes allow. */
async function stretchBefore(runId: string, before: number): Promise<Outline[]> {
  const { transcriptEntries, transcriptEvents, transcriptBytes } = DASHBOARD_LIMITS;
  const newestFirst = await selectRange([runId, before - transcriptEvents, before]);
  const beginsEntry = ({ type, origin }: Outline): boolean => ENTRY_TYPES.has(type) || ENTRY_ORIGINS.has(origin);
  const oldestEntry = newestFirst.findLastIndex(beginsEntry);
  const reachesStart = before - transcriptEvents <= 1;
  let [entries, bytes] = [0, 0];
  for (const [index, outline] of newestFirst.entries()) {
    bytes += outline.standIn ? 0 : outline.bytes;
    if (!beginsEntry(outline)) continue;
    if (index === oldestEntry) return reachesStart ? newestFirst : newestFirst.slice(0, index + 1);
    if (++entries === transcriptEntries || bytes >= transcriptBytes) return newestFirst.slice(0, index + 1);
  }
  return newestFirst;
}

/** With no query: the run's latest steps, with whatever is older but still open or still in force. */
export async function getExcerpt(actor: Actor, runId: string, query: ExcerptQuery = {}): Promise<Excerpt> {
  await requireReadableRun(actor, runId);
  const { workspaceId } = actor;
  await refuseErased(workspaceId, runId);
  const { seq, ...sums } = await db().run.findFirstOrThrow({
    where: { workspaceId, id: runId },
    select: { seq: true, steps: true, inputTokens: true, outputTokens: true, costUsd: true, unpriced: true },
  });
  const before = Math.min(query.before ?? Infinity, seq + 1);
  const read = (...outlines: Outline[][]): Promise<EventView[]> =>
    readOutlined(workspaceId, runId, outlines.flat(), query.call !== undefined);

  if (query.call !== undefined) {
    const calls = await db().invocation.findMany({ where: { runId, id: query.call }, select: { id: true, seq: true } });
    return { events: await read(await outlinesOfCalls(runId, calls, before)) };
  }
  if (query.problems) {
    const calls = await outlinesOfCalls(runId, await selectTroubled([runId, before]), before);
    return { events: await read(calls, await selectFailedSteps([runId, before])) };
  }
  const stretch = await stretchBefore(runId, before);
  const from = stretch.at(-1)?.seq ?? 1;
  const messages = await selectUndelivered([runId, from]);
  if (query.before !== undefined) return { events: await read(stretch, messages), from };

  const standing = await outlinesOfStanding(runId, from);
  const open = await outlinesOfCalls(runId, await selectOpen([runId, from]), from);
  const started = [...stretch, ...standing].find(({ type }) => type === "run.started")?.seq ?? 0;
  const [waited] = await selectWaited([runId, started, seq, [...KEEPS_WAITING]]);
  return {
    events: await read(stretch, messages, standing, open),
    from,
    totals: { ...sums, waitedMs: waited?.ms ?? 0 },
  };
}
