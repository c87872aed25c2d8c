import { hashJson } from "@/lib/base/hash";
import type { Frozen } from "@/lib/journal/events/calls";
import type { Judgement } from "@/lib/policy/types";
import { type Call, type FrozenCall, isFrozen, type Vote } from "./call";

const keys = new WeakMap<Frozen, string>();

/** Equal for one tool and the same arguments. Unlike `inputHash`, it outlasts a new credential or definition. */
export function changeKeyOf({ frozen }: Pick<FrozenCall, "frozen">): string {
  const key = keys.get(frozen) ?? hashJson([frozen.tool, frozen.arguments]);
  keys.set(frozen, key);
  return key;
}

/** Whether its answer was lost and it may have happened, or did although its planner was not told so in time. */
export function isInDoubt({ status, resolution, unreported }: Call): boolean {
  return !unreported && (status === "unknown" || (status === "succeeded" && resolution !== undefined));
}

/** The run's own changes that a call would repeat. One that is known to have happened asks until a repeat is approved. */
export function repeatsInRun(calls: ReadonlyMap<string, Call>, call: FrozenCall): string[] {
  const wasRepeated = (id: string): boolean =>
    calls.values().some((other) => other.id !== call.id && other.dispatch && other.judgement?.repeats?.includes(id));
  return [...calls.values()]
    .filter((other) => isInDoubt(other) && isFrozen(other) && changeKeyOf(other) === changeKeyOf(call))
    .filter(({ id, status }) => status === "unknown" || !wasRepeated(id))
    .map(({ id }) => id);
}

type Repeats = Pick<Judgement, "repeats">;

/** The changes that a call repeats now, and that its request did not show then. */
export function unshownRepeats(now: Repeats | undefined, shown: Repeats | undefined): string[] {
  return now?.repeats?.filter((id) => !shown?.repeats?.includes(id)) ?? [];
}

/**
 * Whether a vote answers for all that the call repeats. It does for what its request showed, and for an equal request
 * of the same run that was approved with it, before that one's answer was lost.
 */
export function coversRepeats(vote: Vote, call: Call, calls: ReadonlyMap<string, Call>): boolean {
  return unshownRepeats(call.judgement, vote).every((id) => {
    const { approval, unknownSeq = 0 } = calls.get(id) ?? {};
    return approval !== undefined && vote.seq < unknownSeq;
  });
}
