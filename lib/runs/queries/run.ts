import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { inReach, reachOf, requireRun } from "@/lib/access/reach";
import { endUserIdSchema } from "@/lib/base/end-user";
import { notFound } from "@/lib/base/errors";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { type Page, pageQuerySchema } from "@/lib/base/page";
import { storable } from "@/lib/base/text";
import { db } from "@/lib/db/client";
import { Prisma, type Run } from "@/lib/db/generated/client";
import { statement } from "@/lib/db/sql";
import { RUN_STATUSES, STOP_REASONS, WAIT_CAUSES } from "@/lib/journal/events/run";
import { type EventPointer, toPageOfRows } from "@/lib/journal/batches";
import { readEventsAt } from "@/lib/journal/read";
import { titleOf } from "@/lib/engine/title";
import { isWorkflowId } from "@/lib/state/origins";
import { agentOf, outputIn, type RunState } from "@/lib/state/run-state";
import { watchRun } from "@/lib/engine/watch";
import { idSchema, momentSchema, timeSchema } from "@/lib/base/id-schemas";
import { allOf } from "./run-conditions";
import { matchesSearch, requestedBy } from "./run-search";

const verificationSchema = z.enum(["verified", "unverified", "none"]);

export const runViewSchema = z.object({
  id: z.string(),
  sessionId: z.string(),
  parentId: z.string().nullable(),
  agent: z.string().describe("For a workflow's own run, the workflow."),
  agentVersion: z.number(),
  isWorkflow: z.boolean(),
  title: z.string().describe("The start of its input."),
  origin: z
    .string()
    .describe("request, followup, parent, fork, trigger, takeover, handoff, stage, retry, gateway or regression."),
  requester: z.string(),
  endUserId: z.string().nullable().describe("The person for whom its session works."),
  status: z.enum(RUN_STATUSES),
  waitingOn: z.enum(WAIT_CAUSES).nullable(),
  stopReason: z.enum(STOP_REASONS).nullable(),
  reason: z.string().nullable().describe("Why it waits or why it stopped, in words."),
  output: z.string().nullable(),
  verification: verificationSchema,
  steps: z.number(),
  inputTokens: z.number(),
  outputTokens: z.number(),
  costUsd: z.number().describe("Its own steps and those of its finished children."),
  unpriced: z
    .boolean()
    .describe("Whether costUsd is too low: a model had no known price, or an outside agent used its own."),
  createdAt: timeSchema,
  endedAt: timeSchema.nullable(),
});
export type RunView = z.output<typeof runViewSchema>;

export function toRunView(row: Run, output: string | null): RunView {
  const { status, waitingOn, stopReason, verification } = row as Pick<
    RunView,
    "status" | "waitingOn" | "stopReason" | "verification"
  >;
  return {
    id: row.id,
    sessionId: row.sessionId,
    parentId: row.parentId,
    agent: row.agentName,
    agentVersion: row.agentVersion,
    isWorkflow: isWorkflowId(row.agentId),
    title: row.title,
    origin: row.origin,
    requester: row.requesterEmail,
    endUserId: row.endUserId,
    status,
    waitingOn,
    stopReason,
    reason: row.reason,
    output,
    verification,
    steps: row.steps,
    inputTokens: row.inputTokens,
    outputTokens: row.outputTokens,
    costUsd: row.costUsd,
    unpriced: row.unpriced,
    createdAt: row.createdAt.toISOString(),
    endedAt: row.endedAt?.toISOString() ?? null,
  };
}

/** A run that was just created, without reading it back. */
export function viewOfNewRun(state: RunState): RunView {
  const { sessionId, origin, requester, input, criteria, at } = state.created;
  const { name, version } = agentOf(state);
  return {
    id: state.id,
    sessionId,
    parentId: null,
    agent: name,
    agentVersion: version,
    isWorkflow: state.created.workflow !== undefined,
    title: titleOf(input),
    origin: origin.kind,
    requester: requester.email,
    endUserId: state.endUser?.id ?? null,
    status: "queued",
    waitingOn: null,
    stopReason: null,
    reason: null,
    output: null,
    verification: criteria.length > 0 ? "unverified" : "none",
    steps: 0,
    inputTokens: 0,
    outputTokens: 0,
    costUsd: 0,
    unpriced: false,
    createdAt: new Date(at).toISOString(),
    endedAt: null,
  };
}

// The columns are named, because a prepared `*` would fail after a later release adds one.
const selectRun = statement<Run & { turn: string | null }>(`
  SELECT id, "sessionId", "parentId", "agentId", "agentName", "agentVersion", title, origin, "requesterEmail", "endUserId", status, "waitingOn", "stopReason",
    reason, verification, steps, "inputTokens", "outputTokens", "costUsd", unpriced, "createdAt", "endedAt",
    (SELECT payload FROM "Event" WHERE "journalId" = r.id AND seq = r."outputSeq") AS turn
  FROM "Run" r WHERE id = $1 AND "workspaceId" = $2`);

export async function runView(workspaceId: string, runId: string): Promise<RunView> {
  const [row] = await selectRun([runId, workspaceId]);
  if (!row) throw notFound("That run");
  return toRunView(row, row.turn === null ? null : outputIn(JSON.parse(row.turn) as Parameters<typeof outputIn>[0]));
}

export const waitQuerySchema = z.object({
  waitSeconds: z.coerce
    .number()
    .min(0)
    .max(RUN_LIMITS.waitSeconds)
    .default(0)
    .describe("Answers once the run is neither queued nor running, or after this long."),
});

export async function getRun(
  actor: Actor,
  { runId, waitSeconds = 0 }: { runId: string; waitSeconds?: number },
  signal?: AbortSignal,
): Promise<RunView> {
  await requireRun(actor, "read", runId);
  if (waitSeconds === 0) return runView(actor.workspaceId, runId);
  using watch = watchRun(runId, (hint) => "settled" in hint, { ms: waitSeconds * 1000, signal });
  for (;;) {
    const run = await runView(actor.workspaceId, runId);
    if ((run.status !== "queued" && run.status !== "running") || !(await watch.next())) return run;
  }
}

const textSchema = z.string().max(FIELD_LIMITS.runFilterChars).transform(storable).optional();

export const listRunsSchema = pageQuerySchema.extend({
  q: textSchema.describe(
    "Words, or phrases in double quotes. Each must be in the run's input, messages, replies or calls, or be the start of an id.",
  ),
  requester: textSchema.describe("An email address."),
  endUser: endUserIdSchema.optional(),
  status: z.enum(RUN_STATUSES).optional(),
  waitingOn: z.enum(WAIT_CAUSES).optional(),
  verification: verificationSchema.optional(),
  agent: z.string().max(FIELD_LIMITS.nameChars).optional(),
  sessionId: idSchema.optional(),
  parentId: idSchema.optional(),
  from: momentSchema.optional(),
  to: momentSchema.optional(),
});

/** Newest first. */
export async function listRuns(actor: Actor, query: z.output<typeof listRunsSchema>): Promise<Page<RunView>> {
  const reach = reachOf(actor);
  const { workspaceId } = reach;
  const { cursor, limit, q, requester, status, waitingOn, verification, agent, sessionId, parentId, from, to } = query;
  const { sql, raw } = Prisma;
  const equal = Object.entries({ status, waitingOn, verification, agentName: agent, sessionId, parentId });
  const where = allOf([
    inReach(reach),
    ...equal.map(([column, value]) => value !== undefined && sql`${raw(`r."${column}"`)} = ${value}`),
    query.endUser && sql`r."endUserId" = ${query.endUser}`,
    cursor && sql`r.id < ${cursor}`,
    from && sql`r."createdAt" >= ${new Date(from)}`,
    to && sql`r."createdAt" < ${new Date(to)}`,
    requester && requestedBy(workspaceId, requester),
    q && matchesSearch(workspaceId, q),
  ]);
  const rows = await db().$queryRaw<Run[]>`SELECT * FROM "Run" r WHERE ${where} ORDER BY id DESC LIMIT ${limit + 1}`;
  const outputOf = ({ id, outputSeq }: Run): EventPointer[] => [[id, outputSeq]];
  const { data, nextCursor } = await toPageOfRows(workspaceId, rows, limit, ({ id }) => id, outputOf);
  const eventAt = await readEventsAt(workspaceId, data.flatMap(outputOf));
  const views = data.map((row) => {
    const turn = eventAt(row.id, row.outputSeq);
    return toRunView(row, turn?.type === "planner.turn" || turn?.type === "run.ended" ? outputIn(turn.data) : null);
  });
  return { data: views, nextCursor };
}
