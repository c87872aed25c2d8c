import type { Actor } from "@/lib/access/actor";
import { canOnRunOf, requireRun } from "@/lib/access/reach";
import { notFound } from "@/lib/base/errors";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import type { Page, PageQuery } from "@/lib/base/page";
import { statement } from "@/lib/db/sql";
import type { StoredEvent } from "@/lib/journal/chain";
import { readJournalPage } from "@/lib/journal/read";
import { type Output, outputSoFar } from "../live-output";
import { type RunHint, watchRun } from "@/lib/engine/watch";
import { seqOfCursor } from "@/lib/base/id-schemas";

const BATCH = 100;
/** A reader that falls further behind loses live text, which the journal's next event holds whole anyway. */
const MAX_QUEUED_HINTS = 2000;

/** With `omittedBytes`, it is a result of about that size, whose text has been left out. */
export type EventView = { seq: number; type: string; at: string; data: unknown; omittedBytes?: number };

export const RESULT_TYPES = ["call.evidence", "call.replayed"];

export function withoutLongResult(event: EventView): EventView {
  const data = RESULT_TYPES.includes(event.type) ? (event.data as { text: string } | null) : null;
  const omittedBytes = Buffer.byteLength(data?.text ?? "");
  return omittedBytes > DASHBOARD_LIMITS.loadedResultBytes
    ? { ...event, data: { ...data, text: "" }, omittedBytes }
    : event;
}

function eventView({ seq, type, at, payload }: StoredEvent, brief = false): EventView {
  const view = { seq, type, at: new Date(at).toISOString(), data: JSON.parse(payload ?? "null") as unknown };
  return brief ? withoutLongResult(view) : view;
}

// A stream outlives its request, so it asks again whether its reader still belongs here.
const selectReadable = statement<{ seq: number; ended: boolean; requesterId: string; roles: Actor["roles"] }>(`
  SELECT r.seq, r."endedAt" IS NOT NULL AS ended, r."requesterId", m.roles FROM "Run" r, "Member" m
  WHERE r.id = $1 AND r."workspaceId" = $2 AND m.id = $3 AND m."removedAt" IS NULL
    AND NOT EXISTS (SELECT FROM "Token" WHERE id = $4 AND "revokedAt" IS NOT NULL)`);

async function readable(actor: Actor, runId: string): Promise<{ seq: number; ended: boolean } | undefined> {
  const [run] = await selectReadable([runId, actor.workspaceId, actor.memberId, actor.token?.id]);
  return run && canOnRunOf({ ...actor, roles: run.roles }, "read", run.requesterId) ? run : undefined;
}

export async function requireReadableRun(actor: Actor, runId: string): Promise<{ seq: number; ended: boolean }> {
  await requireRun(actor, "read", runId);
  const run = await readable(actor, runId);
  if (!run) throw notFound("That run");
  return run;
}

export async function listEvents(
  actor: Actor,
  runId: string,
  { cursor, limit, brief }: PageQuery & { brief?: boolean },
): Promise<Page<EventView>> {
  const { seq: through } = await requireReadableRun(actor, runId);
  const events = await readJournalPage(actor.workspaceId, runId, { after: seqOfCursor(cursor), through, limit });
  const last = events.at(-1)?.seq ?? through;
  return { data: events.map((event) => eventView(event, brief)), nextCursor: last < through ? String(last) : null };
}

/** A journal event, text as it streams, or a sign of life. */
export type LiveItem =
  | { event: EventView }
  | Extract<RunHint, { delta: unknown }>
  | { output: Output & { replaces?: true } }
  | { idle: true };

/** Every event after `after`, with no gap or repeat, until the run's last. It reads only as fast as it is read. */
export async function followRun(
  actor: Actor,
  runId: string,
  after: number,
  signal: AbortSignal,
  brief = false,
): Promise<AsyncGenerator<LiveItem[]>> {
  await requireReadableRun(actor, runId);
  return follow(actor, runId, after, signal, brief);
}

async function* follow(
  actor: Actor,
  runId: string,
  after: number,
  signal: AbortSignal,
  brief: boolean,
): AsyncGenerator<LiveItem[]> {
  const live: LiveItem[] = [];
  let grown = false;
  let lookedAt = -Infinity;
  using watch = watchRun(
    runId,
    (hint) => {
      if ("seq" in hint) grown = true;
      else if (!("poked" in hint) && live.length < MAX_QUEUED_HINTS) live.push(hint);
      return true;
    },
    { signal },
  );
  const earlier = await outputSoFar(actor.workspaceId, runId);
  if (earlier.length > 0) yield earlier.map((output) => ({ output: { ...output, replaces: true } }));
  // A hint travels more slowly than the row, so it may repeat what was just read.
  const sent = new Map(earlier.map(({ invocationId, part }) => [invocationId, part]));
  const isNew = (item: LiveItem): boolean =>
    !("output" in item) || item.output.part > (sent.get(item.output.invocationId) ?? 0);
  let seq = after;
  do {
    const hints = live.splice(0).filter(isNew);
    yield hints.length > 0 ? hints : [{ idle: true }];
    if (hints.length > 0 && !grown && performance.now() - lookedAt < 1000) continue;
    grown = false;
    lookedAt = performance.now();
    const run = await readable(actor, runId);
    while (run && seq < run.seq) {
      const events = await readJournalPage(actor.workspaceId, runId, { after: seq, limit: BATCH });
      seq = events.at(-1)?.seq ?? run.seq;
      yield events.map((event) => ({ event: eventView(event, brief) }));
    }
    if (!run || run.ended) return;
  } while (await watch.next());
}
