import { clock } from "@/lib/base/clock";
import { COMMIT_LOCK_WAIT_MS, SILENT_COMMIT_MS } from "@/lib/base/limits/operations";
import { isBusyError, isLockRefusal } from "@/lib/db/busy";
import { publish } from "@/lib/db/live";
import { type SqlConnection, connectionOf, statement, withLateTransaction } from "@/lib/db/sql";
import { appendToRun, type RunChange } from "@/lib/journal/append";
import { chain } from "@/lib/journal/chain";
import { changeWorkspace, type WorkspaceChange } from "@/lib/journal/change-workspace";
import type { RunEvent } from "@/lib/journal/events";
import { isRoomRefusal } from "@/lib/journal/room";
import type { AppendResult } from "@/lib/journal/send-append";
import { untilUnchanging } from "@/lib/journal/workspace-locks";
import { reservedBy } from "@/lib/state/model-requests";
import { originRules } from "@/lib/state/origins";
import { ancestryOf, statusOf } from "@/lib/state/run-state";
import { untriedStatements } from "@/lib/state/sql-trial";
import { createRun } from "./create";
import { DatabaseQueries } from "./database-queries";
import { haltNotice } from "./halt-notice";
import type { Lease } from "./lease";
import { countEarlierCalls } from "./limits/count-earlier-calls";
import { type LoadedRun, remember } from "./load";
import type { OpenRun } from "./open";
import { lacksDigests } from "./related-runs";
import { rowsOf } from "./rows";
import { growBy } from "./run-size";
import { UnitOfWork } from "./unit-of-work";
import { type Scheduler, wakeRun } from "./wake";

export interface Committed<Decision> {
  result: "ok";
  run: OpenRun;
  events: readonly RunEvent[];
  decision: Decision;
}

/** Adds to one commit. It is called again if the commit is refused, so it must do nothing else. */
export type Action<Result> = (unit: UnitOfWork, queries: DatabaseQueries) => Result | Promise<Result>;

type Refused = { result: Exclude<AppendResult, "ok" | "doubt"> };

export interface Holder<Decision> {
  leaseEpoch: number;
  sleepAfter: (decision: Decision) => RunChange["sleep"];
}

// Leases do not cover locks. Without these bounds, one frozen process would stop a whole workspace until it woke.
const BEGIN = `BEGIN; SET LOCAL idle_in_transaction_session_timeout = ${SILENT_COMMIT_MS};
  SET LOCAL lock_timeout = ${COMMIT_LOCK_WAIT_MS}`;

/**
 * Decides on a run and commits what was decided, unless the run or the authority has moved on, or other runs have
 * taken the room that it needs. The loop passes its `holder`; people's actions come without one.
 */
export async function commit<Decision>(
  run: OpenRun,
  act: Action<Decision>,
  scheduler?: Scheduler,
  holder?: Holder<Decision>,
): Promise<Committed<Decision> | Refused> {
  if (!originRules(run.state).rehearsal) await countEarlierCalls(run.authority, run.scope.levels);
  const attempt = await withLateTransaction(
    async (transaction) => {
      const unit = new UnitOfWork(run, clock.now());
      const queries = new DatabaseQueries(unit, transaction);
      const decision = await run.related.attempt(() => act(unit, queries));
      const written = await write(run, unit, queries, holder?.leaseEpoch, holder?.sleepAfter(decision)).catch(
        (error: unknown): Refused => {
          if (!isRoomRefusal(error)) throw error;
          queries.forgetBudgets();
          return { result: "conflict" };
        },
      );
      return { unit, decision, written };
    },
    ({ written }) => written.result === "ok",
    BEGIN,
  )
    .catch((error: unknown) => {
      if (!isLockRefusal(error)) throw error;
      return untilUnchanging(run.workspaceId);
    })
    .catch((error: unknown) => {
      // A request gives up at the bound. The loop may have a result in hand, so it starts again.
      if (!holder || !isBusyError(error)) throw error;
    })
    .catch((error: unknown) => {
      if (!lacksDigests(error)) throw error;
      return "lacking" as const;
    });
  if (attempt === "lacking") {
    // Only now, when no connection is held.
    await run.related.loadLacking();
    return commit(run, act, scheduler, holder);
  }
  if (!attempt) return { result: "conflict" };
  const { unit, decision, written } = attempt;
  if (written.result !== "ok") return written;
  remember(written.run);
  announce(run, written, scheduler);
  for (const created of written.created) announceNewRun(created, scheduler);
  return { result: "ok", run: { ...run, ...written.run }, events: unit.events, decision };
}

/** An append never changes a row's effect, since only a statement's preview can. */
const markDestructive = statement(`UPDATE "Invocation" SET effect = 'destructive' WHERE id = ANY($1)`);

interface Written {
  result: "ok";
  run: LoadedRun;
  change?: RunChange;
  events: readonly RunEvent[];
  created: LoadedRun[];
}

async function write(
  run: OpenRun,
  unit: UnitOfWork,
  queries: DatabaseQueries,
  leaseEpoch: number | undefined,
  sleep: RunChange["sleep"],
): Promise<Written | Refused> {
  const { workspaceId, hash, chars, journalChars } = run;
  const { id, seq } = run.state;
  const { transaction } = queries;
  const { state, events, reservedUsd, newRuns } = unit;
  if (events.length === 0 && !sleep && reservedUsd === undefined) {
    return { result: "ok", run: { workspaceId, state: run.state, hash, chars, journalChars }, events, created: [] };
  }
  const stored = chain({ workspaceId, journalId: id, seq, hash }, events);
  unit.hash = stored.at(-1)?.hash;
  const rows = rowsOf(workspaceId, state, events, run.authority.announcesCompletions);
  const halt = haltNotice(unit);
  // A relayed request holds no lease, so its reserve lasts while the run sleeps.
  const forStep = sleep ? 0 : reservedUsd;
  const change = {
    ...rows,
    ...(halt && { notices: [...(rows.notices ?? []), halt] }),
    run: {
      ...rows.run,
      ...(forStep !== undefined && {
        reservedUsd: forStep + reservedBy(state),
        askingModel: unit.askingModel && !sleep,
      }),
    },
    at: new Date(unit.now),
    events: stored,
    room: queries.roomNeeded(),
    unlessInDoubt: queries.inDoubt.assumptions(),
    sleep,
  };
  const untried = untriedStatements(state, events);
  const connection = newRuns.length > 0 || untried.length > 0 ? await transaction.begin() : transaction.current();
  const append = (on: SqlConnection | undefined): Promise<AppendResult> =>
    appendToRun(workspaceId, id, { seq, leaseEpoch, authorityVersion: run.authority.version }, change, on);
  const result = await (unit.workspaceChange
    ? appendWith(workspaceId, unit.workspaceChange, append)
    : append(connection));
  if (result === "doubt") queries.inDoubt.stopAssuming();
  if (result !== "ok") return { result: result === "doubt" ? "conflict" : result };
  if (untried.length > 0) await markDestructive([untried], connection);
  const created: LoadedRun[] = [];
  for (const other of newRuns) {
    // Whatever a run starts works for the same person.
    const inheriting = { ...other, created: { ...other.created, endUser: state.endUser } };
    const made = await createRun(run.authority, inheriting, unit.now, connection);
    if (!made) return { result: "authority" };
    created.push(made);
  }
  return {
    result,
    run: { workspaceId, state, hash: stored.at(-1)?.hash ?? hash, ...growBy(run, state, events, stored) },
    change,
    events,
    created,
  };
}

/** Appends to a run and changes its workspace in one transaction. */
function appendWith(
  workspaceId: string,
  apply: (change: WorkspaceChange) => Promise<void>,
  append: (on: SqlConnection) => Promise<AppendResult>,
): Promise<AppendResult> {
  return changeWorkspace(workspaceId, async (change) => {
    const result = await append(connectionOf(change.tx));
    if (result === "ok") await apply(change);
    return result;
  });
}

export function announceNewRun(run: LoadedRun, scheduler?: Scheduler, lease?: Lease): void {
  remember(run);
  if (run.state.endUser) publish(`session:${run.state.created.sessionId}`, {});
  publish(`workspace:${run.workspaceId}`, { changed: "runs" });
  wakeRun({ runId: run.state.id, lease }, scheduler);
}

/** Tells whoever watches, here or in another process, what a commit has changed. */
function announce(
  before: OpenRun,
  { run: { state, workspaceId }, change, events }: Written,
  scheduler?: Scheduler,
): void {
  if (!change || events.length === 0) return;
  const settled = state.waiting !== undefined || state.ended !== undefined;
  // A gateway client's request is held until its call closes, perhaps in another process.
  const answered = originRules(state).planner === "client" && before.state.open.some((id) => !state.open.includes(id));
  publish(`run:${state.id}`, { seq: state.seq, ...(settled && { settled }) }, { urgent: settled || answered });
  if (state.endUser) publish(`session:${state.created.sessionId}`, {});
  // An ended run has no stream, and a late response or a resolution can still reach it.
  if (statusOf(before.state) !== statusOf(state) || before.state.ended)
    publish(`workspace:${workspaceId}`, { changed: "runs" });
  if (
    change.approvals ||
    change.notices ||
    events.some(({ type }) => type === "call.resolved" || type === "message.delivered")
  ) {
    publish(`workspace:${workspaceId}`, { changed: "inbox" });
  }
  const runnerIds = new Set(
    state.open
      .map((id) => state.calls.get(id)?.dispatch?.venue)
      .flatMap((venue) => (venue?.kind === "runner" ? [venue.runnerId] : [])),
  );
  for (const runnerId of runnerIds) publish(`runner:${runnerId}`, {}, { urgent: true });
  const justEnded = state.ended && !before.state.ended;
  const parent = ancestryOf(state).at(-2);
  if (justEnded && parent) {
    publish(`run:${parent}`, { poked: true });
    wakeRun({ runId: parent }, scheduler);
  }
  // The next run of the session, or a notice, may be due.
  if (justEnded || change.notices) publish("wake", {});
}
