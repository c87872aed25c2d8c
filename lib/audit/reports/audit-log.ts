import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { type Page, pageQuerySchema, sizeOf } from "@/lib/base/page";
import { fitsOnPage } from "@/lib/journal/batches";
import { MASK } from "@/lib/base/secrets/embedded";
import { maskJson } from "@/lib/base/secrets/masker";
import { currentAuthority } from "@/lib/authority/authority";
import type { Authority } from "@/lib/catalog/authority-types";
import { mapEmbedded } from "@/lib/catalog/embedded-secrets";
import { db } from "@/lib/db/client";
import { pool } from "@/lib/db/pool";
import { GENESIS_HASH, hashEvent, hashPayload, type StoredEvent } from "@/lib/journal/chain";
import type { WorkspaceEvent } from "@/lib/journal/events/workspace";
import { timeSchema } from "@/lib/base/id-schemas";
import { type AuditedCall, readCalls } from "../calls/read-calls";
import { ERASURE_TYPE } from "../export/format";
import { periodShape, requirePeriod } from "../period";
import { csvOf } from "./csv";
import { describeErasure, sentenceOfEdit } from "./log-details";
import { type Act, ACT_TYPES, nameOf, type Sentence, sentenceOfAct, sentenceOfChange } from "./sentences";
import { AUDIT_SUBJECTS, type AuditSubject } from "./subjects";

const searchSchema = z.string().trim().max(AUDIT_LIMITS.searchChars).optional();
const stateSchema = z.record(z.string(), z.unknown()).nullable();

export const auditFiltersSchema = z.object({
  ...periodShape,
  subject: z.enum(Object.keys(AUDIT_SUBJECTS) as AuditSubject[]).optional(),
  by: searchSchema.describe("An email address, operator or reins."),
  q: searchSchema.describe("Words that must all be in the sentence, the ids, or what was changed."),
});
type Filters = z.output<typeof auditFiltersSchema>;

export const listAuditLogSchema = auditFiltersSchema.extend({
  limit: pageQuerySchema.shape.limit,
  cursor: z
    .string()
    .regex(/^\d{1,14}:[\w-]{1,64}:\d{1,9}$/, "Use the nextCursor of the previous page.")
    .optional(),
});

export const auditEntrySchema = z.object({
  id: z.string(),
  at: timeSchema,
  type: z.string(),
  by: z.string().nullable().describe("An email address, operator or reins. Null once erased."),
  sentence: z.string(),
  runId: z.string().nullable(),
  before: stateSchema,
  after: stateSchema,
  integrity: z
    .enum(["sealed", "unsealed", "broken"])
    .describe("broken: it does not match its own hashes. unsealed: no checkpoint covers it yet."),
  hash: z.string(),
});
export type AuditEntry = z.output<typeof auditEntrySchema>;

type Row = StoredEvent & {
  journalId: string;
  agent: string | null;
  previous: string | null;
  sealed: boolean;
  /** Without, it is left for the next read. */
  fits: boolean;
  /** For an edit: the call that it made, and its tool. */
  editId: string | null;
  tool: string | null;
};

const newest = (at: string, journal: string, seq: string): string => `
  ($2::timestamptz IS NULL OR ${at} >= $2) AND ($3::timestamptz IS NULL OR ${at} < $3)
  AND ($5::timestamptz IS NULL OR (${at}, ${journal}, ${seq}) < ($5, $6::text, $7::int))
  ORDER BY ${at} DESC, ${journal} DESC, ${seq} DESC LIMIT $8`;

// Not prepared: the best plan depends on which filters are given.
const SELECT_ENTRIES = `
  SELECT e."journalId", e.seq, e.type, (extract(epoch FROM e.at) * 1000)::float8 AS at, e."editId", e.tool,
    e.fits, CASE WHEN e.fits THEN e.payload END AS payload,
    encode(e.salt, 'hex') AS salt, encode(e."payloadHash", 'hex') AS "payloadHash", encode(e.hash, 'hex') AS hash,
    (SELECT "agentName" FROM "Run" WHERE id = e."journalId") AS agent,
    (SELECT encode(hash, 'hex') FROM "Event" WHERE "journalId" = e."journalId" AND seq = e.seq - 1) AS previous,
    coalesce((SELECT seq FROM "Leaf" WHERE "journalId" = e."journalId" ORDER BY index DESC LIMIT 1), 0) >= e.seq AS sealed
  FROM (SELECT *, ${fitsOnPage('at DESC, "journalId" DESC, seq DESC')} AS fits FROM (
    (SELECT e.*, NULL::text AS "editId", NULL::text AS tool FROM "Event" e
    WHERE e."workspaceId" = $1 AND (e."journalId" = e."workspaceId" OR e.type IN (${ACT_TYPES.map((type) => `'${type}'`).join(", ")}))
      AND ($4::text[] IS NULL OR split_part(e.type, '.', 1) = ANY ($4)) AND ${newest("e.at", 'e."journalId"', "e.seq")})
    UNION ALL
    (SELECT e.*, i.id, i.tool FROM "Invocation" i JOIN "Event" e ON e."journalId" = i."runId" AND e.seq = i.seq
    WHERE i."workspaceId" = $1 AND i.origin = 'edit'
      AND ($4::text[] IS NULL OR 'call' = ANY ($4)) AND ${newest('i."createdAt"', 'i."runId"', "i.seq")})
  ) e) e ORDER BY e.at DESC, e."journalId" DESC, e.seq DESC LIMIT $8`;

function isIntact(workspaceId: string, row: Row): boolean {
  const { journalId, seq, previous, payload, salt } = row;
  const chained = hashEvent({ workspaceId, journalId, seq: seq - 1, hash: previous ?? GENESIS_HASH }, row) === row.hash;
  return chained && (payload === null || hashPayload(salt ?? "", payload) === row.payloadHash);
}

async function entryOf({ workspaceId, mask }: Authority, row: Row, edit?: AuditedCall): Promise<AuditEntry> {
  const { journalId, seq, type, at, payload, agent, hash } = row;
  const intact = isIntact(workspaceId, row);
  const entry: AuditEntry = {
    id: `${at}:${journalId}:${seq}`,
    at: new Date(at).toISOString(),
    type,
    by: null,
    sentence: intact
      ? `The content of this ${type} event, in a run of ${agent}, has been erased.`
      : `This ${type} event has been altered.`,
    runId: agent === null ? null : journalId,
    before: null,
    after: null,
    integrity: !intact ? "broken" : row.sealed ? "sealed" : "unsealed",
    hash,
  };
  if (!intact) return entry;
  const saying = ({ by, did }: Sentence): AuditEntry => ({
    ...entry,
    by: typeof by === "string" ? by : by.email,
    sentence: `${nameOf(by)} ${did}.`,
  });
  if (edit) {
    const edited = sentenceOfEdit(edit, `${row.tool} in a run of ${agent}`, mask);
    return edited
      ? { ...saying(edited), before: edit.replaces?.arguments ?? null, after: edit.arguments ?? null }
      : entry;
  }
  if (payload === null) return entry;
  const event = { seq, at, type, data: JSON.parse(payload) as unknown };
  if (agent !== null) return saying(sentenceOfAct(event as Act, agent));
  const change = event as WorkspaceEvent;
  const { target, before = null, after = null } = change.data;
  const erasure = type === ERASURE_TYPE ? await describeErasure(workspaceId, change.data) : undefined;
  const runId = erasure?.runId ?? (target.kind === "run" ? target.id : null);
  return { ...saying(erasure ?? sentenceOfChange(change)), before, after, runId };
}

/** Every entry that the database cannot rule out, newest first. */
async function* candidates(workspaceId: string, filters: Filters, cursor?: string): AsyncGenerator<AuditEntry> {
  const { from, to } = requirePeriod(filters);
  const kinds = filters.subject && AUDIT_SUBJECTS[filters.subject].kinds;
  const authority = await currentAuthority(workspaceId);
  const { mask } = authority;
  // An event may hold a value that has been stored as a secret since, or a key that an earlier release journalled.
  const shown = (state: AuditEntry["after"]): AuditEntry["after"] =>
    state &&
    maskJson(
      mask,
      mapEmbedded(state, () => MASK),
    );
  function masked({ sentence, before, after, ...entry }: AuditEntry): AuditEntry {
    return { ...entry, sentence: mask(sentence), before: shown(before), after: shown(after) };
  }
  for (let last = cursor; ; ) {
    const [at, journalId, seq] = last?.split(":") ?? [];
    const values = [workspaceId, from, to, kinds, at && new Date(Number(at)), journalId, seq, AUDIT_LIMITS.rowsPerRead];
    const { rows: found } = await pool().query<Row>(SELECT_ENTRIES, values);
    const rows = found.filter(({ fits }) => fits);
    const edits = await readCalls(
      workspaceId,
      rows.flatMap(({ editId }) => editId ?? []),
    );
    const entries: AuditEntry[] = [];
    for (const row of rows) entries.push(masked(await entryOf(authority, row, edits.get(row.editId ?? ""))));
    yield* entries;
    if (rows.length === found.length && found.length < AUDIT_LIMITS.rowsPerRead) return;
    last = entries.at(-1)?.id;
  }
}

/** A search reads the sentences that people see, which are not stored. */
function matches(entry: AuditEntry, { by, q }: Filters): boolean {
  if (by && entry.by !== by.toLowerCase()) return false;
  if (!q) return true;
  const text = [entry.sentence, entry.type, entry.runId, JSON.stringify([entry.before, entry.after])]
    .join(" ")
    .toLowerCase();
  return q
    .toLowerCase()
    .split(/\s+/)
    .every((word) => text.includes(word));
}

/** Changes to the workspace, and what people did to its runs, newest first. A search may give a short page with a cursor. */
export async function listAuditLog(
  actor: Actor,
  { limit, cursor, ...filters }: z.output<typeof listAuditLogSchema>,
): Promise<Page<AuditEntry>> {
  requirePermission(actor, "read");
  const data: AuditEntry[] = [];
  let [searched, bytes] = [0, 0];
  for await (const entry of candidates(actor.workspaceId, filters, cursor)) {
    if (matches(entry, filters)) {
      if (data.length === limit || bytes >= FIELD_LIMITS.pageBytes)
        return { data, nextCursor: data.at(-1)?.id ?? null };
      data.push(entry);
      bytes += sizeOf(entry);
    }
    if (++searched === AUDIT_LIMITS.searchedPerPage) return { data, nextCursor: entry.id };
  }
  return { data, nextCursor: null };
}

/** Everyone who is or was a member, by address: the record outlasts membership. */
export async function listPeopleOnRecord(actor: Actor): Promise<{ email: string; removed: boolean }[]> {
  requirePermission(actor, "read");
  const members = await db().member.findMany({
    where: { workspaceId: actor.workspaceId },
    select: { removedAt: true, user: { select: { email: true } } },
    orderBy: { user: { email: "asc" } },
  });
  return members.map(({ user, removedAt }) => ({ email: user.email, removed: removedAt !== null }));
}

export function auditLogCsv(actor: Actor, filters: Filters): AsyncIterable<string> {
  requirePermission(actor, "read");
  requirePeriod(filters);
  async function* entries(): AsyncGenerator<AuditEntry> {
    for await (const entry of candidates(actor.workspaceId, filters)) if (matches(entry, filters)) yield entry;
  }
  return csvOf(entries(), {
    Time: ({ at }) => at,
    Who: ({ by }) => by,
    Event: ({ type }) => type,
    Sentence: ({ sentence }) => sentence,
    Run: ({ runId }) => runId,
    Before: ({ before }) => before && JSON.stringify(before),
    After: ({ after }) => after && JSON.stringify(after),
    Integrity: ({ integrity }) => integrity,
    Hash: ({ hash }) => hash,
  });
}
