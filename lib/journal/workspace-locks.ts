import { COMMIT_LOCK_WAIT_MS } from "@/lib/base/limits/operations";
import { processWide } from "@/lib/base/process-wide";
import { keepTrying } from "@/lib/db/lock-queue";
import { type SqlConnection, statement } from "@/lib/db/sql";

// A workspace's advisory locks. Every append shares the authority's lock, and a change of configuration holds it alone.
// Nobody waits in the database for a change to end, and the counters' lock (1) is taken only inside an append.
const AUTHORITY = "hashtextextended($1, 0)";
const NEXT_CHANGE = "hashtextextended($1, 2)";

// The one change that is next waits for the commits under way. New ones are refused meanwhile, so they cannot starve
// it. It shares the lock too, so that its own appends are never refused.
const tryAuthority = statement<{ taken: boolean }>(`
  SELECT CASE WHEN NOT pg_try_advisory_xact_lock(${NEXT_CHANGE}) THEN false
    WHEN NOT lock_within(${AUTHORITY}, ${COMMIT_LOCK_WAIT_MS}) THEN false
    ELSE pg_advisory_xact_lock_shared(${AUTHORITY}) IS NOT NULL END AS taken`);

const selectUnchanging = statement(`SELECT WHERE pg_try_advisory_xact_lock_shared(${AUTHORITY})`);

const tryJournal = statement<{ taken: boolean }>(`SELECT pg_try_advisory_xact_lock(${NEXT_CHANGE}) AS taken`);

/** Keeps other changes out, and no append. */
export async function tryLockJournal(workspaceId: string, connection: SqlConnection): Promise<boolean> {
  return (await tryJournal([workspaceId], connection))[0]?.taken === true;
}

export async function tryLockAuthority(workspaceId: string, connection: SqlConnection): Promise<boolean> {
  return (await tryAuthority([workspaceId], connection))[0]?.taken === true;
}

const watched = processWide("changingWorkspaces", () => new Map<string, Promise<unknown>>());

/** Returns once the workspace's configuration is not being changed. All in a process who wait for that share a poll. */
export async function untilUnchanging(workspaceId: string): Promise<void> {
  const watching =
    watched.get(workspaceId) ??
    keepTrying(async () => (await selectUnchanging([workspaceId]))[0]).finally(() => watched.delete(workspaceId));
  watched.set(workspaceId, watching);
  await watching;
}
