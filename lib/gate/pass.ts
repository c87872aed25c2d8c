import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { type Call, isChange, isFrozen, isInFlight, isOpen } from "@/lib/state/call";
import { interventionIn } from "@/lib/state/run-state";
import { expiryOf } from "./approval";
import { clearCall, resend } from "./clear-call";
import { awaitRunner, watchClient } from "./dispatch";
import { noteWait } from "./facts";
import { close, current, type Gate, type Blocker, openCalls } from "./gate";
import { giveUp, recordOutcome } from "./outcome";
import { query, type Querying } from "./queries";

/** Takes every open call as far as it can go, and says what holds those that remain. */
export function* passGate(gate: Gate): Querying<Blocker[]> {
  for (;;) {
    const { seq } = gate.state;
    const blockers: Blocker[] = [];
    let behind = false;
    for (const listed of openCalls(gate)) {
      const blocker: Blocker | undefined = yield* advanceCall(gate, current(gate, listed), behind);
      behind ||= blocker?.preparing === true && isChange(listed);
      if (blocker?.on) noteWait(gate, listed);
      const expiresAt = listed.status === "pending" ? expiryOf(listed) : Infinity;
      if (blocker) blockers.push({ ...blocker, until: Math.min(blocker.until ?? Infinity, expiresAt) });
    }
    // One call's progress can free another, or add a precheck.
    if (gate.state.seq === seq) return blockers;
  }
}

function* advanceCall(gate: Gate, call: Call, behind: boolean): Querying<Blocker | undefined> {
  if (!isOpen(call) || !isFrozen(call)) return undefined;
  if (call.status === "unknown") return { on: "resolution" };
  if (isInFlight(call)) return yield* watchCall(gate, call);
  if (call.status === "running") return yield* resend(gate, call);
  if (!isStillWanted(gate, call)) return close(gate, call, "withdrawn", "The call that it served has ended.");
  return yield* clearCall(gate, call, behind);
}

function isStillWanted(gate: Gate, { origin }: Call): boolean {
  const other = "of" in origin ? gate.state.calls.get(origin.of) : undefined;
  if (!other) return true;
  return origin.kind === "edit" ? isStillWanted(gate, other) : isOpen(other);
}

/** What a call under way is waiting for. */
export function* watchCall(gate: Gate, call: Call): Querying<Blocker | undefined> {
  const venue = call.dispatch?.venue;
  if (venue?.kind === "person") return { on: "answer" };
  if (venue?.kind === "child") return { on: "child" };
  if (venue?.kind === "client") return watchClient(gate, call);
  if (venue?.kind !== "runner") return {};
  const presence = yield* query("presence", venue.runnerId);
  if (presence.kind === "revoked") return giveUp(gate, call, "Its runner was revoked before it reported.");
  if (presence.kind !== "offline") return { until: gate.now + RUN_LIMITS.runnerOfflineAfterMs };
  return awaitRunner(gate, gate.authority.tools.get(call.tool)?.runner?.name ?? venue.runnerId);
}

/** Accounts for calls that were being sent by a process that is gone: all those not among `inHand`. */
export function recoverLostCalls(gate: Gate, inHand: ReadonlySet<string>): void {
  for (const call of openCalls(gate)) {
    if (!isInFlight(call) || call.dispatch?.venue.kind !== "here" || inHand.has(call.id)) continue;
    noteWait(gate, call);
    const text = "The process that was sending it stopped before an answer was recorded.";
    recordOutcome(gate, {
      invocationId: call.id,
      attempt: call.dispatch.attempt,
      status: "unknown",
      text,
      source: { kind: "reins" },
    });
  }
}

/** Withdraws whatever has had no effect yet: calls not dispatched, open questions, and scripts between their calls. */
export function withdrawCalls(gate: Gate, reason: string, intervention = interventionIn(gate.state)): void {
  for (const call of openCalls(gate)) {
    const venue = call.status === "running" ? call.dispatch.venue.kind : undefined;
    if (call.status === "pending" || venue === "person")
      gate.add("call.closed", { id: call.id, status: "withdrawn", reason, intervention });
    else if (venue === "script")
      giveUp(gate, call, `The script was stopped, and the calls that it had made stand. ${reason}`);
    else if (call.status === "running" && call.retry)
      giveUp(gate, call, `Its answer was lost, and it was not sent again. ${reason}`);
  }
}
