import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { spill } from "@/lib/base/spill";
import type { WorkResult } from "./work";

// Asking a spilled text for its length would read it.
const spilled = new WeakMap<WorkResult, number>();

function charsOf(result: WorkResult): number {
  const known = spilled.get(result);
  if (known !== undefined) return known;
  if ("report" in result) return result.report.text.length;
  const parts = "round" in result ? result.round.calls : result.plan.kind === "turn" ? result.plan.parts : [];
  let chars = "round" in result ? (result.round.ending?.text.length ?? 0) : 0;
  for (const part of parts)
    chars += "rawArguments" in part ? part.rawArguments.length : "text" in part ? part.text.length : 0;
  return chars;
}

export function charsOfAll(results: readonly WorkResult[]): number {
  return results.reduce((sum, result) => sum + charsOf(result), 0);
}

/** A large result waits for its commit outside the heap. */
export function setAside(result: WorkResult): WorkResult {
  const chars = charsOf(result);
  if (chars < MEMORY_LIMITS.smallCommitChars) return result;
  spilled.set(result, chars);
  spill("plan" in result ? result.plan : result);
  return result;
}

/** How many of these results, from the first, go into one commit. Only tools' reports are left for the next. */
export function countForCommit(results: readonly WorkResult[]): number {
  let chars = 0;
  const fitting = results.findIndex((result) => (chars += charsOf(result)) > MEMORY_LIMITS.commitChars);
  if (fitting < 0) return results.length;
  return Math.max(1, fitting, results.findLastIndex((result) => !("report" in result)) + 1);
}

/** The results for the next commit. The calls of those that must wait for a later one count as still in hand. */
export function nextBatch(
  all: readonly WorkResult[],
  inHand: ReadonlySet<string>,
): { results: WorkResult[]; inHand: ReadonlySet<string> } {
  const count = countForCommit(all);
  const later = all.slice(count).flatMap((result) => ("report" in result ? [result.report.invocationId] : []));
  return { results: all.slice(0, count), inHand: later.length > 0 ? new Set([...inHand, ...later]) : inHand };
}
