import { openCalls } from "@/lib/gate/gate";
import { nextQuestion } from "@/lib/gate/judge-call";
import { planStep } from "@/lib/planners/plan";
import type { PlannedStep } from "@/lib/planners/types";
import { kindOf } from "@/lib/policy/criterion-kind";
import { findingsFor } from "@/lib/policy/judge";
import { isFrozen } from "@/lib/state/call";
import { originRules } from "@/lib/state/origins";
import { claimsDone, sinceClaim } from "../completion/claim";
import { judgeStep } from "../completion/model-judge";
import type { Lease } from "../lease";
import { planRequestOf } from "../plan-request";
import { questionStep } from "../rule-judge";
import type { UnitOfWork } from "../unit-of-work";

export const LOST_STEP = "The Reins process that was asking the model stopped. The step is charged at an estimate.";

/** That is how the next holder knows that a model call was lost. */
export function markInFlight(unit: UnitOfWork, step: PlannedStep): void {
  if (!step.estimate) return;
  unit.askingModel = true;
  unit.reservedUsd ??= 0;
}

/** The journal has not gained a turn since, so the same request follows from it again. */
function stepInFlight(unit: UnitOfWork): PlannedStep {
  const { state } = unit;
  const [question] = openCalls(unit)
    .filter(isFrozen)
    .flatMap((call) => nextQuestion(call, findingsFor(unit.scope.levels, unit.subjectOf(call))) ?? []);
  if (question) return questionStep(unit, question).step;
  const judged = new Set(sinceClaim(state).flatMap((entry) => (entry.kind === "judged" ? [entry.id] : [])));
  const judging = originRules(state).planner === "client" || claimsDone(state);
  const criterion = judging && state.created.criteria.find((one) => kindOf(one) === "judge" && !judged.has(one.id));
  return criterion ? judgeStep(unit, criterion).step : planStep(planRequestOf(unit));
}

/** Charges the model call that the lease's previous holder had in flight, which the provider bills all the same. */
export function chargeLostStep(unit: UnitOfWork, lease: Lease): void {
  const { state } = unit;
  // A commit whose acknowledgement was lost may have done it.
  const charged = state.timeline.some((entry) => entry.seq > lease.seq && entry.kind === "failed");
  // What a relayed run has set aside belongs to requests that hold no lease.
  if (charged || state.ended || state.relayed) return;
  unit.reservedUsd = 0;
  const usualOutput = Math.ceil(state.outputTokens / Math.max(1, state.steps));
  const estimate = stepInFlight(unit).estimate?.(usualOutput);
  if (estimate) unit.add("planner.failed", { ...estimate, reason: LOST_STEP, aborted: true });
}
