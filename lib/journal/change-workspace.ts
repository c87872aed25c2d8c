import { flatMapInTurns } from "@/lib/base/turns";
import { type Transaction, db } from "@/lib/db/client";
import { publish } from "@/lib/db/live";
import { keepTrying, queueFor } from "@/lib/db/lock-queue";
import { connectionOf } from "@/lib/db/sql";
import { readMasker } from "@/lib/db/stored-secrets";
import { appendToWorkspace, changesAuthority } from "./append-to-workspace";
import type { RecordType, WorkspaceEvent, WorkspaceEventType } from "./events/workspace";
import { maskChange } from "./mask-change";
import { tryLockAuthority, tryLockJournal } from "./workspace-locks";

export interface WorkspaceChange<Type extends WorkspaceEventType = WorkspaceEventType> {
  tx: Transaction;
  /** Journals what was changed. The event's type says what that means to runs: see `Bearing`. */
  record: (event: WorkspaceEvent<Type>) => void;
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
    return await commitChange(workspaceId, tryLockAuthority, change);
  } catch (error) {
    throw error instanceof Withheld ? await commitChange(workspaceId, tryLockAuthority, error.instead) : error;
  }
}

/** Like `changeWorkspace`, for what has no bearing on runs. It takes its turn among changes, and calls go on meanwhile. */
export function recordInWorkspace<Result>(
  workspaceId: string,
  change: (context: WorkspaceChange<RecordType>) => Promise<Result>,
): Promise<Result> {
  return commitChange(workspaceId, tryLockJournal, change);
}

type TryLock = typeof tryLockAuthority;

/** `append_to_run` shares the authority's lock, so a dispatch commits either before a change or knowing of it. */
async function withLock<Result>(
  workspaceId: string,
  tryLock: TryLock,
  work: (tx: Transaction) => Promise<Result>,
): Promise<Result> {
  const since = performance.now();
  const attempt = async (tx: Transaction): Promise<{ result: Result } | undefined> =>
    (await tryLock(workspaceId, connectionOf(tx))) ? { result: await work(tx) } : undefined;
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
  tryLock: TryLock,
  change: (context: WorkspaceChange) => Promise<Result>,
): Promise<Result> {
  const events: WorkspaceEvent[] = [];
  const result = await withLock(workspaceId, tryLock, async (tx) => {
    const changed = await change({ tx, record: (event) => events.push(event) });
    if (events.length === 0) return changed;
    const mask = await readMasker(tx, workspaceId);
    const masked = await flatMapInTurns(events, (event) => [maskChange(event, mask)]);
    await appendToWorkspace(connectionOf(tx), workspaceId, masked);
    return changed;
  });
  if (events.length > 0) publish(`workspace:${workspaceId}`, { changed: "configuration" }, { urgent: true });
  if (events.some(changesAuthority)) publish("wake", {}, { urgent: true });
  return result;
}
