import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import type { Usage } from "@/lib/journal/events/planner";

function counted(tokens = 0): number {
  return Math.min(Math.max(0, Math.round(tokens)) || 0, PLANNER_LIMITS.reportedTokens);
}

/** What a provider's counts are taken to be: whole and bounded, with the cached tokens as a part of the input. */
export function believedUsage(reported: Partial<Usage>): Usage {
  const input = counted(reported.input);
  const cacheRead = Math.min(counted(reported.cacheRead), input);
  const cacheWrite = Math.min(counted(reported.cacheWrite), input - cacheRead);
  return {
    input,
    output: counted(reported.output),
    ...(cacheRead && { cacheRead }),
    ...(cacheWrite && { cacheWrite }),
  };
}
