import { AppError, isAppError, notFound } from "@/lib/base/errors";
import { publish } from "@/lib/db/live";
import { statement } from "@/lib/db/sql";
import type { RunState } from "@/lib/state/run-state";
import { type Action, commit, type Committed } from "./commit";
import type { DatabaseQueries } from "./database-queries";
import { type OpenRun, openRun, type Versions } from "./open";
import type { UnitOfWork } from "./unit-of-work";
import { type Piggyback, type Waker, wakeRun } from "./wake";

/** Each conflict means that someone else's commit went through, so this is reached only by a run in a storm. */
const MAX_ATTEMPTS = 200;

const selectVersions = statement<Versions & { pokes: number }>(`
  SELECT r.seq, r.pokes, w."authorityVersion" FROM "Run" r JOIN "Workspace" w ON w.id = r."workspaceId"
  WHERE r.id = $1 AND r."workspaceId" = $2`);

export async function readVersions(workspaceId: string, runId: string): Promise<Versions & { pokes: number }> {
  const [versions] = await selectVersions([runId, workspaceId]);
  if (!versions) throw notFound("That run");
  return versions;
}

export async function openCurrentRun(workspaceId: string, runId: string, held?: OpenRun): Promise<OpenRun> {
  return openRun(workspaceId, runId, await readVersions(workspaceId, runId), held);
}

/**
 * Appends to a run from outside its loop, and wakes it. `act` sees the run as it is, and is called again if the run
 * moves on before the commit, so it must do nothing but add to the unit of work. What it throws changes nothing.
 */
export async function actOnRun<Result>(
  { workspaceId, scheduler }: Waker,
  runId: string,
  act: Action<Result>,
): Promise<Committed<Result>> {
  let run: OpenRun | undefined;
  for (let attempt = 0; attempt < MAX_ATTEMPTS; attempt++) {
    run = await openCurrentRun(workspaceId, runId, run);
    const committed = await commit(run, act, scheduler);
    if (committed.result !== "ok") continue;
    if (committed.events.length > 0 && !committed.run.state.ended) {
      publish(`run:${runId}`, { poked: true }, { urgent: true });
      wakeRun({ runId }, scheduler);
    }
    return committed;
  }
  throw new AppError("unavailable", "The run is changing too quickly. Try again.");
}

export function requireUnfinished({ state }: UnitOfWork): void {
  if (state.ended) throw new AppError("conflict", "This run has ended.");
  if (state.cancelling) throw new AppError("conflict", "This run is being cancelled.");
}

export interface Acted<Result> {
  state: RunState;
  decision: Result;
}

/**
 * Like `actOnRun`, but if this process can take the run's lease, `act` joins the loop's first commit, which spares a
 * read and a commit. `inLoop` says so. A commit whose answer was lost is tried again, so `act` must know its own
 * events when it meets them, and it may throw an `AppError` only before it adds any.
 */
export async function actAndAdvance<Result>(
  waker: Waker,
  runId: string,
  act: (unit: UnitOfWork, queries: DatabaseQueries, inLoop: boolean) => Result | Promise<Result>,
): Promise<Acted<Result>> {
  const { promise, resolve } = Promise.withResolvers<Acted<Result> | undefined>();
  let made: { decision: Result } | undefined;
  const piggyback: Piggyback = {
    async act(unit, queries) {
      made = undefined;
      try {
        made = { decision: await act(unit, queries, true) };
      } catch (error) {
        // The second try, below, throws it to the caller instead of into the loop.
        if (!isAppError(error)) throw error;
      }
    },
    done: (state) => resolve(state && made && { state, ...made }),
  };
  waker.scheduler?.({ runId, piggyback });
  const acted = waker.scheduler && (await promise);
  if (acted) return acted;
  const { run, decision } = await actOnRun(waker, runId, (unit, queries) => act(unit, queries, false));
  return { state: run.state, decision };
}
