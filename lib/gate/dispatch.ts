import { newId } from "@/lib/base/ids";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { LiveTool } from "@/lib/catalog/authority-types";
import { ASK_USER, DELEGATE, RUN_CODE } from "@/lib/catalog/builtin-tools";
import type { Authorization, Venue } from "@/lib/journal/events/calls";
import { addressOf } from "@/lib/journal/events/people";
import { type Call, type FrozenCall, isChange, isInFlight, latestEditOf } from "@/lib/state/call";
import { close, current, type Gate, type Blocker, openCalls, perEvent } from "./gate";
import type { Judged } from "./judge-call";
import { giveUp } from "./outcome";
import { query, type Querying } from "./queries";
import { workPackageOf } from "./work-package";

/** A run that waits for a runner is woken when the runner returns. This is in case that is missed. */
const RUNNER_RECHECK_MS = 60_000;

export function awaitRunner(gate: Gate, name: string): Blocker {
  return { on: "runner", reason: `The runner ${name} is not online.`, until: gate.now + RUNNER_RECHECK_MS };
}

/** Why nothing at all may be dispatched for this run, if so. */
export function pauseOf(gate: Gate): Blocker | undefined {
  const { pausedBy } = gate.state;
  const reason = gate.scope.stopped ?? (pausedBy && `${addressOf(pausedBy)} paused this run.`);
  return reason === undefined ? undefined : { on: "pause", reason };
}

function callsInFlight(gate: Gate): Call[] {
  return openCalls(gate).filter(isInFlight);
}

function inFlightAt(gate: Gate, kind: Venue["kind"]): number {
  return perEvent(gate, callsInFlight).filter((call) => call.dispatch?.venue.kind === kind).length;
}

function areSlotsTaken(gate: Gate): boolean {
  return inFlightAt(gate, "here") + inFlightAt(gate, "runner") >= RUN_LIMITS.parallelReads;
}

/** Whether it is an allowed read that only waits for other calls to end. It is judged again when one has. */
export function awaitsSlot(gate: Gate, call: FrozenCall, tool: LiveTool): boolean {
  const { judgement, approval } = call;
  if (isChange(call) || approval || judgement?.verdict !== "allow") return false;
  if (tool.inClient || tool.id === ASK_USER.id || tool.id === RUN_CODE.id || (pauseOf(gate) ?? gate.dispatchBlocker))
    return false;
  return tool.id === DELEGATE.id ? inFlightAt(gate, "child") >= RUN_LIMITS.parallelChildren : areSlotsTaken(gate);
}

/** Where a cleared call can go now, or else why it cannot. */
export function* findVenue(
  gate: Gate,
  call: FrozenCall,
  tool: LiveTool,
): Querying<{ venue: Venue } | { blocker: Blocker | undefined }> {
  const pause = pauseOf(gate) ?? gate.dispatchBlocker;
  if (pause) return { blocker: pause };
  if (tool.inClient) return findClient(gate, call);
  if (tool.id === ASK_USER.id) return { venue: { kind: "person" } };
  if (tool.id === RUN_CODE.id) return { venue: { kind: "script" } };
  if (tool.id === DELEGATE.id) return findChild(gate, call);
  if (areSlotsTaken(gate)) return { blocker: {} };
  if (!tool.runner) return { venue: { kind: "here" } };
  const presence = yield* query("presence", tool.runner.id);
  if (presence.kind === "online")
    return { venue: { kind: "runner", runnerId: tool.runner.id, ledgerId: presence.ledgerId } };
  return { blocker: awaitRunner(gate, tool.runner.name) };
}

function findChild(gate: Gate, call: FrozenCall): { venue: Venue } | { blocker: Blocker | undefined } {
  const work = workPackageOf(call, gate.scope);
  if ("fault" in work) return { blocker: close(gate, call, "failed", work.fault) };
  if (gate.state.delegations.length >= RUN_LIMITS.childrenPerRun) {
    return { blocker: close(gate, call, "failed", `A run can delegate at most ${RUN_LIMITS.childrenPerRun} times.`) };
  }
  return inFlightAt(gate, "child") < RUN_LIMITS.parallelChildren
    ? { venue: { kind: "child", runId: newId("run") } }
    : { blocker: {} };
}

/** Records the intent, with the verdict and the authority that it rests on. Nothing is sent until that is committed. */
export function dispatch(
  gate: Gate,
  call: FrozenCall,
  { event, charges, needs }: Judged,
  by: Authorization,
  venue: Venue,
): void {
  gate.limitNeeds.push(...needs.filter(({ exceeded }) => !exceeded));
  gate.add("call.judged", event);
  gate.add("call.dispatched", {
    id: call.id,
    attempt: (call.dispatch?.attempt ?? 0) + 1,
    by,
    venue,
    sendBy: gate.now + (venue.kind === "runner" ? RUN_LIMITS.runnerSendWithinMs : RUN_LIMITS.sendWithinMs),
    ...(charges.length > 0 && { charges }),
  });
}

/** A turn's calls are released in order, so one can be held for as long as people have for those before it. */
function heldUntil({ state }: Gate, call: Call): number {
  if (!("inTurn" in call.origin)) return call.at;
  const before = state.calls.values().filter(({ at, seq }) => at === call.at && seq < call.seq);
  return Math.max(call.at, ...before.map((other) => latestEditOf(other, state.calls).approval?.expiresAt ?? 0));
}

/**
 * A call that its client runs is dispatched only by that client's own request. So it is judged at the moment when its
 * arguments leave, and they leave once.
 */
function findClient(gate: Gate, call: Call): { venue: Venue } | { blocker: Blocker | undefined } {
  if (gate.releasing === call.id) return { venue: { kind: "client" } };
  const until = current(gate, call).approval?.expiresAt ?? heldUntil(gate, call) + GATEWAY_LIMITS.collectMs;
  return {
    blocker: until > gate.now ? { until } : close(gate, call, "withdrawn", "Its client did not come back for it."),
  };
}

/** Waits for a released call's report, for as long as its tool's timeout. */
export function watchClient(gate: Gate, call: Call): Blocker | undefined {
  const seconds = gate.authority.tools.get(call.tool)?.timeoutSeconds ?? 0;
  const until = (call.dispatch?.at ?? 0) + seconds * 1000;
  return until > gate.now ? { until } : giveUp(gate, call, "Its client never reported on it.");
}
