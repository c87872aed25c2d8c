import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { currentAuthority } from "@/lib/authority/authority";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { type Page, pageQuerySchema, sizeOf } from "@/lib/base/page";
import { maskJson } from "@/lib/base/secrets/masker";
import { storable } from "@/lib/base/text";
import { db } from "@/lib/db/client";
import { Prisma } from "@/lib/db/generated/client";
import { type EventPointer, inBatches } from "@/lib/journal/batches";
import { readEventsAt } from "@/lib/journal/read";
import { noRehearsals } from "@/lib/state/origins";
import { parseArgumentFilter } from "../calls/argument-filter";
import { readCalls, WAS_APPROVED } from "../calls/read-calls";
import { periodShape, requirePeriod } from "../period";
import { CHANGE_OUTCOMES, type ChangeOutcome } from "./change-outcomes";
import { type ChangeRow, changeRowOf, dateOfChange, type StoredChange } from "./change-row";

const { sql, raw, join } = Prisma;

const textSchema = z.string().trim().max(FIELD_LIMITS.changeFilterChars).transform(storable).optional();

export const changeFiltersSchema = z.object({
  ...periodShape,
  tag: textSchema,
  tool: textSchema.describe("Part of a tool's id."),
  arguments: textSchema.describe("Conditions that must all hold, such as `amount > 500 currency = usd`."),
  agent: textSchema,
  endUser: textSchema.describe("An end user's id."),
  approver: textSchema.describe("The address of someone who approved it, or who gave the grant."),
  rule: textSchema.describe("A rule's id, or policy/rule."),
  outcome: z.enum(Object.keys(CHANGE_OUTCOMES) as ChangeOutcome[]).optional(),
  allowedBy: z.enum(["policy", "approval", "grant"]).optional(),
  edited: z.stringbool().optional().describe("Whether a person edited it."),
  unsent: z.stringbool().optional().describe("Also lists the calls that people approved and that were never sent."),
});
export type ChangeFilters = z.output<typeof changeFiltersSchema>;
export const listChangesSchema = changeFiltersSchema.extend(pageQuerySchema.shape);

function hasOutcome(outcome: ChangeOutcome): Prisma.Sql {
  if (outcome === "unsent") return sql`i.attempts = 0`;
  if (outcome !== "resolved") return sql`i.status = ${outcome}`;
  return sql`(SELECT type FROM "Event" WHERE "journalId" = i."runId" AND seq = i."resultSeq") = 'call.resolved'`;
}

/** What rows can rule out. A regression run touches nothing real. */
function conditionOf(filters: ChangeFilters): Prisma.Sql {
  const { from, to } = requirePeriod(filters);
  const { tag, tool, agent, approver, rule, outcome, allowedBy, edited, unsent } = filters;
  const votes = JSON.stringify([{ email: approver?.toLowerCase() }]);
  const conditions = [
    raw(`i.effect <> 'read' AND ${noRehearsals("i")}`),
    raw(unsent || outcome === "unsent" ? `(i.attempts > 0 OR (${WAS_APPROVED}))` : "i.attempts > 0"),
    from && sql`(i."settledAt" IS NULL OR i."settledAt" >= ${from})`,
    to && sql`i."createdAt" < ${to}`,
    tag && sql`i.tags @> ARRAY[${tag}::text] AND i.tags <> '{}'`,
    tool && sql`strpos(lower(i.tool), lower(${tool})) > 0`,
    agent && sql`r."agentName" = ${agent}`,
    filters.endUser && sql`r."endUserId" = ${filters.endUser}`,
    outcome && hasOutcome(outcome),
    allowedBy && sql`coalesce(i."authorizedBy", 'approval') = ${allowedBy}`,
    edited !== undefined && raw(`i.origin ${edited ? "=" : "<>"} 'edit'`),
    approver &&
      sql`(i."authorizedBy" = 'grant' OR (SELECT votes FROM "Approval" WHERE "invocationId" = i.id) @> ${votes}::jsonb)`,
    // A row has the rules of the last verdict, which need not be the one that asked.
    rule &&
      sql`(EXISTS (SELECT FROM unnest(i.rules) one WHERE right(${`/${rule}`}::text, length(one) + 1) = '/' || one)
        OR i.origin = 'edit' OR i.attempts <> 1)`,
  ];
  return join(
    conditions.flatMap((condition) => condition || []),
    " AND ",
  );
}

type Candidate = StoredChange & { seq: number };

const openingOf = ({ runId, seq }: Candidate): EventPointer[] => [[runId, seq]];

function readCandidates(workspaceId: string, filters: ChangeFilters, take: number, before = ""): Promise<Candidate[]> {
  return db().$queryRaw<Candidate[]>`
    SELECT i.id, i."createdAt" AS at, i."runId", r."agentName" AS agent, r."agentVersion", r."requesterEmail" AS requester, r."endUserId",
      i.tool, i.effect, i.tags, i."inputHash", i.status, i.attempts > 0 AS sent,
      coalesce(i."authorizedBy", 'approval') AS "allowedBy", i.seq
    FROM "Invocation" i JOIN "Run" r ON r.id = i."runId"
    WHERE i."workspaceId" = ${workspaceId} AND ${conditionOf(filters)} AND ${before ? sql`i.id < ${before}` : sql`true`}
    ORDER BY i.id DESC LIMIT ${take}`;
}

/** What only the journal can rule out. */
function matches(row: ChangeRow, filters: ChangeFilters): boolean {
  const { from, to } = requirePeriod(filters);
  const { approver, rule } = filters;
  const date = new Date(dateOfChange(row));
  return (
    !(from && date < from) &&
    !(to && date >= to) &&
    (!approver || row.approvers.includes(approver.toLowerCase())) &&
    (!rule || row.rules.includes(rule) || row.policyRules.some((name) => `/${rule}`.endsWith(`/${name}`)))
  );
}

export interface ChangesPage extends Page<ChangeRow> {
  /** Changes that are left out only because their arguments are erased, and so cannot be compared. */
  erased: number;
}

/**
 * Every write or destructive call that was sent, or with `unsent` approved, with who or what allowed it, the newest
 * proposal first. A search may give a short page with a cursor.
 */
export async function listChanges(
  actor: Actor,
  { cursor, limit, ...filters }: z.output<typeof listChangesSchema>,
): Promise<ChangesPage> {
  requirePermission(actor, "read");
  const { workspaceId } = actor;
  const hasArguments = filters.arguments ? parseArgumentFilter(filters.arguments) : undefined;
  const authority = await currentAuthority(workspaceId);
  async function thoseLikely(batch: Candidate[]): Promise<Candidate[]> {
    if (!hasArguments) return batch;
    const eventAt = await readEventsAt(workspaceId, batch.flatMap(openingOf));
    return batch.filter(({ runId, seq }) => {
      const event = eventAt(runId, seq);
      return event?.type !== "call.frozen" || hasArguments(maskJson(authority.mask, event.data.frozen.arguments));
    });
  }
  const page = { data: [] as ChangeRow[], erased: 0 };
  let [last, bytes] = [cursor, 0];
  for (let searched = 0, take = limit + 1; searched < AUDIT_LIMITS.searchedPerPage; take = AUDIT_LIMITS.rowsPerRead) {
    const candidates = await readCandidates(workspaceId, filters, take, last);
    for (const batch of await inBatches(workspaceId, candidates, openingOf)) {
      const likely = await thoseLikely(batch);
      const calls = await readCalls(
        workspaceId,
        likely.map(({ id }) => id),
      );
      for (const { seq: _seq, ...stored } of likely) {
        const call = calls.get(stored.id);
        const row = call && (await changeRowOf(authority, stored, call));
        if (!row || !matches(row, filters)) continue;
        if (page.data.length === limit || bytes >= FIELD_LIMITS.pageBytes)
          return { ...page, nextCursor: page.data.at(-1)?.id ?? null };
        if (hasArguments && !row.arguments) page.erased += 1;
        else {
          page.data.push(row);
          bytes += sizeOf(row);
        }
      }
    }
    if (candidates.length < take) return { ...page, nextCursor: null };
    searched += take;
    last = candidates.at(-1)?.id;
  }
  return { ...page, nextCursor: last ?? null };
}
