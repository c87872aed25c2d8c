import { matchesAny } from "@/lib/policy/patterns";
import { LISTED_BUILTINS } from "../builtin-tools";
import { BUILTIN_CONNECTION } from "../names";
import type { KnownTool } from "../tools/connection-tools";

/**
 * The ids that an agent's patterns cover now. A built-in tool must be named under `reins.`, and a tool that its server
 * no longer lists stays only with an agent that already had it.
 */
export function coveredTools(
  patterns: readonly string[],
  known: ReadonlyMap<string, KnownTool>,
  exposedBefore: readonly string[] = [],
): string[] {
  const had = new Set(exposedBefore);
  const exact = new Set(patterns);
  const wildcards = patterns.filter((pattern) => pattern.includes("*"));
  const builtinPatterns = patterns.filter((pattern) => pattern.startsWith(`${BUILTIN_CONNECTION}.`));
  const covered = [...known]
    .filter(([, { tool }]) => tool.kind !== "builtin")
    .filter(([id, { status }]) => (status !== "missing" || had.has(id)) && (exact.has(id) || matchesAny(wildcards, id)))
    .map(([id]) => id);
  const builtins = LISTED_BUILTINS.map(({ id }) => id).filter((id) => matchesAny(builtinPatterns, id));
  return [...covered, ...builtins].toSorted();
}
