import { AppError, notFound } from "@/lib/base/errors";
import { db } from "@/lib/db/client";
import type { StoredEvent } from "@/lib/journal/chain";
import type { RunEvent } from "@/lib/journal/events";
import type { JournalHead } from "@/lib/journal/events/run";
import { readJournalInParts } from "@/lib/journal/read-in-parts";
import { fold, foldJournal } from "@/lib/state/fold";
import { addRelated, headsAround, keyOf } from "@/lib/state/related";
import type { RunState } from "@/lib/state/run-state";
import { runCache, weightOf } from "./run-cache";
import { growBy, type RunSize } from "./run-size";

/** A run's journal up to some event: folded, and with the hash that the next event links to. */
export interface LoadedRun extends RunSize {
  workspaceId: string;
  state: RunState;
  hash: string;
}

/** Parsed events take more room than their text. */
const MEMORY_PER_CHAR = 1.5;

// Keys are run ids, or heads for earlier states.
function keep(key: string, run: LoadedRun): void {
  runCache.set(run.workspaceId, key, run, weightOf(run.chars * MEMORY_PER_CHAR));
}

function cached(workspaceId: string, key: string): LoadedRun | undefined {
  return runCache.get(workspaceId, key) as LoadedRun | undefined;
}

export function remember(run: LoadedRun): LoadedRun {
  if ((cached(run.workspaceId, run.state.id)?.state.seq ?? 0) <= run.state.seq) keep(run.state.id, run);
  return run;
}

/** For after an erasure in a workspace. Tests that stand in for a new process name none. */
export function forgetRuns(workspaceId?: string): void {
  runCache.clear(workspaceId);
}

export function parseEvent({ seq, type, at, payload }: StoredEvent): RunEvent {
  if (payload === null) throw new AppError("conflict", "This run's content has been erased.");
  return { seq, type, at, data: JSON.parse(payload) as unknown } as RunEvent;
}

async function readOn(
  workspaceId: string,
  runId: string,
  from: LoadedRun | undefined,
  through?: number,
): Promise<LoadedRun> {
  // The workspace's own journal is not a run, although it is stored like one.
  if (runId === workspaceId) throw notFound("That run");
  let run = from;
  for await (const stored of readJournalInParts(workspaceId, runId, { after: from?.state.seq, through })) {
    const events = stored.map(parseEvent);
    const state = run ? fold(run.state, events) : foldJournal(runId, events);
    run = { workspaceId, state, hash: stored.at(-1)?.hash ?? "", ...growBy(run, state, events, stored) };
  }
  if (!run) throw notFound("That run");
  return run;
}

/** The run as it is now. With `atLeast`, the sequence number just read from its row, a cached state may spare the query. */
export async function loadRun(
  workspaceId: string,
  runId: string,
  atLeast = Infinity,
  held?: LoadedRun,
): Promise<LoadedRun> {
  const known = [held, cached(workspaceId, runId)].find((run) => run?.state.id === runId);
  // Only a run that has ended can be erased, and a state from before its end finds that out as it reads on.
  if (known?.state.ended && (await isErased(workspaceId, runId))) {
    forgetRuns(workspaceId);
    return readOn(workspaceId, runId, undefined);
  }
  return known && known.state.seq >= atLeast ? known : remember(await readOn(workspaceId, runId, known));
}

export function cachedRunAt(workspaceId: string, head: JournalHead): LoadedRun | undefined {
  const known = cached(workspaceId, keyOf(head)) ?? cached(workspaceId, head.runId);
  return known?.state.seq === head.seq ? known : undefined;
}

/** The run as it was at one event, for a reader that passes through many and keeps none. */
export async function readRunAt(workspaceId: string, head: JournalHead): Promise<LoadedRun> {
  const known = cached(workspaceId, keyOf(head)) ?? cached(workspaceId, head.runId);
  const from = known && known.state.seq <= head.seq ? known : undefined;
  return from?.state.seq === head.seq ? from : readOn(workspaceId, head.runId, from, head.seq);
}

/** The run as it was at one event. */
export async function loadRunAt(workspaceId: string, head: JournalHead): Promise<RunState> {
  const run = await readRunAt(workspaceId, head);
  // An ended run seldom moves on, so the entry under its id is enough.
  if (!run.state.ended || cached(workspaceId, head.runId) !== run) keep(keyOf(head), run);
  return run.state;
}

/** Adds to `related` these journals and all those around them. */
export async function loadHeads(
  workspaceId: string,
  heads: readonly JournalHead[],
  related: Map<string, RunState>,
): Promise<void> {
  await addRelated(related, heads, (head) => loadRunAt(workspaceId, head), headsAround);
}

/** Asks the database, because another process may have erased a run that this one still has in memory. */
export async function isErased(workspaceId: string, runId: string): Promise<boolean> {
  return (await db().event.count({ where: { workspaceId, journalId: runId, seq: 1, payload: null } })) > 0;
}

export async function refuseErased(workspaceId: string, runId: string): Promise<void> {
  if (await isErased(workspaceId, runId)) throw new AppError("conflict", "This run's content has been erased.");
}
