import { db } from "@/lib/db/client";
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
export async function cancelTree(waker: Waker, runId: string, by?: Author): Promise<void> {
  const { workspaceId } = waker;
  const cancelled = await actOnRun(waker, runId, (unit) => {
    if (unit.state.ended || unit.state.cancelling) return;
    unit.add("run.cancelling", { by });
    withdrawCalls(unit, "The run was cancelled.");
  }).catch(async (error: unknown) => {
    // No loop can end a run that cannot be read.
    const row = await db().run.findFirst({ where: { id: runId, workspaceId } });
    if (!row || !(isStuck(row) || row.endedAt)) throw error;
    await endUnopened(workspaceId, runId, { stopReason: "cancelled" }, { by });
  });
  if (!cancelled) return cancelChildrenOf(waker, runId, by);
  for (const child of unfinishedChildren(cancelled.run.state)) await cancelTree(waker, child.runId, by);
}

/** Finds them by their rows, for a parent that cannot be opened. */
export async function cancelChildrenOf(waker: Waker, parentId: string, by?: Author): Promise<void> {
  const { workspaceId } = waker;
  const where = { workspaceId, parentId, status: { in: ["queued", "running", "waiting"] } };
  for (const { id } of await db().run.findMany({ where, select: { id: true } })) await cancelTree(waker, id, by);
}
