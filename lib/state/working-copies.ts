import { jsonOrText, isJsonObject } from "@/lib/base/json";
import type { Call } from "./call";
import { digestAt } from "./digest";
import { PAST } from "./past";
import { type Related, treeOf } from "./related";
import type { RunState } from "./run-state";

export const connectionOf = ({ tool }: Pick<Call, "tool">): string => tool.slice(0, tool.indexOf("."));

/** Whether a working copy differs from its folder after this call. Undefined if the call does not say. */
function leavesWork({ origin, status, evidence }: Call): boolean | undefined {
  if (origin.kind === "apply") return status !== "succeeded";
  if (origin.kind !== "changes") return evidence?.source.workingCopy && evidence.files?.length ? true : undefined;
  const list = status === "succeeded" && evidence ? jsonOrText(evidence.text) : undefined;
  return isJsonObject(list) && list.notice === undefined ? list.apply !== undefined : undefined;
}

/** The connections whose working copies hold changes of this session that are not applied, going by its calls. */
export function unappliedIn(state: RunState, related: Related, counts = (_call: Call): boolean => true): string[] {
  const { last } = digestAt(PAST, state.started?.follows, related);
  // A fork follows a run of another session, whose copy it does not share.
  const unapplied = new Set(last?.sessionId === state.created.sessionId ? last.unapplied : []);
  const calls = treeOf(state, related).flatMap((run) => [...run.calls.values()].filter(counts));
  for (const call of calls.sort((a, b) => (a.settled?.at ?? a.at) - (b.settled?.at ?? b.at))) {
    const differs = leavesWork(call);
    if (differs) unapplied.add(connectionOf(call));
    else if (differs === false) unapplied.delete(connectionOf(call));
  }
  return [...unapplied];
}
