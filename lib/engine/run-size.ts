import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { spill } from "@/lib/base/spill";
import type { StoredEvent } from "@/lib/journal/chain";
import type { RunEvent } from "@/lib/journal/events";
import { isCallEvent } from "@/lib/state/fold-call";
import type { RunState } from "@/lib/state/run-state";
import type { Stop } from "./stops";

export interface RunSize {
  /** A measure of the memory that its state holds. */
  chars: number;
  /** The length of all its payloads. */
  journalChars: number;
}

/** The part of a state into which the fold has copied an event's data. */
function holderOf(state: RunState, event: RunEvent): object | undefined {
  if (isCallEvent(event)) return state.calls.get(event.data.id);
  if (event.type === "message.queued" || event.type === "message.delivered") return state.messages.get(event.data.id);
  if (event.type === "run.created") return state.created;
  if (event.type === "run.ended") return state.ended;
  return state.timeline.findLast(({ seq }) => seq === event.seq);
}

/** A run's size after these events, which `state` includes. Unless the run is small, their long texts leave memory. */
export function growBy(
  before: RunSize | undefined,
  state: RunState,
  events: readonly RunEvent[],
  stored: readonly StoredEvent[],
): RunSize {
  let { chars, journalChars } = before ?? { chars: 0, journalChars: 0 };
  const moved = new Map<string, () => string>();
  for (const [i, event] of events.entries()) {
    const length = stored[i]?.payload?.length ?? 0;
    journalChars += length;
    // A delivery copies its message, text and all.
    const mayBeLong = length >= MEMORY_LIMITS.longTextChars || event.type === "message.delivered";
    const holder = mayBeLong && journalChars > MEMORY_LIMITS.unspilledChars && holderOf(state, event);
    chars += holder ? spill(event.data, moved) : length;
    if (holder) spill(holder, moved);
  }
  return { chars, journalChars };
}

/** Why a run has become too large to go on. What its calls under way bring back is recorded all the same. */
export function sizeStop({ chars, journalChars }: RunSize): Stop | undefined {
  const over = (name: "journalChars" | "stateChars", what: string, advice: string): Stop => ({
    stopReason: "errors",
    reason: `The run reached the limit of ${MEMORY_LIMITS[name].toLocaleString("en-US")} characters ${what} (${name}). ${advice}`,
  });
  if (journalChars > MEMORY_LIMITS.journalChars)
    return over("journalChars", "in its record", "Have its tools return less, or split the work among several runs.");
  if (chars > MEMORY_LIMITS.stateChars)
    return over("stateChars", "of calls and turns in memory", "Split the work among several runs.");
  return undefined;
}
