import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { type Page, pageQuerySchema, toPage } from "@/lib/base/page";
import type { Authority } from "@/lib/catalog/authority-types";
import { db, type Transaction } from "@/lib/db/client";
import type { Grant as GrantRow, Prisma } from "@/lib/db/generated/client";
import { frozenOf } from "@/lib/gate/freeze";
import { nameOfPath } from "@/lib/state/argument-paths";
import { isForTool } from "@/lib/state/grants";
import type { Grant } from "@/lib/journal/events/calls";
import { timeSchema } from "@/lib/base/id-schemas";

export const grantViewSchema = z.object({
  id: z.string(),
  status: z
    .enum(["active", "revoked", "used_up", "expired", "outdated"])
    .describe(
      "A grant for one run expires when that run ends. An outdated one covers nothing while its tool is changed or unavailable.",
    ),
  runEnded: z.boolean().describe("Whether that is why it expired."),
  tool: z.string(),
  agent: z.string().nullable(),
  runId: z.string().nullable(),
  arguments: z.record(z.string(), z.unknown()),
  freeArguments: z
    .array(z.string())
    .nullable()
    .describe("The only other arguments that a call may have. Null for any."),
  rules: z.array(z.string()),
  grantedBy: z.string().nullable().describe("An email address."),
  maxUses: z.number().nullable(),
  usesLeft: z.number().nullable(),
  createdAt: timeSchema,
  expiresAt: timeSchema,
});
export type GrantView = z.output<typeof grantViewSchema>;

function isOutdated(grant: Grant, { workspaceId, tools }: Authority): boolean {
  const tool = tools.get(grant.tool);
  return !tool || !isForTool(grant, frozenOf(workspaceId, tool, {}));
}

function statusOf({ revokedAt, usesLeft }: GrantRow, expiresAt: Date, outdated: boolean): GrantView["status"] {
  if (revokedAt) return "revoked";
  if (usesLeft === 0) return "used_up";
  if (expiresAt <= clock.date()) return "expired";
  return outdated ? "outdated" : "active";
}

/** When the runs that these grants are for ended, by run id. */
async function findRunEnds(tx: Transaction, grants: readonly Grant[]): Promise<Map<string | undefined, Date | null>> {
  const runs = await tx.run.findMany({
    where: { id: { in: grants.flatMap(({ runId }) => runId ?? []) }, endedAt: { not: null } },
    select: { id: true, endedAt: true },
  });
  return new Map(runs.map(({ id, endedAt }) => [id, endedAt]));
}

export async function grantView(tx: Transaction, authority: Authority, rows: GrantRow[]): Promise<GrantView[]> {
  const grants = rows.map((row) => ({ row, grant: JSON.parse(row.document) as Grant }));
  const agents = await tx.agent.findMany({
    where: { id: { in: grants.map(({ grant }) => grant.agentId) } },
    select: { id: true, name: true },
  });
  const members = await tx.member.findMany({
    where: { id: { in: grants.map(({ grant }) => grant.grantedBy) } },
    select: { id: true, user: { select: { email: true } } },
  });
  const ends = await findRunEnds(
    tx,
    grants.map(({ grant }) => grant),
  );
  return grants.map(({ row, grant }) => {
    const runEnd = ends.get(grant.runId);
    const expiresAt = runEnd && runEnd < row.expiresAt ? runEnd : row.expiresAt;
    const status = statusOf(row, expiresAt, isOutdated(grant, authority));
    return {
      id: row.id,
      status,
      runEnded: status === "expired" && expiresAt === runEnd,
      tool: grant.tool,
      agent: agents.find(({ id }) => id === grant.agentId)?.name ?? null,
      runId: grant.runId ?? null,
      arguments: grant.args ?? {},
      freeArguments: grant.free?.map(nameOfPath) ?? null,
      rules: grant.rules,
      grantedBy: members.find(({ id }) => id === grant.grantedBy)?.user.email ?? null,
      maxUses: grant.maxUses ?? null,
      usesLeft: row.usesLeft,
      createdAt: row.createdAt.toISOString(),
      expiresAt: expiresAt.toISOString(),
    };
  });
}

async function whereActive(authority: Authority): Promise<Prisma.GrantWhereInput> {
  const { grants } = authority;
  const ends = await findRunEnds(db(), grants);
  return {
    revokedAt: null,
    expiresAt: { gt: clock.date() },
    OR: [{ usesLeft: null }, { usesLeft: { gt: 0 } }],
    NOT: {
      id: { in: grants.filter((grant) => ends.has(grant.runId) || isOutdated(grant, authority)).map(({ id }) => id) },
    },
  };
}

export const listGrantsSchema = pageQuerySchema.extend({ status: z.literal("active").optional() });

/** Newest first. */
export async function listGrants(
  actor: Actor,
  { status, cursor, limit }: z.output<typeof listGrantsSchema>,
): Promise<Page<GrantView>> {
  requirePermission(actor, "read");
  const authority = await currentAuthority(actor.workspaceId);
  const active = status && (await whereActive(authority));
  const rows = await db().grant.findMany({
    where: { workspaceId: actor.workspaceId, id: { lt: cursor }, ...active },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  return toPage(await grantView(db(), authority, rows), limit, ({ id }) => id);
}
