import { hashJson } from "@/lib/base/hash";
import type { Frozen } from "@/lib/journal/events/calls";
import { type Call, type FrozenCall, isFrozen } from "./call";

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
