import { workspaceSettingsSchema } from "@/lib/access/workspace-settings";
import { clock, DAY_MS } from "@/lib/base/clock";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { log } from "@/lib/base/log";
import { forgetPastDays } from "@/lib/budgets/totals";
import { db } from "@/lib/db/client";
import type { Job } from "@/lib/db/jobs";
import { countForAllLimits } from "@/lib/engine/limits/count-earlier-calls";
import { forgetRuns } from "@/lib/engine/load";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { NO_REHEARSALS } from "@/lib/state/origins";
import { eraseSessions, readForks, withForks } from "./erase";

/** Erases the expired among the next sessions after `cursor`, and gives the cursor to go on from. */
function eraseNext(workspaceId: string, cursor: string): Promise<string | undefined> {
  return changeWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    // Read under the lock, so that lengthening the period takes effect at once.
    const { settings } = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
    const { retentionDays } = workspaceSettingsSchema.parse(settings);
    if (retentionDays === undefined) return undefined;
    const cutoff = new Date(clock.now() - retentionDays * DAY_MS);
    const old = await tx.session.findMany({
      where: { workspaceId, erasedAt: null, id: { gt: cursor }, createdAt: { lt: cutoff }, runs: { gt: 0 } },
      orderBy: { id: "asc" },
      take: AUDIT_LIMITS.sessionsPerErasure,
    });
    if (old.length === 0) return undefined;
    const forks = await readForks(tx, workspaceId);
    const families = old.map(({ id }) => withForks(id, forks));
    // Being a test case prolongs nothing: only a regression run that is under way is waited for.
    const recent = await tx.run.groupBy({
      by: ["sessionId"],
      where: {
        sessionId: { in: families.flat() },
        OR: [{ endedAt: null }, { endedAt: { gte: cutoff }, ...NO_REHEARSALS }],
      },
    });
    const kept = new Set(recent.map(({ sessionId }) => sessionId));
    const expired = new Set(families.filter((family) => !family.some((id) => kept.has(id))).flat());
    const reason = `Past the retention period of ${retentionDays} ${retentionDays === 1 ? "day" : "days"}.`;
    if (expired.size > 0) await eraseSessions(change, workspaceId, [...expired], { by: "reins", reason });
    return old.at(-1)?.id;
  });
}

async function applyRetention(workspaceId: string, signal: AbortSignal): Promise<void> {
  await countForAllLimits(workspaceId);
  let cursor: string | undefined = "";
  while (cursor !== undefined && !signal.aborted) cursor = await eraseNext(workspaceId, cursor);
}

export const retentionJob: Job = {
  name: "apply-retention",
  cron: "17 3 * * *",
  async run(_data, { signal }) {
    await forgetPastDays();
    const workspaces = await db().$queryRaw<
      { id: string }[]
    >`SELECT id FROM "Workspace" WHERE settings ? 'retentionDays'`;
    for (const { id } of workspaces)
      await applyRetention(id, signal).catch((err: unknown) => log.error({ err, workspaceId: id }, "Retention failed"));
    for (const { id } of workspaces) forgetRuns(id);
  },
};
