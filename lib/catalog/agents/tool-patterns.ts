import { matchesAny } from "@/lib/policy/patterns";
import { BUILTIN_CONNECTION } from "../names";

const isBuiltin = (id: string): boolean => id.startsWith(`${BUILTIN_CONNECTION}.`);

/** Whether an agent's patterns cover a tool. A built-in tool must be named under `reins.`, so `*` covers none. */
export function coversTool(patterns: readonly string[]): (id: string) => boolean {
  const exact = new Set(patterns);
  const wildcards = patterns.filter((pattern) => pattern.includes("*"));
  const builtinWildcards = wildcards.filter(isBuiltin);
  return (id) => exact.has(id) || matchesAny(isBuiltin(id) ? builtinWildcards : wildcards, id);
}
