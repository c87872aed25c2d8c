import { clock } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import { log } from "@/lib/base/log";
import { db } from "@/lib/db/client";
import { publish } from "@/lib/db/live";
import { STUCK } from "@/lib/state/stuck";
import { openCurrentRun } from "../act-on-run";
import type { Lease } from "../lease";
import { setStrikes } from "../strikes";

const REASON =
  "Reins cannot read this run's record, and keeps trying. The server's log has the cause, for whoever operates it.";

async function mark({ workspaceId, runId, epoch }: Lease): Promise<void> {
  await db().$transaction(async (tx) => {
    const { count } = await tx.run.updateMany({
      where: { id: runId, leaseEpoch: epoch, endedAt: null, OR: [{ reason: null }, { reason: { not: REASON } }] },
      data: { ...STUCK, reason: REASON },
    });
    const notice = { id: newId("ntc"), workspaceId, runId, kind: "run.stuck", createdAt: clock.date() };
    if (count > 0) await tx.notice.create({ data: notice });
  });
  publish(`workspace:${workspaceId}`, { changed: "runs" });
}

/** Says on a run's row, and once to its requester, that it cannot be opened. Its next commit rewrites the row. */
export async function markIfUnreadable(lease: Lease): Promise<void> {
  await openCurrentRun(lease.workspaceId, lease.runId)
    .catch(() => mark(lease))
    // Its lease is about to lapse, though this process has come to no harm.
    .then(() => setStrikes(lease, 0))
    .catch((err: unknown) => log.warn({ err, runId: lease.runId }, "A run could not be marked as unreadable"));
}
