import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { type Page, pageQuerySchema, toPage } from "@/lib/base/page";
import { storable } from "@/lib/base/text";
import { db } from "@/lib/db/client";
import type { Prisma } from "@/lib/db/generated/client";
import { RUN_STATUSES } from "@/lib/journal/events/run";

export const RUN_LINE = {
  id: true,
  parentId: true,
  title: true,
  agentName: true,
  requesterEmail: true,
  origin: true,
  status: true,
  waitingOn: true,
  reason: true,
  stopReason: true,
  verification: true,
  steps: true,
  costUsd: true,
  unpriced: true,
  createdAt: true,
} as const;

/** A run as a list shows it. It holds no payload, so reading many is cheap. */
export type RunLine = Prisma.RunGetPayload<{ select: typeof RUN_LINE }>;

const text = z.string().max(200).transform(storable).optional().catch(undefined);

/** These come from the address bar, so a value that makes no sense is dropped instead of refused. */
export const runFiltersSchema = z.object({
  status: z
    .enum([...RUN_STATUSES, "live"])
    .optional()
    .catch(undefined),
  agent: text,
  q: text,
  mine: z.literal("true").optional().catch(undefined),
  cursor: pageQuerySchema.shape.cursor.catch(undefined),
});
export type RunFilters = z.infer<typeof runFiltersSchema>;

/** Newest first. Children are left to their parent's page, unless a filter asks for an agent or an id. */
export async function searchRuns(
  actor: Actor,
  { status, agent, q, mine, cursor }: RunFilters,
  limit: number = DASHBOARD_LIMITS.runsInList,
): Promise<Page<RunLine>> {
  requirePermission(actor, "read");
  const runs = await db().run.findMany({
    where: {
      workspaceId: actor.workspaceId,
      status: status === "live" ? { in: ["queued", "running", "waiting"] } : status,
      agentName: agent || undefined,
      requesterId: mine && actor.memberId,
      parentId: agent || q ? undefined : null,
      id: cursor ? { lt: cursor } : undefined,
      // Prisma passes the wildcards of LIKE through.
      OR: q
        ? [{ title: { contains: q.replace(/[\\%_]/g, "\\$&"), mode: "insensitive" } }, { id: q }, { sessionId: q }]
        : undefined,
    },
    select: RUN_LINE,
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(runs, limit, ({ id }) => id);
}
