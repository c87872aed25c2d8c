import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import type { Job } from "@/lib/db/jobs";
import { beginWithLock } from "@/lib/db/lock-queue";
import { type SqlConnection, statement, withLateTransaction } from "@/lib/db/sql";
import { auditKey } from "./audit-key";
import { addLeaf, rootOf } from "./merkle";
import { type Checkpoint, leafHashOf, signCheckpoint } from "./statements";
import { frontierAt } from "./tree";

interface Head {
  journalId: string;
  seq: number;
  hash: string;
  hasLeaf: boolean;
}

const tryLockLog = statement(`SELECT WHERE pg_try_advisory_xact_lock(hashtextextended($1 || ':log', 0))`);

// One statement sees one moment. So whatever a sealed event names, the same checkpoint covers too.
const selectHeads = statement<Head>(`
  SELECT e."journalId", e.seq, encode(e.hash, 'hex') AS hash,
    EXISTS (SELECT FROM "Leaf" l WHERE l."journalId" = e."journalId" AND l.seq = e.seq) AS "hasLeaf"
  FROM (
    SELECT id, "journalSeq" AS seq FROM "Workspace" WHERE id = $1 AND "sealedSeq" < "journalSeq"
    UNION ALL SELECT id, seq FROM "Run" WHERE "workspaceId" = $1 AND "sealedSeq" = 0
  ) head JOIN "Event" e ON e."journalId" = head.id AND e.seq = head.seq
  ORDER BY e."journalId"`);

const selectLatest = statement<Omit<Checkpoint, "at"> & { at: Date }>(
  `SELECT "workspaceId", size, root, at, key, signature FROM "Checkpoint" WHERE "workspaceId" = $1 ORDER BY size DESC LIMIT 1`,
);

const insertLeaves = statement(`
  INSERT INTO "Leaf" ("workspaceId", index, "journalId", seq, hash, subtrees)
  SELECT $1, index, "journalId", seq, decode(hash, 'hex'), decode(subtrees, 'hex')
  FROM json_to_recordset($2) AS leaf(index int, "journalId" text, seq int, hash text, subtrees text)`);

const insertCheckpoint = statement(
  `INSERT INTO "Checkpoint" ("workspaceId", size, root, at, key, signature) VALUES ($1, $2, $3, $4, $5, $6)`,
);

// A row that is busy or has moved on stays unmarked, and is looked at again next time. So no run waits for the sealer.
const markSealed = statement(`
  WITH head AS (SELECT * FROM unnest($1::text[], $2::int[]) AS head(id, seq)),
  runs AS (
    UPDATE "Run" SET "sealedSeq" = seq
    WHERE id IN (SELECT id FROM "Run" JOIN head USING (id, seq) FOR NO KEY UPDATE OF "Run" SKIP LOCKED))
  UPDATE "Workspace" SET "sealedSeq" = "journalSeq" WHERE id IN (
    SELECT w.id FROM "Workspace" w JOIN head ON head.id = w.id AND head.seq = w."journalSeq"
    FOR NO KEY UPDATE OF w SKIP LOCKED)`);

async function extendLog(workspaceId: string, heads: readonly Head[], on: SqlConnection): Promise<Checkpoint> {
  const [latest] = await selectLatest([workspaceId], on);
  if (latest && heads.length === 0) return { ...latest, at: latest.at.toISOString() };
  const frontier = await frontierAt(workspaceId, latest?.size ?? 0, on);
  // Signing a log that was changed behind our back would vouch for the change.
  if (latest && rootOf(frontier.subtrees) !== latest.root)
    throw new AppError(
      "unavailable",
      "The workspace's log no longer matches its latest checkpoint, so nothing more is sealed.",
    );
  const leaves = heads.map((head) => ({
    ...head,
    index: frontier.size,
    subtrees: addLeaf(frontier, leafHashOf({ workspaceId, ...head })).join(""),
  }));
  const at = new Date(Math.max(clock.now(), latest?.at.getTime() ?? 0)).toISOString();
  const signed = signCheckpoint(auditKey(), { workspaceId, size: frontier.size, root: rootOf(frontier.subtrees), at });
  await insertLeaves([workspaceId, JSON.stringify(leaves)], on);
  await insertCheckpoint([workspaceId, signed.size, signed.root, at, signed.key, signed.signature], on);
  return signed;
}

async function seal(workspaceId: string): Promise<Checkpoint> {
  const { heads, checkpoint } = await withLateTransaction(async (transaction) => {
    const take = async (on: SqlConnection): Promise<boolean> => (await tryLockLog([workspaceId], on)).length > 0;
    const on = await beginWithLock(transaction, `log:${workspaceId}`, take);
    const found = await selectHeads([workspaceId], on);
    return {
      heads: found,
      checkpoint: await extendLog(
        workspaceId,
        found.filter(({ hasLeaf }) => !hasLeaf),
        on,
      ),
    };
  });
  if (heads.length > 0) await markSealed([heads.map(({ journalId }) => journalId), heads.map(({ seq }) => seq)]);
  return checkpoint;
}

const turns = processWide("sealing", () => new Map<string, { started: boolean; done: Promise<Checkpoint> }>());

/** Gives a checkpoint that covers all that was committed before this call. Callers that arrive together share one. */
export function sealWorkspace(workspaceId: string): Promise<Checkpoint> {
  const last = turns.get(workspaceId);
  if (last && !last.started) return last.done;
  const turn = {
    started: false,
    done: Promise.allSettled([last?.done]).then(async (): Promise<Checkpoint> => {
      turn.started = true;
      try {
        return await seal(workspaceId);
      } finally {
        if (turns.get(workspaceId) === turn) turns.delete(workspaceId);
      }
    }),
  };
  turns.set(workspaceId, turn);
  return turn.done;
}

const selectUnsealed = statement<{ id: string }>(`
  SELECT id FROM "Workspace" WHERE "sealedSeq" < "journalSeq" UNION SELECT "workspaceId" FROM "Run" WHERE "sealedSeq" = 0`);

export const sealJob: Job = {
  name: "seal-journals",
  cron: "* * * * *",
  retries: 0,
  async run(_data, { signal }) {
    for (const { id } of await selectUnsealed([])) {
      if (signal.aborted) return;
      await sealWorkspace(id).catch((err: unknown) =>
        log.error({ err, workspaceId: id }, "A workspace could not be sealed"),
      );
    }
  },
};
