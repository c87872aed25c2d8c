import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { type SqlConnection, statement } from "@/lib/db/sql";
import { GENESIS_HASH, chain } from "./chain";
import { bearingOf, type WorkspaceEvent } from "./events/workspace";

/** Events hashed and sent at a time, so that a large manifest's do not keep the event loop. */
const BATCH = 16;

const selectLast = statement<{ seq: number; hash: string }>(
  `SELECT seq, encode(hash, 'hex') AS hash FROM "Event" WHERE "journalId" = $1 ORDER BY seq DESC LIMIT 1`,
);

const insertEvents = statement(`SELECT FROM insert_events($1, $1, $2::jsonb)`);

const advanceWorkspace = statement(`
  UPDATE "Workspace" SET "journalSeq" = "journalSeq" + $2::int, "authorityVersion" = "authorityVersion" + $3::int
  WHERE id = $1`);

// A waiting run may now be free to go on, or have a card that must be withdrawn. It shows one cause of
// several, and `child` only when it has no other. They wake in batches, so that new work does not queue behind all.
const wakeWaitingRuns = statement(`
  UPDATE "Run" r SET "wakeAt" = least("wakeAt", $2::timestamptz + second * interval '1 second'), pokes = pokes + 1
  FROM (
    SELECT id, (row_number() OVER (ORDER BY id DESC) - 1) / $3::int AS second FROM "Run"
    WHERE "workspaceId" = $1 AND status = 'waiting' AND "waitingOn" <> 'child') waiting
  WHERE r.id = waiting.id AND r."endedAt" IS NULL`);

export const changesAuthority = ({ type }: WorkspaceEvent): boolean => bearingOf(type) === "authority";

/**
 * Appends masked events, with what they mean to runs, inside a transaction that has the workspace to itself. Use cases
 * call `changeWorkspace` or `recordInWorkspace`, which see to both.
 */
export async function appendToWorkspace(
  on: SqlConnection,
  workspaceId: string,
  events: WorkspaceEvent[],
): Promise<void> {
  const at = clock.date();
  let [last = { seq: 0, hash: GENESIS_HASH }] = await selectLast([workspaceId], on);
  for (let from = 0; from < events.length; from += BATCH) {
    const batch = events.slice(from, from + BATCH).map((event) => ({ ...event, at: at.getTime() }));
    const stored = chain({ workspaceId, journalId: workspaceId, seq: last.seq, hash: last.hash }, batch);
    await insertEvents([workspaceId, JSON.stringify(stored)], on);
    last = stored.at(-1) ?? last;
  }
  const versions = events.some(({ type }) => bearingOf(type) !== "none") ? 1 : 0;
  await advanceWorkspace([workspaceId, events.length, versions], on);
  if (events.some(changesAuthority)) await wakeWaitingRuns([workspaceId, at, RUN_LIMITS.wokenPerSecond], on);
}
