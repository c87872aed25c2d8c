import { matchesAny, matchesTool } from "./patterns";
import type { PolicyDocument, ToolFacts, Verdict } from "./types";

/** Whether a pattern is about built-in tools in particular, which `*` is not. */
export function namesBuiltins(pattern: string): boolean {
  return pattern.startsWith("reins.");
}

/** Whether a rule or limit applies to a tool. */
export function covers({ tools }: { tools?: readonly string[] }, tool: Pick<ToolFacts, "id" | "kind">): boolean {
  if (tool.kind !== "builtin") return tools === undefined || matchesAny(tools, tool.id);
  return (
    tools?.some((pattern) => pattern === tool.id || (namesBuiltins(pattern) && matchesTool(pattern, tool.id))) ?? false
  );
}

/** The verdict when no rule matches: `ask`, except for a built-in tool that no rule names. */
export function fallbackVerdict(policies: readonly PolicyDocument[], tool: ToolFacts): Verdict {
  if (tool.kind !== "builtin") return "ask";
  return policies.some(({ rules }) => rules.some((rule) => !rule.shadow && covers(rule, tool))) ? "ask" : "allow";
}
