import { randomBytes } from "node:crypto";
import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { AppError, notFound } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { type Page, pageQuerySchema, toPage } from "@/lib/base/page";
import { storable } from "@/lib/base/text";
import { currentAuthority } from "@/lib/authority/authority";
import { db } from "@/lib/db/client";
import type { Review } from "@/lib/db/generated/client";
import { hashPayload } from "@/lib/journal/chain";
import { recordInWorkspace } from "@/lib/journal/change-workspace";
import { idSchema, timeSchema } from "@/lib/base/id-schemas";

const markSchema = z.enum(["reviewed", "flagged"]);

export const reviewRequestSchema = z.strictObject({
  mark: markSchema,
  note: z.string().trim().max(AUDIT_LIMITS.noteChars).optional(),
});
export const reviewRunSchema = reviewRequestSchema.extend({ runId: idSchema });

export const reviewViewSchema = z.object({
  id: z.string(),
  runId: z.string(),
  agent: z.string(),
  title: z.string(),
  mark: markSchema,
  note: z.string().nullable(),
  reviewer: z.string(),
  createdAt: timeSchema,
});
export type ReviewView = z.output<typeof reviewViewSchema>;

function viewOf(
  { id, runId, mark, note, reviewer, createdAt }: Review,
  run?: { agentName: string; title: string },
): ReviewView {
  const about = { agent: run?.agentName ?? "", title: run?.title ?? "" };
  return { id, runId, ...about, mark: markSchema.parse(mark), note, reviewer, createdAt: createdAt.toISOString() };
}

/** Marks a run as reviewed or flagged. The latest mark stands, and the earlier ones stay on record. */
export async function reviewRun(
  actor: Actor,
  { runId, mark, ...input }: z.output<typeof reviewRunSchema>,
): Promise<ReviewView> {
  requirePermission(actor, "review");
  const { workspaceId } = actor;
  const note = input.note ? storable((await currentAuthority(workspaceId)).mask(input.note)) : null;
  const salt = randomBytes(16).toString("hex");
  return recordInWorkspace(workspaceId, async ({ tx, record }) => {
    const run = await tx.run.findFirst({ where: { workspaceId, id: runId } });
    if (!run) throw notFound("That run");
    if (await tx.session.findFirst({ where: { id: run.sessionId, erasedAt: { not: null } } }))
      throw new AppError("conflict", "This run's content has been erased.");
    await tx.review.updateMany({ where: { runId, latest: true }, data: { latest: false } });
    const row = await tx.review.create({
      data: { id: newId("rev"), workspaceId, runId, mark, note, salt, reviewer: actor.email, createdAt: clock.date() },
    });
    // A note may quote the run, so it must be erasable: the journal has only its hash.
    const after = note === null ? undefined : { noteHash: hashPayload(salt, note) };
    record({
      type: `run.${mark}`,
      data: { by: authorOf(actor), target: { kind: "run", id: runId, name: run.agentName }, after },
    });
    return viewOf(row, run);
  });
}

export const listReviewsSchema = pageQuerySchema.extend({
  mark: markSchema.optional(),
  runId: idSchema
    .optional()
    .describe("Gives every mark on this run. Otherwise each run appears once, with its latest."),
});

/** Newest first. */
export async function listReviews(
  actor: Actor,
  { mark, runId, cursor, limit }: z.output<typeof listReviewsSchema>,
): Promise<Page<ReviewView>> {
  requirePermission(actor, "read");
  const rows = await db().review.findMany({
    where: { workspaceId: actor.workspaceId, mark, id: { lt: cursor }, ...(runId ? { runId } : { latest: true }) },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const runs = await db().run.findMany({
    where: { id: { in: rows.map((row) => row.runId) } },
    select: { id: true, agentName: true, title: true },
  });
  const byId = new Map(runs.map((run) => [run.id, run]));
  return toPage(
    rows.map((row) => viewOf(row, byId.get(row.runId))),
    limit,
    ({ id }) => id,
  );
}
