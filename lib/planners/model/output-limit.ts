import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import type { PlanRequest, TranscriptEntry } from "../types";

/** Why a turn was cut, when it was for this limit. */
export const AT_OUTPUT_LIMIT = "The reply reached the limit on output tokens (limits.maxOutputTokens).";

/** Families that think unless they are told not to. Their thinking counts against the limit. */
const THINKS = /claude-[a-z]+-[5-9]|gpt-([5-9]|oss)|\/o\d|gemini-(2\.5|[3-9])|qwen3|qwq|-r1|reason|think/i;
/** The most of the context that an answer gets, since many servers count the two together. */
const SHARE = 0.25;

/** The models that reasoned in these entries. */
export function thinkersIn(transcript: readonly TranscriptEntry[]): string[] {
  return transcript.flatMap((entry) =>
    entry.role === "assistant" && entry.parts.some(({ type }) => type === "reasoning") ? [entry.model] : [],
  );
}

/** The agent's own limit on one answer, or else one that fits `model` and the context. */
export function outputLimitOf(
  { agent, transcript, thinkers = [] }: Pick<PlanRequest, "agent" | "transcript" | "thinkers">,
  model = "",
): number {
  const { maxOutputTokens, contextTokens } = agent.limits;
  if (maxOutputTokens !== undefined) return maxOutputTokens;
  const thinks =
    THINKS.test(model) ||
    (agent.modelOptions?.reasoning ?? "none") !== "none" ||
    [...thinkers, ...thinkersIn(transcript)].includes(model);
  const usual = thinks ? PLANNER_LIMITS.thinkingOutputTokens : PLANNER_LIMITS.plainOutputTokens;
  return Math.min(usual, Math.floor(contextTokens * SHARE));
}
