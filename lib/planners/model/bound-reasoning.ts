import { sha256Hex } from "@/lib/base/hash";
import type { PlanRequest, PlanResult } from "../types";
import type { ModelTarget } from "./clients";
import type { Prompt } from "./prompt";

/**
 * From its fifth generation, Claude may refuse reasoning unless everything before it is as it was, and compaction,
 * tool search and a new agent version all change that. It accepts a turn without its reasoning. So reasoning is stamped
 * with what came before it, and is sent back only while the stamp still holds.
 */
const BINDS_REASONING = /claude-[a-z]+-[5-9]/;

export function stampFor(request: PlanRequest, target: ModelTarget, prompt: Prompt): string | undefined {
  if (!BINDS_REASONING.test(target.modelId)) return undefined;
  const { instructions, agent, compaction, runId, skipped = 0 } = request;
  const head = compaction && [skipped + compaction.through, runId];
  return sha256Hex(JSON.stringify([instructions, prompt.tools, agent.limits.contextTokens, head])).slice(0, 16);
}

export function stamped(result: PlanResult, stamp: string | undefined): PlanResult {
  if (!stamp || result.kind !== "turn") return result;
  const parts = result.parts.map((part) =>
    part.type === "reasoning" ? { ...part, provider: { ...part.provider, reins: { stamp } } } : part,
  );
  return { ...result, parts };
}

export function withoutStaleReasoning(prompt: Prompt, stamp: string | undefined): Prompt {
  if (!stamp) return prompt;
  const lastStale = prompt.messages.findLastIndex(
    ({ role, content }) =>
      role === "assistant" &&
      content.some((part) => part.type === "reasoning" && part.providerOptions?.reins?.stamp !== stamp),
  );
  const messages = prompt.messages.map((message, index) =>
    index <= lastStale && message.role === "assistant"
      ? { ...message, content: message.content.filter(({ type }) => type !== "reasoning") }
      : message,
  );
  return { ...prompt, messages };
}
