import type { JournalHead } from "@/lib/journal/events/run";
import type { Digest } from "./digest";
import { callsById, type RunState } from "./run-state";
import { endedStageHeads, stagesBefore } from "./stages";

/**
 * Other runs, each folded up to the event at which this run's journal names it. A run knows of its session only
 * through such heads, so anyone holding the journals can work out exactly what a verdict saw.
 */
export interface Related extends ReadonlyMap<string, RunState> {
  /** Given by a holder that has only the runs around its own, and digests of the earlier ones. */
  digestAt?<Value>(digest: Digest<Value>, head: JournalHead): Value;
}

export function keyOf({ runId, seq }: JournalHead): string {
  return `${runId}:${seq}`;
}

/** Its parent, or its workflow's run. */
export function headAboveOf({ created: { origin } }: RunState): JournalHead | undefined {
  return origin.kind === "parent" || origin.kind === "stage" ? origin.head : undefined;
}

/** The run whose evidence this one starts from: the one above it, or the one that it follows in the session. */
export function predecessorOf(state: RunState): JournalHead | undefined {
  return headAboveOf(state) ?? state.started?.follows;
}

function retriedBy({ created, started }: RunState): JournalHead | undefined {
  return created.workflow && started?.follows;
}

export function finishedChildrenOf(state: RunState): JournalHead[] {
  return callsById(state, state.delegations).flatMap((call) => call.evidence?.child ?? []);
}

/** The journals that this one names directly, but for the conversation that it continues. */
export function headsAround(state: RunState): JournalHead[] {
  const { origin } = state.created;
  const recorded = "recorded" in origin ? origin.recorded : [];
  return [
    headAboveOf(state) ?? retriedBy(state) ?? [],
    recorded,
    finishedChildrenOf(state),
    endedStageHeads(state),
  ].flat();
}

/** Every journal that this one names directly. */
export function headsNamedBy(state: RunState): JournalHead[] {
  return [predecessorOf(state) ?? [], headsAround(state)].flat();
}

export function relatedRun(related: Related, head: JournalHead): RunState {
  const state = related.get(keyOf(head));
  if (!state) throw new Error(`The journal of ${head.runId} up to event ${head.seq} is missing.`);
  return state;
}

/** The run that a rehearsal repeats. */
export function recordingOf({ created: { origin } }: RunState, related: Related): RunState | undefined {
  return "recorded" in origin ? relatedRun(related, origin.recorded) : undefined;
}

/** A run with its finished children, and theirs. */
export function treeOf(state: RunState, related: Related): RunState[] {
  return [state, ...finishedChildrenOf(state).flatMap((head) => treeOf(relatedRun(related, head), related))];
}

/** A run and those before it, oldest first. `previous` gives the head that each one continues. */
export function chainOf(state: RunState, related: Related, previous = predecessorOf): RunState[] {
  const chain = [state];
  for (let head = previous(state); head; ) {
    const earlier = relatedRun(related, head);
    chain.push(earlier);
    head = previous(earlier);
  }
  return chain.reverse();
}

/** A run and those above it, from the top down. */
export function lineOf(state: RunState, related: Related): RunState[] {
  return chainOf(state, related, headAboveOf);
}

/** Where the session stood before the run at the top of this one's tree. */
export function earlierHeadOf(state: RunState, related: Related): JournalHead | undefined {
  return lineOf(state, related)[0]?.started?.follows;
}

/** The ended runs of one stage, in a workflow's run and in those that it retries. */
export function attemptsAt(stage: string, workflow: RunState, related: Related): RunState[] {
  return chainOf(workflow, related, retriedBy).flatMap(({ stages }) => {
    const { run, kept } = stages?.get(stage) ?? {};
    return run && !kept ? [relatedRun(related, run)] : [];
  });
}

// What a stage starts from never changes.
const upstream = new WeakMap<RunState["created"], RunState[]>();

/**
 * For a stage: the runs of the stages before it and its own earlier attempts, with all that those knew. Stages beside
 * it are left out, so what it knows does not depend on which was faster.
 */
export function upstreamOf({ created }: RunState, related: Related): RunState[] {
  const { origin } = created;
  if (origin.kind !== "stage") return [];
  let runs = upstream.get(created);
  if (!runs) {
    const workflow = relatedRun(related, origin.head);
    const ids = [...stagesBefore(workflow.created.workflow?.stages ?? [], origin.stage), origin.stage];
    const all = ids
      .flatMap((id) => attemptsAt(id, workflow, related))
      .flatMap((run) => [...upstreamOf(run, related), ...treeOf(run, related)]);
    runs = [...new Map(all.map((run) => [run.id, run])).values()];
    upstream.set(created, runs);
  }
  return runs;
}

/** The runs of its own tree that this one knows of, itself included. With the earlier ones, they are its session. */
export function runsAround(state: RunState, related: Related): RunState[] {
  return lineOf(state, related).flatMap((run) => [...upstreamOf(run, related), ...treeOf(run, related)]);
}

/**
 * Adds to `related` these journals and all that they name in turn. If `load`
 * gives nothing for one of them, as for an erased run, nothing is added and the result is false.
 */
export async function addRelated(
  related: Map<string, RunState>,
  heads: readonly JournalHead[],
  load: (head: JournalHead) => RunState | undefined | Promise<RunState | undefined>,
  namedBy = headsNamedBy,
): Promise<boolean> {
  const found = new Map<string, RunState>();
  const wanted = [...heads];
  for (let head = wanted.pop(); head; head = wanted.pop()) {
    if (related.has(keyOf(head)) || found.has(keyOf(head))) continue;
    const state = await load(head);
    if (!state) return false;
    found.set(keyOf(head), state);
    wanted.push(...namedBy(state));
  }
  for (const [key, state] of found) related.set(key, state);
  return true;
}
