import { recordOutcome } from "@/lib/gate/outcome";
import type { RunEvent } from "@/lib/journal/events";
import { isInFlight } from "@/lib/state/call";
import type { Lease } from "../lease";
import type { UnitOfWork } from "../unit-of-work";

type Unsent = NonNullable<Lease["unsent"]>;

/** Adds the attempts that this process would have sent, had the commit of these events been answered. */
export function withUnsent(earlier: Unsent | undefined, events: readonly RunEvent[]): Unsent {
  const unsent = new Map(earlier);
  for (const { type, data } of events)
    if (type === "call.dispatched" && data.venue.kind === "here") unsent.set(data.id, data.attempt);
  return unsent;
}

/**
 * Settles those whose commit went through after all, which would otherwise become `unknown`. Only for a commit under
 * the same lease, since another holder may have made an attempt with the same number.
 */
export function recordUnsent(unit: UnitOfWork, unsent: Unsent): void {
  for (const [invocationId, attempt] of unsent) {
    const call = unit.state.calls.get(invocationId);
    if (!call || !isInFlight(call) || call.dispatch?.attempt !== attempt) continue;
    const text = "It was not sent, because the connection to the database was lost just before.";
    recordOutcome(unit, { invocationId, attempt, status: "not_sent", text, source: { kind: "reins" } });
  }
}
