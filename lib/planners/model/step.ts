import type { ModelOptions } from "@/lib/catalog/planner-config";
import { likelyTokens, mostTokens } from "../context/size";
import { summaryPrompt } from "./summary";
import { summaryFromRecord } from "./summary-fallback";
import { compactionPoint, turnPrompt } from "./window";
import { redactorFor } from "../filters";
import { freeStep } from "../free-step";
import { contextWindowOf, costOf, maxCostOf } from "../prices";
import type { Compaction } from "@/lib/journal/events/planner";
import type { PlannedStep, PlanRequest, PlanResult } from "../types";
import { askModel, type Question } from "./ask";
import { stamped, stampFor, withoutStaleReasoning } from "./bound-reasoning";
import type { ModelTarget } from "./clients";
import { type Prompt, withCachePoints } from "./prompt";

/** What the next step asks of a model: a turn, or a summary up to `through`. A sliding window asks nothing. */
export type ModelRequest =
  | { purpose: "turn"; prompt: Prompt; stamp?: string }
  | { purpose: "summary"; prompt: Prompt; through: number }
  | { purpose: "window"; through: number };

export function nextRequest(request: PlanRequest, target: ModelTarget): ModelRequest {
  const reader = { target, agent: request.agent };
  const prompt = turnPrompt(request, reader);
  const through = compactionPoint(request, prompt, reader);
  if (through === undefined) {
    const stamp = stampFor(request, target, prompt);
    return { purpose: "turn", prompt: withCachePoints(withoutStaleReasoning(prompt, stamp), target), stamp };
  }
  if (request.agent.context === "window") return { purpose: "window", through };
  return { purpose: "summary", prompt: summaryPrompt(request, through), through };
}

/** For Claude models that take a thinking budget, the SDK adds a share of up to 128,000 tokens to the output limit. */
const THINKING_TOKENS = { none: 0, low: 12_800, medium: 38_400, high: 76_800 };

function maxCost({ target, prompt, options }: Question, contextTokens: number): number | null {
  const { kind } = target.provider;
  const thinking = kind === "anthropic" || kind === "bedrock" ? THINKING_TOKENS[options.reasoning ?? "none"] : 0;
  const window = Math.max(contextWindowOf(target), contextTokens);
  // The SDK sends Nova no limit on its output at this effort.
  const unlimited = kind === "bedrock" && options.reasoning === "high" && target.modelId.includes("amazon.nova");
  return maxCostOf(target, mostTokens(prompt.size, window), unlimited ? window : prompt.maxOutputTokens + thinking);
}

/** A compaction's places as the journal has them, in the whole session. */
function placesOf({ transcript, skipped = 0 }: PlanRequest, through: number): Compaction {
  return { through: skipped + through, transcriptLength: skipped + transcript.length };
}

/** A summary that cannot be had whole is not worth the run: a shortened record then stands for the turns. */
function asCompaction(answer: PlanResult, request: PlanRequest, through: number): PlanResult {
  if (answer.kind === "failed" && answer.cause !== "overflow") return answer;
  const said =
    answer.kind === "turn" && !answer.cut ? answer.parts.map((part) => (part.type === "text" ? part.text : "")) : [];
  const summary = said.join("").trim() || summaryFromRecord(request, through);
  const { usage, costUsd } = answer;
  return {
    kind: "compacted",
    ...placesOf(request, through),
    summary,
    ...(usage && { usage, costUsd }),
  };
}

export function modelStep(request: PlanRequest, target: ModelTarget): PlannedStep {
  const { agent, failures } = request;
  const next = nextRequest(request, target);
  if (next.purpose === "window") return freeStep({ kind: "compacted", ...placesOf(request, next.through) });
  if (next.purpose === "turn" && failures.overflow) {
    const reason = `The instructions, tools and messages alone are too long for ${target.model}. Shorten them, or choose a model with a larger context.`;
    return freeStep({ kind: "failed", model: target.model, cause: "refused", reason });
  }

  const { modelOptions = {} } = agent;
  const options: ModelOptions =
    next.purpose === "turn" ? modelOptions : { silenceSeconds: modelOptions.silenceSeconds };
  const question = {
    target,
    prompt: next.prompt,
    options,
    redactor: redactorFor(request),
    mask: request.authority.mask,
  };
  return {
    maxCostUsd: () => maxCost(question, agent.limits.contextTokens),
    estimate(outputTokens) {
      const usage = {
        input: likelyTokens(next.prompt.size),
        output: Math.min(outputTokens, next.prompt.maxOutputTokens),
      };
      return { model: target.model, usage, costUsd: costOf(target, usage) };
    },
    perform: async (hooks) =>
      next.purpose === "turn"
        ? stamped(await askModel(question, hooks), next.stamp)
        : asCompaction(await askModel(question, { ...hooks, onDelta: () => undefined }), request, next.through),
  };
}
