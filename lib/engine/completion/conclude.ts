import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { CriterionResult } from "@/lib/journal/events/run";
import type { Criterion } from "@/lib/policy/criterion";
import { CRITERION_KINDS, kindOf } from "@/lib/policy/criterion-kind";
import type { HistoryEntry } from "@/lib/policy/types";
import type { UnitOfWork } from "../unit-of-work";
import { endRun } from "../end";
import type { RunState } from "@/lib/state/run-state";
import { historyOf } from "@/lib/state/history";
import { handOverChanges } from "./apply-changes";
import { probeAt, sinceClaim } from "./claim";
import { resultOfProbe, startProbe } from "./probe";
import { evaluateCheck, proofOf } from "./proof";

/** Nothing, while it still needs its call or its judge. */
function resultSoFar(state: RunState, criterion: Criterion, history: HistoryEntry[]): CriterionResult | undefined {
  const { id, check = "" } = criterion;
  if (kindOf(criterion) === "check") return evaluateCheck(id, check, { history });
  for (const entry of sinceClaim(state)) {
    if (entry.kind === "judged" && entry.id === id)
      return { id, met: entry.met, reason: entry.reason, evidence: entry.evidence, model: entry.model };
    const call = probeAt(state, entry);
    if (call?.origin.kind === "probe" && call.origin.criterion === id) return resultOfProbe(criterion, call, history);
  }
  return undefined;
}

interface ConcludeOptions {
  mayGoOn: boolean;
  /** Leaves the changes in working copies for the session's next run. */
  keepCopies?: boolean;
}

/** `probing` has put calls before the gate. `settled` has ended the run, or left the planner more to do. */
export type Conclusion = "settled" | "probing" | { judge: Criterion };

/**
 * Takes the test of a claim one stage further: checks, then probes, then judges, then people. A stage is reached only
 * if all before it are met, so no judge or person is asked to overrule a failed check. No call may be open.
 */
export function conclude(unit: UnitOfWork, options: ConcludeOptions): Conclusion {
  const { state, related } = unit;
  const { criteria } = state.created;
  const history = criteria.length > 0 ? historyOf(proofOf(state, related)) : [];
  const results = new Map<Criterion, CriterionResult | undefined>();
  for (const kind of CRITERION_KINDS) {
    const stage = criteria.filter((criterion) => kindOf(criterion) === kind);
    for (const criterion of stage) results.set(criterion, resultSoFar(state, criterion, history));
    const [first, ...others] = stage.filter((criterion) => !results.get(criterion));
    if (first && kind === "judge") return { judge: first };
    if (first) {
      for (const criterion of [first, ...others]) startProbe(unit, criterion, history);
      return "probing";
    }
    if (stage.some((criterion) => !results.get(criterion)?.met)) break;
  }
  return settle(unit, results, options);
}

function settle(
  unit: UnitOfWork,
  known: ReadonlyMap<Criterion, CriterionResult | undefined>,
  { mayGoOn, keepCopies }: ConcludeOptions,
): Conclusion {
  const { state } = unit;
  const { criteria } = state.created;
  const results = criteria.map(
    (criterion) =>
      known.get(criterion) ?? {
        id: criterion.id,
        met: false,
        reason: "Not tried, because another criterion is not met.",
      },
  );
  const recorded = sinceClaim(state).some(({ kind }) => kind === "checked");
  if (results.length > 0 && !recorded) unit.add("criteria.checked", { results });
  const gaps = [...known].flatMap(([{ id, description }, result]) =>
    result?.met ? [] : [`${description || id} ${result?.reason}`],
  );
  const claims = state.timeline.filter((it) => it.kind === "checked" && it.results.some(({ met }) => !met)).length;
  const hasSteps = state.steps < unit.scope.agent.config.limits.steps;
  if (gaps.length > 0 && mayGoOn && hasSteps && claims < RUN_LIMITS.completionClaims) {
    const text = `You are not done yet. Only the results of tool calls count, and these criteria are not met:\n- ${gaps.join("\n- ")}`;
    unit.add("planner.told", { about: "criteria", text });
    return "settled";
  }
  const handOver = keepCopies ? { notes: [] } : handOverChanges(unit, mayGoOn);
  if (handOver === "open") return "probing";
  if (handOver === "goOn") return "settled";
  const reason = gaps.length > 0 ? `Not verified. ${gaps.join(" ")}` : undefined;
  endRun(unit, { stopReason: "done", reason }, { verified: gaps.length === 0, notes: handOver.notes });
  return "settled";
}
