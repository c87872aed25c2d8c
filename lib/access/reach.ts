import { AppError, notFound } from "@/lib/base/errors";
import { db } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import { statement } from "@/lib/db/sql";
import { type Actor, can, isStaff, OVER_OWN_RUNS, requirePermission } from "./actor";

export type RunPermission = keyof typeof OVER_OWN_RUNS;

/** The runs that a permission covers for someone. It is also a filter on `Run`. */
export interface Reach {
  workspaceId: string;
  /** Only the runs that this member requested, with their children. */
  requesterId?: string;
}

export function reachOf(actor: Actor, permission: RunPermission = "read"): Reach {
  const { workspaceId, memberId } = actor;
  if (can(actor, permission)) return { workspaceId };
  requirePermission(actor, OVER_OWN_RUNS[permission]);
  return { workspaceId, requesterId: memberId };
}

/** Whether the actor holds the permission over a run that this member requested. */
export function canOnRunOf(actor: Actor, permission: RunPermission, requesterId: string | undefined): boolean {
  return can(actor, permission) || (requesterId === actor.memberId && can(actor, OVER_OWN_RUNS[permission]));
}

const selectRequester = statement<{ requesterId: string }>(
  `SELECT "requesterId" FROM "Run" WHERE id = $1 AND "workspaceId" = $2`,
);

/** Refuses a run of another workspace, or beyond the actor's reach. To someone whose roles do not show it, it does not exist. */
export async function requireRun(
  actor: Actor,
  permission: RunPermission,
  runId: string,
  what = "That run",
): Promise<void> {
  const { workspaceId, requesterId } = reachOf(actor, permission);
  const [run] = await selectRequester([runId, workspaceId]);
  if (run && (!requesterId || run.requesterId === requesterId)) return;
  if (run && isStaff(actor)) requirePermission(actor, permission);
  throw notFound(what);
}

const selectForeign = statement(`
  SELECT FROM "Run" WHERE "sessionId" = $1 AND ("requesterId" <> $2 OR "endUserId" IS NOT NULL) LIMIT 1`);

/**
 * A new run is told all that its session holds, and works for the session's end user. So it takes a reach over every
 * run there, and one's own runs are not enough to act for an end user.
 */
export async function requireSession(actor: Actor, sessionId: string, what = "That session"): Promise<void> {
  const { requesterId } = reachOf(actor, "run");
  if (!requesterId || (await selectForeign([sessionId, requesterId])).length === 0) return;
  const theirs = await db().run.findFirst({ where: { sessionId, ...reachOf(actor) }, select: { id: true } });
  if (!theirs) throw notFound(what);
  throw new AppError("forbidden", "This session holds someone else's work too, so you cannot go on from it.");
}

/** On a Run `r`. */
export function inReach({ workspaceId, requesterId }: Reach): Prisma.Sql {
  const own = requesterId ? Prisma.sql`AND r."requesterId" = ${requesterId}` : Prisma.empty;
  return Prisma.sql`r."workspaceId" = ${workspaceId} ${own}`;
}

/** On a row with this alias, which has a `workspaceId` and a `runId`. */
export function ofRunInReach(reach: Reach, alias: string): Prisma.Sql {
  const row = Prisma.raw(alias);
  const own = Prisma.sql`AND EXISTS (SELECT FROM "Run" r WHERE r.id = ${row}."runId" AND ${inReach(reach)})`;
  return Prisma.sql`${row}."workspaceId" = ${reach.workspaceId} ${reach.requesterId ? own : Prisma.empty}`;
}
