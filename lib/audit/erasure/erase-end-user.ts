import type { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { endUserIdSchema } from "@/lib/base/end-user";
import { AppError } from "@/lib/base/errors";
import { CHAT_LIMITS } from "@/lib/base/limits/chat";
import { db } from "@/lib/db/client";
import { countForAllLimits } from "@/lib/engine/limits/count-earlier-calls";
import { forgetRuns } from "@/lib/engine/load";
import { cancelTree } from "@/lib/engine/loop/cancel";
import { endUserPrefix } from "@/lib/engine/tools/memories";
import type { Waker } from "@/lib/engine/wake";
import { watchRun } from "@/lib/engine/watch";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { eraseSessions } from "./erase";
import { erasureRequestSchema, type erasureSchema } from "./erase-session";

export const eraseEndUserSchema = erasureRequestSchema.omit({ forks: true }).extend({ endUserId: endUserIdSchema });

async function endRuns(actor: Actor & Waker, endUserId: string): Promise<void> {
  const where = { workspaceId: actor.workspaceId, endUserId, parentId: null, endedAt: null };
  const live = await db().run.findMany({ where, select: { id: true } });
  for (const { id } of live) await cancelTree(actor, id, authorOf(actor));
  const until = performance.now() + CHAT_LIMITS.erasureWaitMs;
  for (const { id } of live) {
    using watch = watchRun(id, (hint) => "settled" in hint, { ms: until - performance.now() });
    while ((await db().run.count({ where: { ...where, id } })) > 0) if (!(await watch.next())) return;
  }
}

/** Ends a person's tokens and runs, and erases all their sessions. Forks and regression runs are among those. */
export async function eraseEndUser(
  actor: Actor & Waker,
  { endUserId, reason }: z.output<typeof eraseEndUserSchema>,
): Promise<z.output<typeof erasureSchema>> {
  requirePermission(actor, "administer");
  const { workspaceId } = actor;
  const where = { workspaceId, endUserId };
  await db().endUserToken.deleteMany({ where });
  await endRuns(actor, endUserId);
  await countForAllLimits(workspaceId);
  const erased = await changeWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    const live = await tx.run.findFirst({ where: { ...where, endedAt: null }, select: { id: true } });
    if (live) throw new AppError("conflict", `The run ${live.id} is still stopping, so nothing was erased. Try again.`);
    await tx.budgetTotal.deleteMany({ where });
    // A note that staff added for them belongs to no session.
    await tx.memory.deleteMany({ where: { workspaceId, key: { startsWith: endUserPrefix(endUserId) } } });
    const rows = await tx.session.findMany({ where, select: { id: true }, orderBy: { id: "asc" } });
    const sessions = rows.map(({ id }) => id);
    if (sessions.length === 0) return { sessions, runs: [] };
    return { sessions, runs: await eraseSessions(change, workspaceId, sessions, { by: authorOf(actor), reason }) };
  });
  forgetRuns(workspaceId);
  return erased;
}
