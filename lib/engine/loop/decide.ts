import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { pauseOf } from "@/lib/gate/dispatch";
import { type Blocker, openCalls, type PendingQuestion } from "@/lib/gate/gate";
import { giveUp } from "@/lib/gate/outcome";
import { passGate, recoverLostCalls, watchCall, withdrawCalls } from "@/lib/gate/pass";
import type { Querying } from "@/lib/gate/queries";
import type { WaitCause } from "@/lib/journal/events/run";
import { planStep } from "@/lib/planners/plan";
import type { PlannedStep } from "@/lib/planners/types";
import { isInFlight } from "@/lib/state/call";
import { isAnswered } from "@/lib/state/model-requests";
import { originRules } from "@/lib/state/origins";
import { isInterrupted, queuedMessages } from "@/lib/state/run-state";
import { tellOfChanges } from "../completion/apply-changes";
import { claimsDone, sinceClaim } from "../completion/claim";
import { conclude } from "../completion/conclude";
import { judgeStep } from "../completion/model-judge";
import { endRun } from "../end";
import { chargeLostRequests } from "../model-requests";
import { planRequestOf } from "../plan-request";
import type { PromptPrefix } from "../prompt-prefix";
import { questionStep, recordAnswer } from "../rule-judge";
import { sizeStop } from "../run-size";
import { scriptsReady } from "../scripts/script-calls";
import { deadlineOf, identicalTurns, limitStop, type Stop, urgentStop } from "../stops";
import { acceptOutput } from "../structured-output";
import type { UnitOfWork } from "../unit-of-work";
import { reserveBudget, tokenStop } from "./budget";
import { carryOnConversation, holdForMember, speaksMeanwhile, withdrawRepeats } from "./conversation";
import { startChildren } from "./delegation";
import { passSessionOn } from "./hand-off";
import { LOST_STEP, markInFlight } from "./lost-step";
import type { SessionTurn } from "./session-turn";
import { advanceWorkflow, type StageNews } from "./workflow";

/** What the lease holder knows besides the journal. */
export interface LoopContext {
  /** Invocations that this process is carrying out. */
  inHand: ReadonlySet<string>;
  /** Set while this process is asking the planner, with the run's model at that time. */
  planning?: { model: string | undefined };
  /** False once the time slice is over. */
  mayPlan: boolean;
  /** This process is stopping, so it dispatches nothing more. */
  stopping?: boolean;
  /** Given while the run has not started. */
  sessionTurn?: SessionTurn;
  /** Given for a workflow's run. */
  stageNews?: StageNews;
}

/** What to do after the commit, besides carrying out the intents in it. */
export interface Next {
  /** The next request to the planner, or to the judge of a criterion or a rule, and what it is offered. */
  ask?: { step: PlannedStep; offer: PromptPrefix; criterion?: string; question?: PendingQuestion };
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

/** Says what a run does next. It only adds to the commit in the making, and yields what it needs to know. */
export function* decide(unit: UnitOfWork, context: LoopContext): Querying<Next> {
  const { state, now } = unit;
  if (state.ended) return ASLEEP;
  // Once the calls in hand are back, the run is due for another process.
  if (context.stopping) unit.dispatchBlocker ??= context.inHand.size > 0 ? {} : { until: now };
  if (!state.cancelling && !unit.authority.members.has(state.created.requester.memberId)) {
    unit.add("run.cancelling", { reason: "Its requester is no longer a member of this workspace." });
  }
  if (!state.started && !state.cancelling) {
    if (!context.sessionTurn?.now) return ASLEEP;
    unit.add("run.started", { follows: context.sessionTurn.follows, model: context.sessionTurn.model });
    const { origin } = state.created;
    if (origin.kind === "fork" && origin.told) unit.add("planner.told", { about: "fork", text: origin.told });
    if (origin.kind === "stage" && origin.told) unit.add("planner.told", { about: "retry", text: origin.told });
  }
  if (context.stageNews) return moveStagesOn(unit, context, context.stageNews);
  recoverLostCalls(unit, context.inHand);
  chargeLostRequests(unit, now, LOST_STEP);
  const stop = urgentStop(state, unit.scope.agent.config.limits, now) ?? sizeStop(unit.size);
  if (stop) return yield* windDown(unit, context, stop);

  const interrupted = isInterrupted(state);
  if (interrupted) withdrawCalls(unit, "A person interrupted the run.");
  if (context.planning) {
    // With a call open, it may be a rule's judge that is being asked.
    const silenced = state.takenOverBy !== undefined && state.open.length === 0;
    const outdated = interrupted || silenced || context.planning.model !== state.model;
    return { ...wait(unit, context, []), ...(outdated && { abort: "planner" }) };
  }
  return yield* moveOn(unit, context);
}

function moveStagesOn(unit: UnitOfWork, context: LoopContext, news: StageNews): Next {
  const blocker = advanceWorkflow(unit, unit.state.created.workflow?.stages ?? [], news);
  if (!blocker) return ASLEEP;
  if (!unit.state.cancelling) return wait(unit, context, [blocker]);
  return { ...wait(unit, context, [{ until: unit.now + RECHECK_MS }]), abort: "everything" };
}

/** Calls come first. With none open, a claim of being done is tested, or else the planner is asked. */
function* moveOn(unit: UnitOfWork, context: LoopContext): Querying<Next> {
  const { state, now } = unit;
  withdrawRepeats(unit);
  const blockers = yield* passGate(unit);
  startChildren(unit);
  const question = blockers.find((blocker) => blocker.ask)?.ask;
  if (question) return yield* askJudge(unit, context, question, blockers);
  const member = holdForMember(unit);
  if (member) return wait(unit, context, [member, ...blockers]);
  carryOnConversation(unit, blockers, context.inHand.size > 0 || startsHere(unit));
  if (state.open.length > 0)
    return speaksMeanwhile(unit) ? yield* takeStep(unit, context, blockers) : wait(unit, context, blockers);
  // Were a paused run to end, its followups would start.
  const pause = state.paused && pauseOf(unit);
  if (pause) return wait(unit, context, [pause]);
  if (passSessionOn(unit)) return ASLEEP;

  if (state.requests.length > 0) return wait(unit, context, []);

  // Unless its model's last turn is seen, an outside client's being quiet for a while counts as its claim to be done.
  const clientPlans = originRules(state).planner === "client";
  const quietAt = isAnswered(state) ? now : state.at + RUN_LIMITS.gatewayIdleMs;
  if (clientPlans && quietAt > now && sinceClaim(state).length === 0) return wait(unit, context, [{ until: quietAt }]);
  if (clientPlans || (claimsDone(state) && acceptOutput(unit))) {
    const conclusion = conclude(unit, { mayGoOn: !clientPlans });
    if (conclusion === "probing") return yield* moveOn(unit, context);
    if (conclusion !== "settled") {
      return yield* ask(unit, context, () => ({
        ...judgeStep(unit, conclusion.judge),
        criterion: conclusion.judge.id,
      }));
    }
  }
  return state.ended ? ASLEEP : yield* takeStep(unit, context);
}

/** `blockers` are those of deferred calls, whose times still count. */
function* takeStep(unit: UnitOfWork, context: LoopContext, blockers: readonly Blocker[] = []): Querying<Next> {
  const stop = limitStop(unit.state, unit.scope.agent.config.limits) ?? (yield* tokenStop(unit));
  if (stop) return yield* windDown(unit, context, stop);
  const next = yield* ask(unit, context, () => plannerStep(unit));
  return next.ask ? next : { ...next, until: Math.min(next.until, ...blockers.map(({ until = Infinity }) => until)) };
}

function startsHere({ events }: UnitOfWork): boolean {
  return events.some(({ type, data }) => type === "call.dispatched" && data.venue.kind === "here");
}

/** Asks a rule's judge, within the run's budgets. One in shadow holds nothing up, so it fails if they have no room. */
function* askJudge(
  unit: UnitOfWork,
  context: LoopContext,
  question: PendingQuestion,
  blockers: readonly Blocker[],
): Querying<Next> {
  if (!context.mayPlan) return wait(unit, context, [{ until: unit.now }]);
  const request = { ...questionStep(unit, question), question };
  const noRoom = yield* reserveBudget(unit, request.step);
  if (noRoom && question.shadow) {
    const { model } = question.question;
    recordAnswer(unit, question, { kind: "failed", model, cause: "refused", reason: noRoom.reason ?? "" });
    return yield* moveOn(unit, context);
  }
  if (noRoom && "stopReason" in noRoom) return yield* windDown(unit, context, noRoom);
  if (noRoom) return wait(unit, context, [...blockers, noRoom]);
  markInFlight(unit, request.step);
  return { ...wait(unit, { ...context, planning: { model: unit.state.model } }, []), ask: request };
}

function plannerStep(unit: UnitOfWork): NonNullable<Next["ask"]> {
  const { state } = unit;
  tellOfChanges(unit);
  for (const { id } of queuedMessages(state)) unit.add("message.delivered", { id });
  if (state.timeline.at(-1)?.kind === "turn" && identicalTurns(state) === RUN_LIMITS.identicalTurnsBeforeNudge) {
    const text =
      "You have made the same call several times, with the same result. Do something else, or say what stops you.";
    unit.add("planner.told", { about: "loop", text });
  }
  const offer = planRequestOf(unit);
  return { step: planStep(offer), offer };
}

/** Asks a model, unless a pause, a back-off, the end of the time slice or a budget says not now. */
function* ask(unit: UnitOfWork, context: LoopContext, prepare: () => NonNullable<Next["ask"]>): Querying<Next> {
  const { state, now } = unit;
  const blocker: Blocker | undefined =
    pauseOf(unit) ?? (state.failures.retryAt > now ? { until: state.failures.retryAt } : undefined);
  if (blocker || !context.mayPlan) return wait(unit, context, [blocker ?? { until: now }]);
  // A step's cost depends on the messages that it delivers, and they stay queued if it cannot be taken.
  const undo = queuedMessages(state).length > 0 ? unit.savepoint() : undefined;
  const request = prepare();
  const noRoom = yield* reserveBudget(unit, request.step);
  if (noRoom) undo?.();
  if (noRoom) return "stopReason" in noRoom ? yield* windDown(unit, context, noRoom) : wait(unit, context, [noRoom]);
  markInFlight(unit, request.step);
  if (state.waiting) unit.add("run.continued", {});
  return { ask: request, until: deadlineOf(state, unit.scope.agent.config.limits, now), sleep: false };
}

/** Leaves a run waiting for what holds it, and records the cause if that is someone or something outside. */
function wait(
  unit: UnitOfWork,
  { inHand, planning }: LoopContext,
  blockers: readonly Blocker[],
  deadline?: number,
): Next {
  const { state, now } = unit;
  const sleep = !planning && inHand.size === 0 && !startsHere(unit) && scriptsReady(state).length === 0;
  const shown = sleep ? CAUSES.flatMap((cause) => blockers.find(({ on }) => on === cause) ?? [])[0] : undefined;
  if (shown?.on && (state.waiting?.on !== shown.on || state.waiting.reason !== shown.reason)) {
    unit.add("run.waiting", { on: shown.on, reason: shown.reason, heldBy: shown.heldBy });
  } else if (!shown && state.waiting) {
    unit.add("run.continued", {});
  }
  const timeUp = deadline ?? (shown ? Infinity : deadlineOf(state, unit.scope.agent.config.limits, now));
  const times = [...blockers, ...state.requests].map(({ until = Infinity }) => until);
  return { until: Math.min(timeUp, ...times), sleep };
}

/** Children are cancelled after the commit, so a run that waits for them looks again in case its holder died first. */
const RECHECK_MS = 60_000;

/** Stops what can be stopped, and ends the run once every call under way is accounted for. */
function* windDown(unit: UnitOfWork, context: LoopContext, stop: Stop): Querying<Next> {
  withdrawCalls(unit, stop.reason ?? "The run was cancelled.");
  const blockers: Blocker[] = [];
  for (const call of openCalls(unit).filter(isInFlight)) {
    const blocker = yield* watchCall(unit, call);
    if (blocker?.on === "runner") giveUp(unit, call, "The run ended while the call's runner was offline.");
    else if (call.dispatch?.venue.kind === "client")
      giveUp(unit, call, "The run ended before the client reported on it.");
    else if (blocker) blockers.push({ until: blocker.on === "child" ? unit.now + RECHECK_MS : blocker.until });
  }
  if (blockers.length > 0 || context.planning || context.inHand.size > 0)
    return { ...wait(unit, context, blockers, Infinity), abort: "everything" };
  endRun(unit, stop);
  return ASLEEP;
}
