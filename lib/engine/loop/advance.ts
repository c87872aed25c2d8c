import { isAppError, messageOf } from "@/lib/base/errors";
import { inShareOf } from "@/lib/base/fair-share";
import { log } from "@/lib/base/log";
import { takeTurn } from "@/lib/base/turns";
import { publish, subscribe } from "@/lib/db/live";
import { isStorageFault, pauseAfter, untilWritten, willPass } from "@/lib/db/outage";
import { openCalls } from "@/lib/gate/gate";
import { giveUp } from "@/lib/gate/outcome";
import { withdrawCalls } from "@/lib/gate/pass";
import { answerWith } from "@/lib/gate/queries";
import type { RunEvent } from "@/lib/journal/events";
import { isInFlight } from "@/lib/state/call";
import { isInterrupted } from "@/lib/state/run-state";
import { actOnRun, openCurrentRun, readVersions } from "../act-on-run";
import { commit, type Committed } from "../commit";
import { withRoomFor } from "../commit-room";
import { endRun } from "../end";
import { keepLease, type Lease } from "../lease";
import { type OpenRun, openRun } from "../open";
import { type Piggyback, type Scheduler, wakeWorkers } from "../wake";
import { cancelTree } from "./cancel";
import { decide, type Next } from "./decide";
import { reportsOfChildren, unfinishedChildren } from "./delegation";
import { askHarness, heedHarness, releaseHarness } from "./harness";
import { chargeLostStep } from "./lost-step";
import { charsOfAll, countForCommit, nextBatch } from "./result-sizes";
import { sessionTurnOf } from "./session-turn";
import { isSuspect, resting, trySuspect } from "./suspect";
import { markIfUnreadable } from "./unreadable";
import { recordUnsent, withUnsent } from "./unsent";
import { recordResults, Work } from "./work";
import { readStageNews } from "./workflow";

/** How a holder's turn ends: after `ms` no new step begins, and on `stop` a model call is given up too. */
export interface Slice {
  ms: number;
  stop?: AbortSignal;
  piggyback?: Piggyback;
  /** For the runs that its commits wake: children, followups and its parent. */
  scheduler?: Scheduler;
}

/** About two minutes' worth. In an outage, a holder with something in hand has no such bound. */
const MAX_RETRIES = 80;
const FAULTS_BEFORE_ENDING = 5;

/** Advances a run until it waits, ends, or its time slice is over. Never throws. */
export function advance(lease: Lease, slice: Slice): Promise<void> {
  return inShareOf(lease.workspaceId, () => holdLease(lease, slice));
}

async function holdLease(lease: Lease, slice: Slice): Promise<void> {
  const work = new Work(slice);
  const giveUpStep = (): void => work.abort("planner");
  const unsubscribe = subscribe(`run:${lease.runId}`, (hint) => "poked" in hint && work.markOutdated());
  const stopRenewing = keepLease(lease, () => work.markOutdated());
  slice.stop?.addEventListener("abort", giveUpStep);
  function takeSlice(): Promise<void> {
    const endsAt = performance.now() + slice.ms;
    return persevere(lease, work, () => performance.now() < endsAt && !slice.stop?.aborted);
  }
  try {
    if (!isSuspect(lease)) return await takeSlice();
    // A request does not wait for a suspect's turn.
    work.piggyback?.done();
    work.piggyback = undefined;
    await trySuspect(lease, slice.stop, takeSlice);
  } catch (err) {
    log.error({ err, runId: lease.runId }, "A run could not be advanced, and is left for another attempt");
    await markIfUnreadable(lease);
  } finally {
    stopRenewing();
    unsubscribe();
    slice.stop?.removeEventListener("abort", giveUpStep);
  }
}

/** The loop: decide, commit, and only then perform. */
async function loop(lease: Lease, work: Work, mayPlan: () => boolean, opened: OpenRun): Promise<void> {
  let run = opened;
  for (;;) {
    await takeTurn();
    const committed = await decideAndCommit(lease, work, mayPlan(), run);
    if (committed.result === "lease") return handOver(lease, work);
    if (committed.result === "ok") {
      const { decision } = committed;
      run = committed.run;
      work.start(committed);
      if (decision.abort === "everything" || isInterrupted(run.state)) await cancelChildren(run);
      if (run.state.ended) await releaseHarness(run);
      if (decision.sleep) return decision.until <= run.state.at || work.outdated ? wakeWorkers() : undefined;
      await resting(lease, run.state.steps, () => work.pause(decision.until));
    }
    if (committed.result !== "ok" || work.outdated) run = await reopen(lease, work, run);
  }
}

async function decideAndCommit(
  lease: Lease,
  work: Work,
  mayPlan: boolean,
  run: OpenRun,
): Promise<Committed<Next> | { result: "lease" | "conflict" | "authority" }> {
  const sessionTurn = run.state.started ? undefined : await sessionTurnOf(run, lease.position);
  const children = (await reportsOfChildren(run)).map((report) => ({ report }));
  const stageNews = await readStageNews(run);
  const harness = await askHarness(run);
  // Taken together, so that each call is either in hand or among the results.
  const { results, inHand } = nextBatch(work.results, work.context.inHand);
  const context = { ...work.context, inHand, mayPlan, sessionTurn, stageNews };
  let events: readonly RunEvent[] = [];
  const committed = await withRoomFor(run.workspaceId, charsOfAll([...results, ...children]), () =>
    commit(
      run,
      async (unit, queries) => {
        events = unit.events;
        if (lease.unsent) recordUnsent(unit, lease.unsent);
        if (lease.lostStep) chargeLostStep(unit, lease);
        if (work.piggyback) await work.piggyback.act(unit, queries);
        recordResults(unit, [...results, ...children]);
        if (results.some((result) => "plan" in result)) unit.reservedUsd = 0;
        if (harness) heedHarness(unit, harness);
        return answerWith(queries, decide(unit, context));
      },
      work.scheduler,
      {
        leaseEpoch: lease.epoch,
        sleepAfter: ({ sleep, until }) =>
          sleep ? { until: until === Infinity ? null : new Date(until), pokes: lease.pokes } : undefined,
      },
    ),
  ).catch((error: unknown) => {
    lease.unsent = withUnsent(lease.unsent, events);
    throw error;
  });
  if (committed.result === "ok") {
    lease.unsent = undefined;
    lease.lostStep = false;
    work.results.splice(0, results.length);
    work.piggyback?.done(committed.run.state);
    work.piggyback = undefined;
  }
  return committed;
}

async function reopen(lease: Lease, work: Work, held?: OpenRun): Promise<OpenRun> {
  work.outdated = false;
  const versions = await readVersions(lease.workspaceId, lease.runId);
  lease.pokes = versions.pokes;
  return openRun(lease.workspaceId, lease.runId, versions, held);
}

async function cancelChildren({ workspaceId, state }: OpenRun): Promise<void> {
  for (const { runId } of unfinishedChildren(state)) await cancelTree({ workspaceId }, runId);
}

/** Writes what calls have brought back, with no lease. Gives how many of the results it has seen. */
async function writeReports({ workspaceId, runId }: Lease, work: Work, seen = 0): Promise<number> {
  const results = work.results.slice(seen);
  for (const reports = results.filter((result) => ("report" in result)); reports.length > 0; ) {
    const batch = reports.splice(0, countForCommit(reports));
    const write = (): Promise<unknown> => actOnRun({ workspaceId }, runId, (unit) => recordResults(unit, batch));
    await untilWritten(() => withRoomFor(workspaceId, charsOfAll(batch), write));
  }
  return seen + results.length;
}

/** Another process holds the run now. What this one's calls bring back is evidence all the same. */
async function handOver(lease: Lease, work: Work): Promise<void> {
  work.abort("everything");
  for (let seen = 0; work.busy || seen < work.results.length; ) {
    work.outdated = false;
    await work.pause(Infinity, seen);
    seen = await writeReports(lease, work, seen);
  }
}

/** Rides out a database that is away or cannot write. Any other fault that keeps coming ends this run alone. */
async function persevere(lease: Lease, work: Work, mayPlan: () => boolean): Promise<void> {
  const { workspaceId, runId } = lease;
  for (let first = true, retries = 0, outages = 0, faults = 0, seq = 0; ; first = false) {
    let run: OpenRun | undefined;
    try {
      run = first ? await openRun(workspaceId, runId, lease) : await reopen(lease, work);
      return await loop(lease, work, mayPlan, run);
    } catch (err) {
      // Only faults with no commit between them count: those of a flaky link do not add up.
      if (run && run.state.seq !== seq) [retries, outages, faults, seq] = [0, 0, 0, run.state.seq];
      const passing = willPass(err);
      if (isAppError(err) && !run) throw err;
      if (passing) outages++;
      if (retries >= MAX_RETRIES) {
        const inHand = work.busy || work.results.length > 0;
        if (!inHand || retries - outages >= MAX_RETRIES) throw err;
        work.piggyback?.done();
        work.piggyback = undefined;
      }
      if (isStorageFault(err)) publish("storageFault", {});
      if (!passing || retries === 0) log.warn({ err, runId }, "A step failed, and is tried again");
      if (run && !passing && ++faults > FAULTS_BEFORE_ENDING && !work.busy) {
        // The fault may lie in one of the reports, and otherwise they are not lost over it.
        await writeReports(lease, work).catch(() => undefined);
        return untilWritten(() => endAfterFault(lease, err));
      }
      await pauseAfter(passing ? retries++ : Math.min(retries++, 1));
    }
  }
}

async function endAfterFault({ workspaceId, runId }: Lease, err: unknown): Promise<void> {
  const reason = `Reins could not go on with this run: ${messageOf(err)}`;
  await cancelChildren(await openCurrentRun(workspaceId, runId));
  await actOnRun({ workspaceId }, runId, (unit) => {
    if (unit.state.ended) return;
    unit.reservedUsd = 0;
    withdrawCalls(unit, reason);
    for (const call of openCalls(unit).filter(isInFlight)) giveUp(unit, call, reason);
    endRun(unit, { stopReason: "errors", reason });
  });
}
