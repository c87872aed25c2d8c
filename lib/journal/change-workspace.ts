import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { type Transaction, db } from "@/lib/db/client";
import { publish } from "@/lib/db/live";
import { keepTrying, queueFor } from "@/lib/db/lock-queue";
import { connectionOf } from "@/lib/db/sql";
import { readMasker } from "@/lib/db/stored-secrets";
import { GENESIS_HASH, chain } from "./chain";
import type { WorkspaceEvent } from "./events/workspace";
import { maskChange } from "./mask-change";
import { tryLockAuthority } from "./workspace-locks";

export interface WorkspaceChange {
  tx: Transaction;
  /** Journals what was changed. A change that records nothing leaves the authority version as it was. */
  record: (event: WorkspaceEvent) => void;
}

/** Thrown inside a change to undo it. `instead` is then committed as a change of its own, and gives the caller's error. */
export class Withheld extends Error {
  readonly instead: (context: WorkspaceChange) => Promise<Error>;

  constructor(instead: Withheld["instead"]) {
    super("The change was withheld.");
    this.instead = instead;
  }
}

const CHANGE_TIMEOUT_MS = 60_000;

/**
 * The one way to change configuration or membership. Changes to a workspace go one at a time, and no call is dispatched
 * meanwhile, so do any slow work (such as asking an MCP server) before. `change` may itself create the workspace.
 */
export async function changeWorkspace<Result>(
  workspaceId: string,
  change: (context: WorkspaceChange) => Promise<Result>,
): Promise<Result> {
  try {
    return await commitChange(workspaceId, change);
  } catch (error) {
    throw error instanceof Withheld ? await commitChange(workspaceId, error.instead) : error;
  }
}

/** `append_to_run` shares this lock, so a dispatch commits either before the change or knowing of it. */
async function withAuthorityLocked<Result>(
  workspaceId: string,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const since = performance.now();
  const attempt = async (tx: Transaction): Promise<{ result: Result } | undefined> =>
    (await tryLockAuthority(workspaceId, connectionOf(tx))) ? { result: await work(tx) } : undefined;
  const leaveQueue = await queueFor(`authority:${workspaceId}`);
  try {
    const options = { timeout: CHANGE_TIMEOUT_MS, maxWait: CHANGE_TIMEOUT_MS };
    return (await keepTrying(() => db().$transaction(attempt, options), since)).result;
  } finally {
    leaveQueue();
  }
}

async function commitChange<Result>(
  workspaceId: string,
  change: (context: WorkspaceChange) => Promise<Result>,
): Promise<Result> {
  const events: WorkspaceEvent[] = [];
  const result = await withAuthorityLocked(workspaceId, async (tx) => {
    const changed = await change({ tx, record: (event) => events.push(event) });
    if (events.length > 0) await appendToWorkspace(tx, workspaceId, events);
    return changed;
  });
  if (events.length > 0) {
    publish(`workspace:${workspaceId}`, { changed: "configuration" }, { urgent: true });
    publish("wake", {}, { urgent: true });
  }
  return result;
}

async function appendToWorkspace(tx: Transaction, workspaceId: string, events: WorkspaceEvent[]): Promise<void> {
  const at = clock.date();
  const last = await tx.event.findFirst({
    where: { journalId: workspaceId },
    orderBy: { seq: "desc" },
    select: { seq: true, hash: true },
  });
  const hash = last ? Buffer.from(last.hash).toString("hex") : GENESIS_HASH;
  const mask = await readMasker(tx, workspaceId);
  const stored = chain(
    { workspaceId, journalId: workspaceId, seq: last?.seq ?? 0, hash },
    events.map((event) => ({ ...maskChange(event, mask), at: at.getTime() })),
  );
  await tx.$executeRaw`SELECT insert_events(${workspaceId}, ${workspaceId}, ${JSON.stringify(stored)}::jsonb)`;
  await tx.workspace.update({
    where: { id: workspaceId },
    data: { journalSeq: { increment: stored.length }, authorityVersion: { increment: 1 } },
  });
  // A waiting run may now be free to go on, or have a card that must be withdrawn. It shows one cause of
  // several, and `child` only when it has no other. They wake in batches, so that new work does not queue behind all.
  await tx.$executeRaw`
    UPDATE "Run" r SET "wakeAt" = least("wakeAt", ${at}::timestamptz + second * interval '1 second'), pokes = pokes + 1
    FROM (
      SELECT id, (row_number() OVER (ORDER BY id DESC) - 1) / ${RUN_LIMITS.wokenPerSecond}::int AS second FROM "Run"
      WHERE "workspaceId" = ${workspaceId} AND status = 'waiting' AND "waitingOn" <> 'child') waiting
    WHERE r.id = waiting.id AND r."endedAt" IS NULL`;
}
