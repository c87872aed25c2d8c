import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { AppError, notFound } from "@/lib/base/errors";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { countForAllLimits } from "@/lib/engine/limits/count-earlier-calls";
import { forgetRuns } from "@/lib/engine/load";
import { idSchema } from "@/lib/base/id-schemas";
import { eraseSessions, readForks, withForks } from "./erase";

export const erasureRequestSchema = z.strictObject({
  reason: z
    .string()
    .trim()
    .max(AUDIT_LIMITS.noteChars)
    .optional()
    .describe("Kept for good, so give a reference and no personal data."),
  forks: z
    .boolean()
    .default(false)
    .describe("Also erases its forks and regression runs. Without it, a session that has any is refused."),
});

export const eraseSessionSchema = erasureRequestSchema.extend({ sessionId: idSchema });

export const erasureSchema = z.object({
  sessions: z.array(z.string()).describe("Empty if it had been erased before."),
  runs: z.array(z.string()),
});

/** Erases a session's content for good. Its hashes stay, so every proof still holds. */
export async function eraseSession(
  actor: Actor,
  { sessionId, reason, forks }: z.output<typeof eraseSessionSchema>,
): Promise<z.output<typeof erasureSchema>> {
  requirePermission(actor, "administer");
  const { workspaceId } = actor;
  await countForAllLimits(workspaceId);
  const erased = await changeWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    const session = await tx.session.findFirst({ where: { workspaceId, id: sessionId } });
    if (!session) throw notFound("That session");
    if (session.erasedAt) return { sessions: [], runs: [] };
    const sessions = withForks(sessionId, await readForks(tx, workspaceId));
    if (sessions.length > 1 && !forks) {
      throw new AppError(
        "conflict",
        `Forks or regression runs repeat this session's content, and must be erased with it: ${sessions.slice(1, 11).join(", ")}.`,
      );
    }
    const live = await tx.run.findFirst({
      where: { sessionId: { in: sessions }, endedAt: null },
      select: { id: true },
    });
    if (live) throw new AppError("conflict", `The run ${live.id} has not finished. Cancel it first.`);
    return { sessions, runs: await eraseSessions(change, workspaceId, sessions, { by: authorOf(actor), reason }) };
  });
  forgetRuns(workspaceId);
  return erased;
}
