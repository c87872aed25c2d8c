import { isBusyError } from "@/lib/db/busy";
import { db } from "@/lib/db/client";
import { willPass } from "@/lib/db/outage";
import { withdrawCalls } from "@/lib/gate/pass";
import type { Author } from "@/lib/journal/events/people";
import { isStuck } from "@/lib/state/stuck";
import { actOnRun } from "../act-on-run";
import type { UnitOfWork } from "../unit-of-work";
import type { Waker } from "../wake";
import { unfinishedChildren } from "./delegation";
import { endUnopened } from "./end-unopened";

/** Acts on a run and then on each unfinished run below it. */
export async function actOnTree(waker: Waker, runId: string, act: (unit: UnitOfWork) => void): Promise<void> {
  const { run } = await actOnRun(waker, runId, (unit) => (unit.state.ended ? undefined : act(unit)));
  for (const child of unfinishedChildren(run.state)) await actOnTree(waker, child.runId, act);
}

/** From this commit on, nothing more is dispatched. The loop ends each run once its calls under way have come back. */
export function cancelTree(waker: Waker, runId: string, by?: Author): Promise<void> {
  return cancel(waker, runId, by, { parentOpened: true });
}

async function cancel(
  waker: Waker,
  runId: string,
  by: Author | undefined,
  { parentOpened }: { parentOpened: boolean },
): Promise<void> {
  const { workspaceId } = waker;
  const cancelled = await actOnRun(waker, runId, (unit) => {
    if (unit.state.ended || unit.state.cancelling) return;
    unit.add("run.cancelling", { by });
    withdrawCalls(unit, "The run was cancelled.");
  }).catch(async (error: unknown) => {
    if (willPass(error) || isBusyError(error)) throw error;
    // No loop can end a run that cannot be read, and a child is read together with its parent.
    const row = await db().run.findFirst({ where: { id: runId, workspaceId } });
    if (!row || (parentOpened && !isStuck(row) && !row.endedAt)) throw error;
    await endUnopened(workspaceId, runId, { stopReason: "cancelled" }, { by });
  });
  if (!cancelled) return cancelChildrenOf(waker, runId, by);
  for (const child of unfinishedChildren(cancelled.run.state)) await cancelTree(waker, child.runId, by);
}

/** Finds them by their rows, for a parent that cannot be opened. */
export async function cancelChildrenOf(waker: Waker, parentId: string, by?: Author): Promise<void> {
  const { workspaceId } = waker;
  const where = { workspaceId, parentId, status: { in: ["queued", "running", "waiting"] } };
  for (const { id } of await db().run.findMany({ where, select: { id: true } }))
    await cancel(waker, id, by, { parentOpened: false });
}
