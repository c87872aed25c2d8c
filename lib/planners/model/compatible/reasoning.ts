import type { LanguageModelV4Message } from "@ai-sdk/provider";
import type { JsonObject } from "@/lib/base/json";
import type { Chunk, ReasoningField } from "./chunks";

/** What is kept with a turn's reasoning. `signature` is OpenRouter's `reasoning_details`, which must go back unchanged. */
export interface ReasoningSource {
  field?: ReasoningField;
  signature?: JsonObject[];
}

const STREAMED: Record<string, string | undefined> = { "reasoning.text": "text", "reasoning.summary": "summary" };

/** A block streams in fragments, and is signed whole. Every fragment can have index 0, so a signature ends a block too. */
function addDetail(details: JsonObject[], detail: JsonObject): void {
  const last = details.at(-1);
  const key = typeof detail.type === "string" ? STREAMED[detail.type] : undefined;
  const continues = last && last.type === detail.type && (last.index ?? 0) === (detail.index ?? 0);
  if (!key || !continues || (last.signature && detail[key])) return void details.push({ ...detail });
  const text = [last[key], detail[key]].filter((piece) => typeof piece === "string").join("");
  for (const [name, value] of Object.entries(detail)) last[name] ||= value;
  last[key] = text;
}

/** Notes, from the chunks of one answer, how the server gave its reasoning. */
export function noteReasoning(source: ReasoningSource, { field, details }: Chunk): void {
  if (field) source.field ??= field;
  for (const detail of details) addDetail((source.signature ??= []), detail);
}

/** The SDK would send all reasoning as `reasoning_content`. */
export function withReasoningAsGiven(message: LanguageModelV4Message): LanguageModelV4Message {
  if (message.role !== "assistant") return message;
  const thoughts = message.content.filter((part) => part.type === "reasoning");
  const { field, signature } = (thoughts[0]?.providerOptions?.compatible ?? {}) as ReasoningSource;
  if (!field && !signature) return message;
  const text = thoughts.map((part) => part.text).join("");
  const content = message.content.filter(({ type }) => type !== "reasoning");
  if (field === "think") content.unshift({ type: "text", text: `<think>${text}</think>\n\n` });
  const fields = { ...(field && field !== "think" && { [field]: text }), reasoning_details: signature };
  return { ...message, content, providerOptions: { openaiCompatible: fields } };
}
