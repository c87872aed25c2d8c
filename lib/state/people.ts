import type { Steerer } from "@/lib/journal/events/people";
import type { RunState } from "./run-state";

/** Each person once. Whoever did more than review is no reviewer. */
export function merged(people: readonly Steerer[]): Steerer[] {
  const byId = new Map<string, Steerer>();
  for (const { memberId, email, reviewer } of people) {
    if (!reviewer || !byId.has(memberId)) byId.set(memberId, { memberId, email, ...(reviewer && { reviewer }) });
  }
  return [...byId.values()];
}

/** All whose words reached these runs. */
export function peopleOf(runs: readonly RunState[]): Steerer[] {
  const quoted = ({ origin }: RunState["created"]): Steerer[] => (origin.kind === "fork" && origin.shapedBy) || [];
  return merged(runs.flatMap(({ created, steerers }) => [created.requester, ...quoted(created), ...steerers]));
}
