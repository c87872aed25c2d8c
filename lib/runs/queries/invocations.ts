import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { ofRunInReach, reachOf, requireRun } from "@/lib/access/reach";
import { notFound } from "@/lib/base/errors";
import { momentSchema, seqOfCursor, timeSchema } from "@/lib/base/id-schemas";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { type Page, type PageQuery, pageQuerySchema } from "@/lib/base/page";
import { db } from "@/lib/db/client";
import { type Invocation, Prisma } from "@/lib/db/generated/client";
import { toPageOfRows } from "@/lib/journal/batches";
import type { RunEvent } from "@/lib/journal/events";
import { readEventsAt } from "@/lib/journal/read";
import { EFFECTS, VERDICTS } from "@/lib/policy/types";
import { INVOCATION_STATUSES } from "@/lib/state/call";
import { noRehearsals } from "@/lib/state/origins";
import { requireReadableRun } from "./events";
import { allOf } from "./run-conditions";

const objectSchema = z.record(z.string(), z.unknown());

export const invocationViewSchema = z.object({
  id: z.string(),
  runId: z.string(),
  tool: z.string(),
  effect: z.enum(EFFECTS).nullable(),
  tags: z.array(z.string()),
  origin: z.string().describe("planner, client, edit, script, fact, precheck, preview, probe or regression."),
  arguments: objectSchema.nullable().describe("Null if the call is invalid or has been erased."),
  frozen: objectSchema.nullable(),
  inputHash: z.string().nullable().describe("SHA-256 of `frozen` in RFC 8785 form."),
  status: z.enum(INVOCATION_STATUSES),
  verdict: z.enum(VERDICTS).nullable(),
  rules: z.array(z.string()),
  authorizedBy: z.enum(["policy", "approval", "grant"]).nullable(),
  attempts: z.number(),
  createdAt: timeSchema,
  settledAt: timeSchema.nullable(),
});
export type InvocationView = z.output<typeof invocationViewSchema>;

export const invocationDetailSchema = invocationViewSchema.extend({
  result: z.string().nullable().describe("The tool's answer, or the reason that there is none."),
});

function toView(row: Invocation, opening: RunEvent | undefined): InvocationView {
  const { id, runId, tool, tags, origin, inputHash, rules, attempts } = row;
  const { effect, status, verdict, authorizedBy } = row as Pick<
    InvocationView,
    "effect" | "status" | "verdict" | "authorizedBy"
  >;
  const frozen = opening?.type === "call.frozen" ? opening.data.frozen : null;
  return {
    id,
    runId,
    tool,
    effect,
    tags,
    origin,
    arguments: frozen?.arguments ?? null,
    frozen,
    inputHash,
    status,
    verdict,
    rules,
    authorizedBy,
    attempts,
    createdAt: row.createdAt.toISOString(),
    settledAt: row.settledAt?.toISOString() ?? null,
  };
}

async function withArguments(
  workspaceId: string,
  rows: Invocation[],
  limit: number,
  cursorOf: (last: Invocation) => string,
): Promise<Page<InvocationView>> {
  const { data, nextCursor } = await toPageOfRows(workspaceId, rows, limit, cursorOf, ({ runId, seq }) => [
    [runId, seq],
  ]);
  const eventAt = await readEventsAt(
    workspaceId,
    data.map(({ runId, seq }) => [runId, seq]),
  );
  return { data: data.map((row) => toView(row, eventAt(row.runId, row.seq))), nextCursor };
}

/** Oldest first. */
export async function listRunInvocations(
  actor: Actor,
  runId: string,
  { cursor, limit }: PageQuery,
): Promise<Page<InvocationView>> {
  await requireReadableRun(actor, runId);
  const rows = await db().invocation.findMany({
    where: { runId, seq: { gt: seqOfCursor(cursor) } },
    orderBy: { seq: "asc" },
    take: limit + 1,
  });
  return withArguments(actor.workspaceId, rows, limit, ({ seq }) => String(seq));
}

export const listInvocationsSchema = pageQuerySchema.extend({
  tool: z.string().max(FIELD_LIMITS.toolNameChars).optional(),
  tag: z.string().max(FIELD_LIMITS.markChars).optional(),
  effect: z.enum(EFFECTS).optional(),
  status: z.enum(INVOCATION_STATUSES).optional(),
  verdict: z.enum(VERDICTS).optional(),
  from: momentSchema.optional(),
  to: momentSchema.optional().describe("Not included."),
});

/** Across runs, oldest first. Regression runs are left out: nothing in them happened. */
export async function listInvocations(
  actor: Actor,
  query: z.output<typeof listInvocationsSchema>,
): Promise<Page<InvocationView>> {
  const reach = reachOf(actor);
  const { workspaceId } = reach;
  const { cursor, limit, tool, effect, status, verdict, tag, from, to } = query;
  const { sql, raw } = Prisma;
  const equal = Object.entries({ tool, effect, status, verdict });
  const where = allOf([
    ofRunInReach(reach, "i"),
    raw(noRehearsals("i")),
    ...equal.map(([column, value]) => value !== undefined && sql`i.${raw(column)} = ${value}`),
    cursor && sql`i.id > ${cursor}`,
    // The index holds only calls that have tags, and is used only if the query says so.
    tag && sql`i.tags @> ARRAY[${tag}::text] AND i.tags <> '{}'`,
    from && sql`i."createdAt" >= ${new Date(from)}`,
    to && sql`i."createdAt" < ${new Date(to)}`,
  ]);
  const rows = await db().$queryRaw<
    Invocation[]
  >`SELECT * FROM "Invocation" i WHERE ${where} ORDER BY id LIMIT ${limit + 1}`;
  return withArguments(workspaceId, rows, limit, ({ id }) => id);
}

export async function getInvocation(
  actor: Actor,
  { invocationId }: { invocationId: string },
): Promise<z.output<typeof invocationDetailSchema>> {
  requirePermission(actor, "readOwn");
  const row = await db().invocation.findFirst({ where: { id: invocationId, workspaceId: actor.workspaceId } });
  if (!row) throw notFound("That invocation");
  await requireRun(actor, "read", row.runId, "That invocation");
  const eventAt = await readEventsAt(actor.workspaceId, [
    [row.runId, row.seq],
    [row.runId, row.resultSeq],
  ]);
  const last = eventAt(row.runId, row.resultSeq);
  const result =
    last?.type === "call.evidence" ? last.data.text : last && "reason" in last.data ? last.data.reason : undefined;
  return { ...toView(row, eventAt(row.runId, row.seq)), result: result ?? null };
}
