import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { databaseTime } from "@/lib/db/database-clock";
import { hadOutageJustNow } from "@/lib/db/outage";
import { leasePool } from "@/lib/db/pool";
import { statement } from "@/lib/db/sql";
import type { Versions } from "./open";
import { COUNT_STRIKES } from "./strikes";

/** The right to advance one run. Only the holder of the latest epoch can commit an intent. */
export interface Lease extends Versions {
  runId: string;
  workspaceId: string;
  epoch: number;
  pokes: number;
  /** The run's place in its session; null for a child. */
  position: number | null;
  /** The previous holder left a model call in flight, which has yet to be charged. */
  lostStep?: boolean;
  /** As they were when it was claimed. A new run has none. */
  strikes?: number;
  steps?: number;
  /** The attempt at each call that was dispatched in a commit which gave no answer, and so was not sent. */
  unsent?: ReadonlyMap<string, number>;
}

const RENEW_MS = 3000;

// Leases go by the database's clock, which all processes share.
const takeable = (lapsedBy: string): string => `("leaseUntil" IS NULL OR "leaseUntil" < least(now(), ${lapsedBy}))`;
const RENEWED = `now() + interval '${RUN_LIMITS.leaseMs} milliseconds'`;
const TAKE = `UPDATE "Run" r SET "leaseEpoch" = "leaseEpoch" + 1, "leaseUntil" = ${RENEWED}, ${COUNT_STRIKES}`;
const LEASE = `r.id AS "runId", r."workspaceId", r."leaseEpoch" AS epoch, r.pokes, r.seq, r.position,
  r."askingModel" OR r."reservedUsd" > 0 AS "lostStep", r.strikes, r.steps,
  (SELECT "authorityVersion" FROM "Workspace" w WHERE w.id = r."workspaceId") AS "authorityVersion"`;

const claimOne = statement<Lease>(
  `${TAKE} WHERE id = $1 AND "wakeAt" IS NOT NULL AND ${takeable("$2")} RETURNING ${LEASE}`,
);

/** Due runs that a claim reads in order of time. With more than that, it goes from one workspace's queue to the next. */
const FRONT = 200;

// As the index `Run_due` has them.
const DUE_AT = `("wakeAt" AT TIME ZONE 'UTC')`;
const IS_DUE = `"wakeAt" IS NOT NULL AND ${DUE_AT} <= ($1::timestamptz AT TIME ZONE 'UTC')`;

// Workspaces take turns, so that one's backlog cannot starve another. A run stays in its workspace's queue while it is
// leased, so its place there counts those in hand. Nothing behind the places that could be chosen is read: a limit
// that the planner cannot know makes it walk the index, and not sort a queue that it believes to be short.
const claimDue = statement<Lease>(`
  WITH RECURSIVE front AS (SELECT "workspaceId" FROM "Run" WHERE "wakeAt" <= $1 ORDER BY "wakeAt" LIMIT ${FRONT}),
  beyond(workspace) AS (
    SELECT '' FROM front HAVING count(*) = ${FRONT}
    UNION ALL SELECT (
      SELECT "workspaceId" FROM "Run" WHERE "workspaceId" > workspace AND ${IS_DUE} ORDER BY "workspaceId", ${DUE_AT} LIMIT 1)
    FROM beyond WHERE workspace IS NOT NULL),
  chosen AS MATERIALIZED (
    SELECT id FROM "Run" WHERE coalesce("wakeAt" <= $1, false) AND ${takeable("$5")} AND id = ANY (ARRAY(
      SELECT id FROM (SELECT workspace FROM beyond UNION SELECT "workspaceId" FROM front) wanting, LATERAL (
        SELECT * FROM (
          SELECT *, row_number() OVER (ORDER BY at ROWS UNBOUNDED PRECEDING) AS place FROM (
            SELECT id, ${DUE_AT} AS at, ${takeable("$5")} AS free FROM "Run"
            WHERE "workspaceId" = workspace AND ${IS_DUE} ORDER BY at LIMIT (SELECT NULL::int)) queue) placed
        WHERE free LIMIT $3) next
      WHERE workspace <> ALL ($4) ORDER BY place, at LIMIT $2))
    FOR UPDATE SKIP LOCKED)
  ${TAKE} FROM chosen WHERE r.id = chosen.id RETURNING ${LEASE}`);

// A row that is locked is being appended to, which renews its lease as well.
const renewAll = statement<{ id: string; pokes: number }>(`
  UPDATE "Run" SET "leaseUntil" = ${RENEWED} WHERE id = ANY (ARRAY(
    SELECT r.id FROM "Run" r JOIN unnest($1::text[], $2::int[]) AS held(id, epoch) ON r.id = held.id AND r."leaseEpoch" = held.epoch
    WHERE r."leaseUntil" IS NOT NULL FOR UPDATE OF r SKIP LOCKED))
  RETURNING id, pokes`);

/**
 * By when a lease must have lapsed to be taken over. Nobody can renew during an outage, so after one the holders get
 * time to come back with what they have in hand. A claim that is itself held up takes none that lapsed meanwhile.
 */
function lapsedBy(): Date {
  return new Date(hadOutageJustNow() ? 0 : databaseTime());
}

export async function claimRun(runId: string): Promise<Lease | undefined> {
  return (await claimOne([runId, lapsedBy()]))[0];
}

/** Takes at most `each` from one workspace, and none from those in `except`. */
export function claimDueRuns(count: number, { each = count, except = [] as string[] } = {}): Promise<Lease[]> {
  return claimDue([clock.date(), count, each, except, lapsedBy()]);
}

const keeper = processWide<{ held: Map<Lease, () => void>; timer?: NodeJS.Timeout }>("leases", () => ({
  held: new Map(),
}));

/** Renews a lease until the returned function is called. `onChange` hears of wake-ups whose hints were lost. */
export function keepLease(lease: Lease, onChange: () => void): () => void {
  keeper.held.set(lease, onChange);
  keeper.timer ??= setInterval(() => void renew(), RENEW_MS).unref();
  return () => keeper.held.delete(lease);
}

async function renew(): Promise<void> {
  const leases = [...keeper.held.keys()];
  if (leases.length === 0) return;
  try {
    const renewed = await renewAll([leases.map(({ runId }) => runId), leases.map(({ epoch }) => epoch)], leasePool());
    const pokes = new Map(renewed.map((row) => [row.id, row.pokes]));
    for (const lease of leases) if (pokes.get(lease.runId) !== lease.pokes) keeper.held.get(lease)?.();
  } catch (err) {
    log.warn({ err }, "Leases could not be renewed");
  }
}
