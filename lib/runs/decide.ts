import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { isInFlight } from "@/lib/gate/call";
import { pauseOf } from "@/lib/gate/dispatch";
import { type Hold, openCalls } from "@/lib/gate/gate";
import { giveUp } from "@/lib/gate/outcome";
import { passGate, recoverLostCalls, watchCall, withdrawCalls } from "@/lib/gate/pass";
import type { WaitCause } from "@/lib/journal/events/run";
import { planStep } from "@/lib/planners/plan";
import type { PlannedStep } from "@/lib/planners/types";
import { reserveBudget } from "./budget";
import { claimsDone, conclude } from "./completion";
import { startChildren } from "./delegation";
import type { Draft } from "./draft";
import { endRun } from "./end";
import type { Offer } from "./offered";
import { planRequestOf } from "./plan-request";
import { queuedMessages } from "./run-state";
import { scriptsReady } from "./scripts/script-calls";
import type { SessionTurn } from "./session-turn";
import { deadlineOf, identicalTurns, limitStop, type Stop, urgentStop } from "./stops";
import { acceptOutput } from "./structured-output";

/** What the lease holder knows besides the journal. */
export interface Situation {
  /** Invocations that this process is carrying out. */
  inHand: ReadonlySet<string>;
  /** Set while this process is asking the planner, with the run's model at that time. */
  planning?: { model: string | undefined };
  /** False once the time slice is over. */
  mayPlan: boolean;
  /** Given while the run has not started. */
  sessionTurn?: SessionTurn;
}

/** What to do once the draft is committed, besides carrying out the intents in it. */
export interface Next {
  /** The planner's next step, and what it is offered. */
  ask?: { step: PlannedStep; offer: Offer };
  /** `planner` gives up the model call. `everything` also gives up reads, and cancels children. */
  abort?: "planner" | "everything";
  /** When to decide again if nothing happens before. */
  until: number;
  /** Nothing is left for this process to wait for, so it gives up the lease. */
  sleep: boolean;
}

/** Of several causes of waiting, a run shows the first. */
const CAUSES: readonly WaitCause[] = ["pause", "resolution", "approval", "answer", "budget", "runner", "child"];

const ASLEEP: Next = { until: Infinity, sleep: true };

/** Says what a run does next. It adds events to the draft and performs nothing. */
export async function decide(draft: Draft, situation: Situation): Promise<Next> {
  const { state, now } = draft;
  if (state.ended) return ASLEEP;
  if (!state.started && !state.cancelling) {
    if (!situation.sessionTurn?.now) return ASLEEP;
    draft.add("run.started", { follows: situation.sessionTurn.follows });
    const { origin } = state.created;
    if (origin.kind === "fork" && origin.told) draft.add("planner.told", { about: "fork", text: origin.told });
  }
  recoverLostCalls(draft, situation.inHand);
  const stop = urgentStop(state, draft.scope.agent.config.limits, now);
  if (stop) return windDown(draft, situation, stop);

  const interrupted = queuedMessages(state).some(({ mode }) => mode === "interrupt");
  if (interrupted) withdrawCalls(draft, "A person interrupted the run.");
  if (situation.planning) {
    const outdated = interrupted || situation.planning.model !== state.model;
    return { ...wait(draft, situation, []), ...(outdated && { abort: "planner" }) };
  }
  const holds = await passGate(draft);
  startChildren(draft);
  if (state.open.length > 0) return wait(draft, situation, holds);
  if (state.created.origin.kind === "gateway") return awaitClient(draft, situation);
  if (claimsDone(state) && acceptOutput(draft)) conclude(draft);
  return draft.state.ended ? ASLEEP : takeStep(draft, situation);
}

async function takeStep(draft: Draft, situation: Situation): Promise<Next> {
  const { state, now } = draft;
  const { limits } = draft.scope.agent.config;
  const stop = limitStop(state, limits);
  if (stop) return windDown(draft, situation, stop);
  const hold = pauseOf(draft) ?? (state.failures.retryAt > now ? { until: state.failures.retryAt } : undefined);
  if (hold || !situation.mayPlan) return wait(draft, situation, [hold ?? { until: now }]);

  for (const { id } of queuedMessages(state)) draft.add("message.delivered", { id });
  if (state.timeline.at(-1)?.kind === "turn" && identicalTurns(state) === RUN_LIMITS.identicalTurnsBeforeNudge) {
    const text =
      "You have made the same call several times, with the same result. Do something else, or say what stops you.";
    draft.add("planner.told", { about: "loop", text });
  }
  const request = planRequestOf(draft);
  const step = planStep(request);
  const noRoom = await reserveBudget(draft, step);
  if (noRoom) return wait(draft, situation, [noRoom]);
  if (state.waiting) draft.add("run.continued", {});
  return { ask: { step, offer: request }, until: deadlineOf(state, limits, now), sleep: false };
}

/** An outside client never says that it is done, so its run ends once it has been quiet for a while. */
function awaitClient(draft: Draft, situation: Situation): Next {
  const until = draft.state.at + RUN_LIMITS.gatewayIdleMs;
  if (until > draft.now) return wait(draft, situation, [{ until }]);
  conclude(draft, { mayGoOn: false });
  return ASLEEP;
}

/** Stops what can be stopped, and ends the run once every call under way is accounted for. */
async function windDown(draft: Draft, situation: Situation, stop: Stop): Promise<Next> {
  withdrawCalls(draft, stop.reason ?? "The run was cancelled.");
  const holds: Hold[] = [];
  for (const call of openCalls(draft).filter(isInFlight)) {
    const hold = await watchCall(draft, call);
    if (hold?.on === "runner") giveUp(draft, call, "The run ended while the call's runner was offline.");
    else if (call.dispatch?.venue.kind === "client")
      giveUp(draft, call, "The run ended before the client reported on it.");
    else if (hold) holds.push({ until: hold.until });
  }
  if (holds.length > 0 || situation.planning || situation.inHand.size > 0)
    return { ...wait(draft, situation, holds, Infinity), abort: "everything" };
  endRun(draft, stop);
  return ASLEEP;
}

function wait(draft: Draft, { inHand, planning }: Situation, holds: readonly Hold[], deadline?: number): Next {
  const { state, now } = draft;
  const startsHere = draft.events.some(({ type, data }) => type === "call.dispatched" && data.venue.kind === "here");
  const sleep = !planning && inHand.size === 0 && !startsHere && scriptsReady(state).length === 0;
  const shown = sleep ? CAUSES.flatMap((cause) => holds.find(({ on }) => on === cause) ?? [])[0] : undefined;
  if (shown?.on && (state.waiting?.on !== shown.on || state.waiting.reason !== shown.reason)) {
    draft.add("run.waiting", { on: shown.on, reason: shown.reason });
  } else if (!shown && state.waiting) {
    draft.add("run.continued", {});
  }
  const timeUp = deadline ?? (shown ? Infinity : deadlineOf(state, draft.scope.agent.config.limits, now));
  return { until: Math.min(timeUp, ...holds.map(({ until = Infinity }) => until)), sleep };
}
