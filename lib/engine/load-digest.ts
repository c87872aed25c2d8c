import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { statement } from "@/lib/db/sql";
import type { JournalHead } from "@/lib/journal/events/run";
import { type Digest, previousHeadOf } from "@/lib/state/digest";
import { headsAround, keyOf } from "@/lib/state/related";
import type { RunState } from "@/lib/state/run-state";
import manifest from "@/package.json" with { type: "json" };
import { cachedRunAt, loadHeads, readRunAt } from "./load";
import { runCache, weightOf } from "./run-cache";

/** A digest that can also drop what the database says is no longer needed. No verdict may rest on such a one. */
export interface PrunedDigest<Value> extends Digest<Value> {
  prune?(value: Value): Promise<Value>;
}

/** A digest's value, and how much it has taken in since it was stored. */
interface Folded<Value> {
  value: Value;
  runs: number;
  chars: number;
}

const IS_STORED = `EXISTS (SELECT FROM "SessionDigest" d WHERE d."runId" = walk.id AND d.seq = walk.seq AND d.name = $4)`;

/** A head and those that it follows, newest first, as far as one whose digest is stored. */
const selectHeads = statement<JournalHead & { stored: boolean }>(`
  WITH RECURSIVE walk(id, seq, depth) AS (
    SELECT $2::text, $3::int, 1
    UNION ALL
    SELECT follows->>'runId', (follows->>'seq')::int, depth + 1 FROM walk, LATERAL (
      SELECT payload::json->'follows' AS follows FROM "Event" e
      WHERE e."journalId" = walk.id AND e."workspaceId" = $1 AND e.type = 'run.started' AND e.seq <= walk.seq
      ORDER BY e.seq LIMIT 1) started
    WHERE follows IS NOT NULL AND depth < $5 AND NOT ${IS_STORED})
  SELECT id AS "runId", seq, ${IS_STORED} AS stored FROM walk ORDER BY depth`);

const selectStored = statement<{ value: string }>(
  `SELECT value FROM "SessionDigest" WHERE "workspaceId" = $1 AND "runId" = $2 AND seq = $3 AND name = $4`,
);

// The lock keeps a digest from being written after its session's erasure has looked for it.
const insertStored = statement(`
  WITH session AS (SELECT id FROM "Session" WHERE id = $5 AND "erasedAt" IS NULL FOR SHARE SKIP LOCKED),
  replaced AS (
    DELETE FROM "SessionDigest" WHERE ("runId", seq, name) IN (
      SELECT "runId", seq, name FROM "SessionDigest" WHERE "sessionId" IN (SELECT id FROM session)
        AND large AND (name = $4 AND "runId" < $2 OR NOT starts_with(name, $8)) FOR UPDATE SKIP LOCKED))
  INSERT INTO "SessionDigest" ("workspaceId", "runId", seq, name, "sessionId", value, large)
  SELECT $1, $2, $3, $4, id, $6, $7 FROM session ON CONFLICT DO NOTHING`);

/** Another release may fold an event or word a result otherwise, so each reads only the digests that it stored. */
const releasePrefix = (): string => `${manifest.version} `;

export const digestKeyOf = ({ name }: Digest<unknown>, head: JournalHead): string => `${name} ${keyOf(head)}`;

function cached<Value>(workspaceId: string, digest: Digest<Value>, head: JournalHead): Folded<Value> | undefined {
  return runCache.get(workspaceId, digestKeyOf(digest, head)) as Folded<Value> | undefined;
}

export function cachedDigest<Value>(workspaceId: string, digest: Digest<Value>, head: JournalHead): Value | undefined {
  return cached(workspaceId, digest, head)?.value;
}

const sizes = new WeakMap<object, number>();

/** About the length of its JSON. Successive values share most of their parts. */
export function charsIn(value: unknown): number {
  if (typeof value !== "object" || value === null) return typeof value === "string" ? value.length + 16 : 16;
  const size = sizes.get(value) ?? Object.values(value).reduce<number>((sum, item) => sum + charsIn(item), 16);
  sizes.set(value, size);
  return size;
}

/** The nearest value that this process or the database has, and the heads after it, newest first. */
async function findStart<Value>(
  workspaceId: string,
  digest: Digest<Value>,
  last: JournalHead,
): Promise<{ start?: Folded<Value>; heads: JournalHead[] }> {
  const held = cachedRunAt(workspaceId, last);
  const follows = held?.state.started?.follows;
  const previous = follows && cached(workspaceId, digest, follows);
  if (held && (previous ?? !follows)) return { start: previous, heads: [last] };
  const heads: JournalHead[] = [];
  const name = releasePrefix() + digest.name;
  for (let from: JournalHead | undefined = last; from; ) {
    const rows = await selectHeads([workspaceId, from.runId, from.seq, name, SESSION_LIMITS.headsPerQuery]);
    from = rows.length === SESSION_LIMITS.headsPerQuery ? rows.pop() : undefined;
    for (const { stored, ...head } of rows) {
      const start = cached(workspaceId, digest, head);
      if (start) return { start, heads };
      const [row] = stored ? await selectStored([workspaceId, head.runId, head.seq, name]) : [];
      if (row) return { start: { value: JSON.parse(row.value) as Value, runs: 0, chars: 0 }, heads };
      // If a newer one has replaced it meanwhile, the walk goes on from here.
      if (stored) from = head;
      else heads.push(head);
    }
  }
  return { heads };
}

async function storeIfDue<Value>(
  workspaceId: string,
  { name }: Digest<Value>,
  run: RunState,
  folded: Folded<Value>,
): Promise<Folded<Value>> {
  const { value, runs, chars } = folded;
  const due = runs >= SESSION_LIMITS.runsBetweenStores || chars >= SESSION_LIMITS.charsBetweenStores;
  if (!due || charsIn(value) > SESSION_LIMITS.storedChars) return folded;
  const text = JSON.stringify(value);
  const large = text.length > SESSION_LIMITS.keptChars;
  const prefix = releasePrefix();
  await insertStored([workspaceId, run.id, run.seq, prefix + name, run.created.sessionId, text, large, prefix]).catch(
    (err: unknown) => log.warn({ err, runId: run.id }, "A session's digest could not be stored"),
  );
  return { value, runs: 0, chars: 0 };
}

/** Holds one run's tree at a time, however long the session is. */
async function foldUpTo<Value>(workspaceId: string, digest: PrunedDigest<Value>, last: JournalHead): Promise<Value> {
  const { start, heads } = await findStart(workspaceId, digest, last);
  let folded = start;
  for (const head of heads.toReversed()) {
    const { state, journalChars: chars } = await readRunAt(workspaceId, head);
    const around = new Map<string, RunState>();
    await loadHeads(workspaceId, headsAround(state), around);
    // Only a fork from a child's journal continues something that it does not follow.
    const previous = previousHeadOf(digest, state, around);
    folded ??= { value: previous ? await loadDigest(workspaceId, digest, previous) : digest.empty, runs: 0, chars: 0 };
    const value = digest.extend(folded.value, state, around);
    folded = { value, runs: folded.runs + 1 + around.size, chars: folded.chars + chars };
    if (previous) runCache.delete(workspaceId, digestKeyOf(digest, previous));
    if (head !== heads[0]) continue;
    folded = await storeIfDue(workspaceId, digest, state, { ...folded, value: (await digest.prune?.(value)) ?? value });
  }
  if (!folded) throw new Error(`The session of ${last.runId} has no runs.`);
  runCache.set(workspaceId, digestKeyOf(digest, last), folded, weightOf(charsIn(folded.value) * (digest.weight ?? 1)));
  return folded.value;
}

const loading = processWide("loading-digests", () => new Map<string, Promise<unknown>>());

/** A digest of the runs up to this head, made from the nearest one in memory or in the database. */
export async function loadDigest<Value>(
  workspaceId: string,
  digest: PrunedDigest<Value>,
  head: JournalHead,
): Promise<Value> {
  const known = cached(workspaceId, digest, head);
  if (known) return known.value;
  const key = `${workspaceId} ${digestKeyOf(digest, head)}`;
  const promise = loading.get(key) ?? foldUpTo(workspaceId, digest, head).finally(() => loading.delete(key));
  loading.set(key, promise);
  return promise as Promise<Value>;
}
