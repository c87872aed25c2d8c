import type { LanguageModelV4Message, SharedV4ProviderOptions } from "@ai-sdk/provider";
import type { BlobRef } from "@/lib/base/blob-ref";
import { storable } from "@/lib/base/text";
import { type Size, sizeOf, sumSizes } from "../context/size";
import type { OfferedTool } from "../types";
import type { ModelTarget } from "./clients";
import type { Passage } from "./messages";
import { type FunctionTool, functionTools } from "./tools";

/** All that one request holds, before it is put into a provider's own format. Files are named by their hashes. */
export interface Prompt {
  messages: LanguageModelV4Message[];
  tools: FunctionTool[];
  files: BlobRef[];
  maxOutputTokens: number;
  size: Size;
}

export function buildPrompt(
  instructions: string,
  passages: readonly Passage[],
  offered: readonly OfferedTool[],
  maxOutputTokens: number,
): Prompt {
  const { tools, bytes } = functionTools(offered);
  const messages: LanguageModelV4Message[] = [];
  if (instructions.trim()) messages.push({ role: "system", content: storable(instructions) });
  const files: BlobRef[] = [];
  for (const passage of passages) {
    messages.push(...passage.messages);
    files.push(...passage.files);
  }
  const size = sumSizes([sizeOf(bytes + Buffer.byteLength(instructions)), ...passages.map((passage) => passage.size)]);
  return { messages, tools, files, maxOutputTokens, size };
}

/** Bedrock refuses a cache point for a model that has no cache, as Claude had none before 3.5 Haiku. */
const CACHES_ON_BEDROCK = /anthropic\.claude-(?!v2|instant|3-(haiku|sonnet|opus|5-sonnet))/;

function cachePointFor({ provider, modelId }: ModelTarget): SharedV4ProviderOptions | undefined {
  if (provider.kind === "anthropic") return { anthropic: { cacheControl: { type: "ephemeral" } } };
  if (provider.kind !== "bedrock" || !CACHES_ON_BEDROCK.test(modelId)) return undefined;
  return { bedrock: { cachePoint: { type: "default" } } };
}

/** Marks the instructions, where the previous request ended, and where this one ends. Other providers need no marks. */
export function withCachePoints(prompt: Prompt, target: ModelTarget): Prompt {
  const providerOptions = cachePointFor(target);
  if (!providerOptions) return prompt;
  const ends = [prompt.messages.findLastIndex(({ role }) => role === "assistant") - 1, prompt.messages.length - 1];
  const messages = prompt.messages.map((message, index) =>
    message.role === "system" || (message.role !== "assistant" && ends.includes(index))
      ? { ...message, providerOptions }
      : message,
  );
  return { ...prompt, messages };
}
