import { db } from "@/lib/db/client";
import { isChange } from "@/lib/state/call";
import { changesInWords } from "@/lib/state/changes-in-words";
import type { Steerer } from "@/lib/journal/events/people";
import { loadRelated } from "@/lib/engine/related-runs";
import { loadRun } from "@/lib/engine/load";
import { callsById, type RunState } from "@/lib/state/run-state";
import { merged, peopleOf } from "@/lib/state/people";
import { labelsOf } from "@/lib/state/past";

/**
 * What a session changed after one event of a run, in words for a fork from that event. Going back in a conversation
 * undoes nothing. The arguments quoted may come from marked content, so the session's labels and people go with them.
 */
export async function effectsSince(
  workspaceId: string,
  run: RunState,
  seq: number,
): Promise<{ told?: string; labels?: string[]; shapedBy?: Steerer[] }> {
  const rows = await db().run.findMany({
    where: { workspaceId, sessionId: run.created.sessionId, id: { gt: run.id } },
    select: { id: true, lineage: true },
    orderBy: { id: "asc" },
  });
  const earlierChildren = callsById(run, run.delegations)
    .filter((call) => (call.settled?.seq ?? Infinity) <= seq)
    .map((call) => call.evidence?.child?.runId);
  // Only what is quoted is kept, since the session may go on for thousands of runs.
  const calls = [...run.calls.values()].filter((call) => (call.settled?.seq ?? Infinity) > seq);
  const labels = new Set(labelsOf(run, await loadRelated(workspaceId, run)));
  let people = peopleOf([run]);
  for (const { id, lineage } of rows) {
    if (lineage.some((ancestor) => earlierChildren.includes(ancestor))) continue;
    const { state } = await loadRun(workspaceId, id);
    for (const call of state.calls.values()) if (isChange(call)) calls.push({ ...call, evidence: undefined });
    for (const label of labelsOf(state, await loadRelated(workspaceId, state))) labels.add(label);
    people = merged([...people, ...peopleOf([state])]);
  }
  const changes = changesInWords(calls);
  if (!changes) return {};
  return {
    told: `This conversation was forked here. The original went on, and these changes of its are not undone, so do not repeat them:\n${changes}`,
    labels: [...labels],
    shapedBy: people,
  };
}
