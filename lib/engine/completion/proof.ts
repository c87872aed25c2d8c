import { HEARSAY } from "@/lib/catalog/builtin-tools";
import type { Call } from "@/lib/state/call";
import type { CriterionResult } from "@/lib/journal/events/run";
import { evaluate } from "@/lib/policy/expression";
import { type Related, treeOf } from "@/lib/state/related";
import type { RunState } from "@/lib/state/run-state";
import { callsOf } from "@/lib/state/history";

function isProof({ tool, status, origin, evidence }: Call): boolean {
  const hearsay = HEARSAY.has(tool) || evidence?.source.kind === "self_reported";
  // A probe speaks for its own criterion alone, and changes are applied only after the criteria are checked.
  return status === "succeeded" && !hearsay && origin.kind !== "probe" && origin.kind !== "apply";
}

/** The calls that can satisfy a criterion: those that succeeded in the run's own tree. */
export function proofOf(state: RunState, related: Related): Call[] {
  return callsOf(treeOf(state, related)).filter(isProof);
}

export function evaluateCheck(id: string, source: string, variables: Record<string, unknown>): CriterionResult {
  const result = evaluate(source, variables);
  if (result.ok && result.value === true) return { id, met: true };
  return { id, met: false, reason: result.ok ? "The evidence does not show it." : `Its check failed: ${result.error}` };
}
