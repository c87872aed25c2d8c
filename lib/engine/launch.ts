import { requireRunQuota } from "@/lib/access/quotas";
import { authorityAt, currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { AppError, isAppError } from "@/lib/base/errors";
import { refuseArchived } from "@/lib/catalog/agents/archived";
import type { Authority } from "@/lib/catalog/authority-types";
import { statement } from "@/lib/db/sql";
import { announceNewRun } from "./commit";
import { createRun, type NewRun } from "./create";
import type { LoadedRun } from "./load";
import { takeRoom } from "./run-slots";
import { endUserOfSession } from "./session-end-user";
import type { Scheduler, Waker } from "./wake";

const UNIQUE_VIOLATION = "23505";

const selectByKey = statement<{ id: string; requestHash: string }>(
  `SELECT id, "requestHash" FROM "Run" WHERE "workspaceId" = $1 AND "idempotencyKey" = $2`,
);

async function earlierRun(
  workspaceId: string,
  idempotency: NewRun["idempotency"],
): Promise<{ earlierRunId: string } | undefined> {
  const [earlier] = idempotency ? await selectByKey([workspaceId, idempotency.key]) : [];
  if (earlier && earlier.requestHash !== idempotency?.requestHash) {
    throw new AppError("conflict", "That Idempotency-Key was used for another request.");
  }
  return earlier && { earlierRunId: earlier.id };
}

/** A run that this process will advance is created leased, which spares a commit and a race with the workers. */
async function createAndWake(
  authority: Authority,
  described: NewRun,
  scheduler?: Scheduler,
): Promise<LoadedRun | undefined> {
  const { workspaceId, version: authorityVersion } = authority;
  for (const { agent } of described.created.lineage) refuseArchived(authority, agent.id);
  const { sessionId, endUser: given } = described.created;
  const endUser = described.opensSession ? given : await endUserOfSession(sessionId, given);
  const created = { ...described.created, endUser };
  using room = described.opensSession && scheduler ? takeRoom(workspaceId) : undefined;
  const lease = room && { runId: described.id, workspaceId, authorityVersion, epoch: 1, seq: 1, position: 1, pokes: 0 };
  const run = await createRun(authority, { ...described, created, leaseEpoch: lease?.epoch }, clock.now());
  if (run) announceNewRun(run, scheduler, lease);
  return run;
}

/**
 * Creates and wakes a run that has no parent, or finds the one made with the same key. `describe` is called again if
 * the authority that it was given turns out not to be current. The caller authorizes.
 */
export async function launchRun(
  { workspaceId, scheduler }: Waker,
  idempotency: NewRun["idempotency"],
  describe: (authority: Authority) => NewRun | Promise<NewRun>,
): Promise<LoadedRun | { earlierRunId: string }> {
  // The cached authority is nearly always current, and the commit checks that it is.
  for (let authority = await authorityAt(workspaceId, 0); ; authority = await currentAuthority(workspaceId)) {
    const earlier = await earlierRun(workspaceId, idempotency);
    if (earlier) return earlier;
    await requireRunQuota(workspaceId);
    try {
      const run = await createAndWake(authority, { ...(await describe(authority)), idempotency }, scheduler);
      if (run) return run;
    } catch (error) {
      const madeMeanwhile =
        (error as { code?: string }).code === UNIQUE_VIOLATION && (await earlierRun(workspaceId, idempotency));
      if (madeMeanwhile) return madeMeanwhile;
      if (!isAppError(error) || (await currentAuthority(workspaceId)).version === authority.version) throw error;
    }
  }
}
