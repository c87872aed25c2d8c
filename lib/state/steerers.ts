import { type Call, isPreflight, signOffTermsOf } from "./call";
import type { CallOrigin } from "@/lib/journal/events/calls";
import type { Steerer } from "@/lib/journal/events/people";
import { pastOf } from "./past";
import { merged, peopleOf } from "./people";
import { headAboveOf, type Related, relatedRun, runsAround, treeOf, upstreamOf } from "./related";
import type { RunState } from "./run-state";

function inheritedBy(state: RunState, related: Related): Steerer[] {
  const head = headAboveOf(state);
  const above = head ? [...runsAround(relatedRun(related, head), related), ...upstreamOf(state, related)] : [];
  return merged([...pastOf(state, related).people, ...peopleOf(above)]);
}

function peopleBehind(origin: CallOrigin, state: RunState, related: Related): Steerer[] {
  const served: Call | undefined = "of" in origin ? state.calls.get(origin.of) : undefined;
  // No model has a say in these: they follow from the call that they replace or serve.
  if (origin.kind === "edit") return [...(served?.steerers ?? []), { ...origin.by, reviewer: true }];
  if (isPreflight({ origin })) return served?.steerers ?? [];
  const people = [...inheritedBy(state, related), ...peopleOf(treeOf(state, related))];
  // Whoever sent the work back may sign it off, but any other call may be one that their note dictated.
  return signOffTermsOf({ origin }) ? people : people.map(({ memberId, email }) => ({ memberId, email }));
}

/** Those, besides the run's requester, whose words may have shaped a call that is proposed now. */
export function steerersOf(origin: CallOrigin, state: RunState, related: Related): Steerer[] {
  const { requester } = state.created;
  return merged(peopleBehind(origin, state, related)).filter(({ memberId }) => memberId !== requester.memberId);
}
