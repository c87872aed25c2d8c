import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { ofRunInReach, reachOf, requireRun } from "@/lib/access/reach";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { endUserIdSchema } from "@/lib/base/end-user";
import { notFound } from "@/lib/base/errors";
import { type Page, pageQuerySchema } from "@/lib/base/page";
import type { Authority } from "@/lib/catalog/authority-types";
import { db } from "@/lib/db/client";
import { type Approval as ApprovalRow, Prisma } from "@/lib/db/generated/client";
import { allOf } from "@/lib/runs/queries/run-conditions";
import { type Needed, neededFor } from "@/lib/state/approvals-needed";
import { circumstancesOf } from "@/lib/state/terms";
import { APPROVAL_STATUSES, type ApprovalStatus, type FrozenCall } from "@/lib/state/call";
import type { Preview } from "@/lib/journal/events/calls";
import { toPageOfRows } from "@/lib/journal/batches";
import { readEventsAt } from "@/lib/journal/read";
import { quorumOf } from "@/lib/policy/terms";
import type { Terms } from "@/lib/policy/types";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import type { VoteRow } from "@/lib/engine/rows";
import { idSchema, timeSchema } from "@/lib/base/id-schemas";
import { type Grounds, groundsOf, groundsView, groundsViewSchema, loadGrounds } from "./grounds";

const termsSchema = z.object({
  quorum: z.number(),
  excludeRequester: z.boolean(),
  from: z.array(z.string()).optional(),
  expiresInSeconds: z.number(),
});

export const neededSchema = z
  .array(z.object({ count: z.number(), from: z.array(z.string()).optional() }))
  .describe("The approvals that it still needs. Without `from`, any approver can give them.");

export const approvalViewSchema = z.object({
  id: z.string(),
  runId: z.string(),
  invocationId: z.string(),
  endUserId: z.string().nullable().describe("The person for whom its session works."),
  tool: z.string(),
  arguments: z.record(z.string(), z.unknown()).nullable().describe("Null once erased."),
  inputHash: z.string(),
  status: z.enum(APPROVAL_STATUSES),
  quorum: z.number(),
  terms: z.array(termsSchema).describe("Every one of these must be met."),
  needed: neededSchema,
  votes: z.array(
    z.object({
      email: z.string(),
      unproved: z.literal(true).optional().describe("Nothing had proved that the address was the voter's."),
      via: z.literal("slack").optional().describe("It was cast there."),
      decision: z.enum(["approve", "reject"]),
      at: timeSchema,
      note: z.string().nullable(),
    }),
  ),
  preview: z
    .record(z.string(), z.unknown())
    .nullable()
    .describe("A precheck's result, or what a runner says the call would do."),
  ...groundsViewSchema.shape,
  createdAt: timeSchema,
  expiresAt: timeSchema,
});
export type ApprovalView = z.output<typeof approvalViewSchema>;

const iso = (time: number | Date): string => new Date(time).toISOString();

function previewView(preview: Preview | undefined): ApprovalView["preview"] {
  if (!preview) return null;
  return preview.kind === "runner" ? preview.show : { kind: "precheck", tool: preview.tool, result: preview.text };
}

export function neededForRow(row: ApprovalRow, { members }: Authority): Needed[] {
  if (row.status !== "pending") return [];
  const votes = (row.votes as VoteRow[]).map(({ memberId, decision }) => ({ by: { memberId }, decision }));
  const circumstances = { requesters: row.requesters, waitedMs: clock.now() - row.createdAt.getTime() };
  return neededFor({ terms: row.terms as unknown as Terms[], votes }, { members, circumstances });
}

/** A card as a commit in the making leaves it. */
export function viewOfApproval(unit: UnitOfWork, call: FrozenCall): ApprovalView {
  const { id, tool, frozen, inputHash, approval, preview } = call;
  if (!approval) throw notFound("That approval");
  const { status, terms, votes, requestedAt, expiresAt } = approval;
  return {
    id: approval.id,
    runId: unit.state.id,
    invocationId: id,
    endUserId: unit.state.endUser?.id ?? null,
    tool,
    arguments: frozen.arguments,
    inputHash,
    status,
    quorum: quorumOf(terms),
    terms,
    needed:
      status === "pending"
        ? neededFor(approval, { members: unit.authority.members, circumstances: circumstancesOf(unit, call) })
        : [],
    votes: votes.map(({ by, decision, at, note }) => ({
      email: by.email,
      unproved: by.unproved,
      via: by.via,
      decision,
      at: iso(at),
      note: note?.text ?? null,
    })),
    preview: previewView(preview),
    ...groundsView(groundsOf(call, unit.state, unit.related, unit.scope.agent.config.instructions)),
    createdAt: iso(requestedAt),
    expiresAt: iso(expiresAt),
  };
}

async function viewsOf(workspaceId: string, rows: ApprovalRow[], alone = false): Promise<ApprovalView[]> {
  if (rows.length === 0) return [];
  const invocations = await db().invocation.findMany({
    where: { id: { in: rows.map(({ invocationId }) => invocationId) } },
    select: { id: true, seq: true },
  });
  const authority = await currentAuthority(workspaceId);
  const runs = await db().run.findMany({
    where: { id: { in: rows.map(({ runId }) => runId) } },
    select: { id: true, endUserId: true },
  });
  const endUserOf = new Map(runs.map(({ id, endUserId }) => [id, endUserId]));
  const seqOf = new Map(invocations.map(({ id, seq }) => [id, seq]));
  const votesOf = (row: ApprovalRow): VoteRow[] => row.votes as VoteRow[];
  const eventAt = await readEventsAt(
    workspaceId,
    rows.flatMap((row) =>
      [seqOf.get(row.invocationId), row.previewSeq, ...votesOf(row).map(({ noteSeq }) => noteSeq)].map(
        (seq) => [row.runId, seq] as const,
      ),
    ),
  );
  // Each needs its whole journal, which a long list of past requests does not earn.
  const grounds = new Map<string, Grounds | undefined>();
  for (const { id, runId, invocationId, status } of rows)
    if (alone || status === "pending") grounds.set(id, await loadGrounds(workspaceId, runId, invocationId));
  return rows.map((row) => {
    const { id, runId, invocationId, tool, inputHash } = row;
    const terms = row.terms as unknown as Terms[];
    const [frozen, previewed] = [eventAt(runId, seqOf.get(invocationId)), eventAt(runId, row.previewSeq)];
    const votes = votesOf(row).map(({ email, unproved, via, decision, at, noteSeq }) => {
      const noted = eventAt(runId, noteSeq);
      return {
        email,
        unproved,
        via,
        decision,
        at: iso(at),
        note: noted?.type === "approval.noted" ? noted.data.note : null,
      };
    });
    return {
      id,
      runId,
      invocationId,
      endUserId: endUserOf.get(runId) ?? null,
      tool,
      arguments: frozen?.type === "call.frozen" ? frozen.data.frozen.arguments : null,
      inputHash,
      status: row.status as ApprovalStatus,
      quorum: quorumOf(terms),
      terms,
      needed: neededForRow(row, authority),
      votes,
      preview: previewView(previewed?.type === "call.previewed" ? previewed.data.preview : undefined),
      ...groundsView(grounds.get(id)),
      createdAt: iso(row.createdAt),
      expiresAt: iso(row.expiresAt),
    };
  });
}

export const listApprovalsSchema = pageQuerySchema.extend({
  status: z.enum(APPROVAL_STATUSES).optional(),
  runId: idSchema.optional().describe("Includes that run's children."),
  endUser: endUserIdSchema.optional(),
});

/** Oldest first. */
export async function listApprovals(
  actor: Actor,
  { status, runId, endUser, cursor, limit }: z.output<typeof listApprovalsSchema>,
): Promise<Page<ApprovalView>> {
  const reach = reachOf(actor);
  const { workspaceId } = reach;
  const { sql } = Prisma;
  const where = allOf([
    ofRunInReach(reach, "a"),
    status && sql`a.status = ${status}`,
    cursor && sql`a.id > ${cursor}`,
    endUser &&
      sql`a."runId" IN (SELECT id FROM "Run" WHERE "workspaceId" = ${workspaceId} AND "endUserId" = ${endUser})`,
    runId && sql`a.lineage @> ARRAY[${runId}::text]`,
  ]);
  const rows = await db().$queryRaw<
    (ApprovalRow & { callSeq: number })[]
  >`SELECT *, (SELECT seq FROM "Invocation" WHERE id = a."invocationId") AS "callSeq" FROM "Approval" a WHERE ${where} ORDER BY id LIMIT ${limit + 1}`;
  const { data, nextCursor } = await toPageOfRows(
    workspaceId,
    rows,
    limit,
    ({ id }) => id,
    (row) => [
      [row.runId, row.callSeq],
      [row.runId, row.previewSeq],
    ],
  );
  return { data: await viewsOf(workspaceId, data), nextCursor };
}

export async function getApproval(actor: Actor, { approvalId }: { approvalId: string }): Promise<ApprovalView> {
  requirePermission(actor, "readOwn");
  const { workspaceId } = actor;
  const row = await db().approval.findFirst({ where: { id: approvalId, workspaceId } });
  if (!row) throw notFound("That approval");
  await requireRun(actor, "read", row.runId, "That approval");
  return (await viewsOf(workspaceId, [row], true))[0] as ApprovalView;
}
