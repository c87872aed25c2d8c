import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { DELEGATE, RUN_CODE } from "@/lib/catalog/builtin-tools";
import type { Call } from "@/lib/gate/call";
import type { CriterionResult } from "@/lib/journal/events/run";
import type { Criterion } from "@/lib/policy/criterion";
import { evaluate } from "@/lib/policy/expression";
import type { HistoryEntry } from "@/lib/policy/types";
import type { Draft } from "./draft";
import { endRun } from "./end";
import { type Related, treeOf } from "./related";
import { queuedMessages, type RunState } from "./run-state";
import { callsOf, historyOf } from "./subject";

/** Whether the planner has said that it is done, and nobody has told it anything since. */
export function claimsDone(state: RunState): boolean {
  const last = state.timeline.findLast(({ kind }) => kind === "turn" || kind === "told" || kind === "message");
  const final = last?.kind === "turn" && last.cut === undefined && !last.parts.some(({ type }) => type === "call");
  return final && queuedMessages(state).length === 0;
}

/** A child's report, a script's value and an outside agent's account of its own tool are all just someone's word. */
function isProof({ tool, evidence }: Call): boolean {
  return tool !== DELEGATE.id && tool !== RUN_CODE.id && evidence?.source.kind !== "self_reported";
}

/** What a criterion's `history` holds: the succeeded calls of the run's own tree. */
export function proofOf(state: RunState, related: Related): HistoryEntry[] {
  return historyOf(callsOf(treeOf(state, related)).filter(isProof));
}

function check({ id, check: source }: Criterion, history: HistoryEntry[]): CriterionResult {
  const result = evaluate(source, { history });
  if (result.ok && result.value === true) return { id, met: true };
  return { id, met: false, reason: result.ok ? "The evidence does not show it." : `Its check failed: ${result.error}` };
}

/** Tests the claim against the criteria. The run ends, unless the planner is told what is missing and may try again. */
export function conclude(draft: Draft, { mayGoOn = true } = {}): void {
  const { state, related } = draft;
  const { criteria } = state.created;
  if (criteria.length === 0) {
    endRun(draft, { stopReason: "done" });
    return;
  }
  const history = proofOf(state, related);
  const results = criteria.map((criterion) => check(criterion, history));
  draft.add("criteria.checked", { results });
  const gaps = criteria.flatMap(({ id, description }, i) =>
    results[i]?.met ? [] : [`${description || id} ${results[i]?.reason}`],
  );
  const claims = state.timeline.filter(({ kind }) => kind === "checked").length;
  if (gaps.length === 0) {
    endRun(draft, { stopReason: "done" }, true);
  } else if (
    !mayGoOn ||
    claims >= RUN_LIMITS.completionClaims ||
    state.steps >= draft.scope.agent.config.limits.steps
  ) {
    endRun(draft, { stopReason: "done", reason: `Not verified. ${gaps.join(" ")}` });
  } else {
    const text = `You are not done yet. Only the results of tool calls count, and these criteria are not met:\n- ${gaps.join("\n- ")}`;
    draft.add("planner.told", { about: "criteria", text });
  }
}
