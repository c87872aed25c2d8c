// Servers that call themselves OpenAI-compatible each depart from the format a little. What is unambiguous is mended.
import { isJsonObject, type Json, type JsonObject, jsonOrText, objectOf, objectsIn, textOf } from "@/lib/base/json";
import { orUndefined } from "@/lib/base/or-undefined";
import { messageIn } from "../../error-body";
import { WRONG_FORMAT, WrongFormatError } from "../../failure";
import { ThinkTags } from "./think-tags";

/** Where a server put its reasoning, which is where it gets it back. */
export type ReasoningField = "reasoning_content" | "reasoning" | "think";

export interface CallDelta {
  id?: string;
  index?: number;
  function: { name?: string; arguments?: string };
  /** Gemini's, which must go back with the call. */
  thoughtSignature?: string;
}

/** What one event adds to an answer. */
export interface Chunk {
  reasoning: string;
  field?: ReasoningField;
  /** OpenRouter's `reasoning_details`. */
  details: JsonObject[];
  text: string;
  refusal: string;
  calls: CallDelta[];
  finish?: string;
  usage?: JsonObject;
  ollama: boolean;
}

const { rawJSON } = JSON as unknown as { rawJSON: (text: string) => unknown };

/** Arguments that came as an object become the text that they were written in, with every digit of their numbers. */
function argumentsAsText(data: string): Json {
  const exact: unknown = JSON.parse(data, (_key, value: unknown, context?: { source?: string }) =>
    typeof value === "number" && context?.source ? rawJSON(context.source) : value,
  );
  for (const choice of objectsIn(objectOf(exact as Json).choices)) {
    for (const call of objectsIn(objectOf(choice.delta ?? choice.message).tool_calls)) {
      const named = objectOf(call.function);
      if (named.arguments && typeof named.arguments === "object") named.arguments = JSON.stringify(named.arguments);
    }
  }
  return JSON.parse(JSON.stringify(exact)) as Json;
}

/** Some count reasoning beside the completion, and others inside it. The total tells which. */
export function withAllOutput(usage: JsonObject): JsonObject {
  const { prompt_tokens: input, completion_tokens: output, total_tokens: total } = usage;
  if (typeof input !== "number" || typeof output !== "number") return usage;
  const reasoning = Number(objectOf(usage.completion_tokens_details).reasoning_tokens ?? usage.reasoning_tokens ?? 0);
  const beside = reasoning > output ? reasoning : 0;
  const rest = typeof total === "number" && input > 0 ? total - input : 0;
  return { ...usage, completion_tokens: Math.max(output + beside, rest) };
}

/** Null counts as absent. A value of another type is in a format that we cannot read. */
function optional<Value extends Json>(value: Json | undefined, is: (it: Json) => it is Value): Value | undefined {
  if (value === null || value === undefined) return undefined;
  if (is(value)) return value;
  throw new WrongFormatError(WRONG_FORMAT);
}

const isText = (value: Json): value is string => typeof value === "string";
const isNumber = (value: Json): value is number => typeof value === "number";
const isList = (value: Json): value is Json[] => Array.isArray(value);

function callOf(call: JsonObject, index?: number): CallDelta {
  const named = objectOf(call.function);
  return {
    id: typeof call.id === "number" ? String(call.id) : optional(call.id, isText),
    index: optional(call.index, isNumber) ?? index,
    function: { name: optional(named.name, isText), arguments: optional(named.arguments, isText) },
    thoughtSignature: optional(objectOf(objectOf(call.extra_content).google).thought_signature, isText),
  };
}

function usageOf(usage: Json | undefined): JsonObject | undefined {
  if (!isJsonObject(usage)) return undefined;
  for (const count of [usage.prompt_tokens, usage.completion_tokens]) optional(count, isNumber);
  return withAllOutput(usage);
}

const textIn = (blocks: JsonObject[]): string =>
  blocks.map((block) => (block.type === "text" ? textOf(block.text) : "")).join("");

/** Reads the chunks of one answer, in order. */
export class ChunkReader {
  readonly #tags = new ThinkTags();

  /** Nothing for the mark that ends a stream. */
  read(data: string): Chunk | { error: unknown } | undefined {
    if (data === "[DONE]") return undefined;
    const chunk = /"arguments"\s*:\s*[[{]/.test(data) ? orUndefined(() => argumentsAsText(data)) : jsonOrText(data);
    // It may only have been garbled on its way, so the request is tried again.
    if (chunk === undefined || chunk === data) return { error: new Error(WRONG_FORMAT) };
    if (!isJsonObject(chunk)) return { error: new WrongFormatError(WRONG_FORMAT) };
    if (chunk.error || chunk.object === "error") {
      const { type, code } = isJsonObject(chunk.error) ? chunk.error : chunk;
      return { error: { message: messageIn(chunk) ?? "", type, code } };
    }
    try {
      return this.#chunkOf(chunk);
    } catch (error) {
      return { error };
    }
  }

  #chunkOf(chunk: JsonObject): Chunk {
    const [choice = {}] = objectsIn(optional(chunk.choices || null, isList));
    const whole = !choice.delta && isJsonObject(choice.message);
    const delta = objectOf(choice.delta ?? choice.message);
    const finish = optional(choice.finish_reason || null, isText);
    const calls = objectsIn(optional(delta.tool_calls || null, isList));
    // Mistral sends blocks, some of which hold its reasoning.
    const blocks = typeof delta.content === "object" ? objectsIn(optional(delta.content, isList)) : [];
    const thinking = blocks.flatMap((block) => (block.type === "thinking" ? objectsIn(block.thinking) : []));
    const details = objectsIn(delta.reasoning_details);
    const { thought, text } = this.#tags.read(textOf(delta.content), finish !== undefined || calls.length > 0);
    const reasoning =
      textOf(delta.reasoning_content) ||
      textOf(delta.reasoning) ||
      details.map((detail) => textOf(detail.text ?? detail.summary)).join("") ||
      thought;
    const field: ReasoningField = delta.reasoning_content ? "reasoning_content" : thought ? "think" : "reasoning";
    return {
      reasoning: reasoning + textIn(thinking),
      field: reasoning ? field : undefined,
      details,
      text: text + textIn(blocks),
      refusal: textOf(delta.refusal),
      calls: calls.map((call, index) => callOf(call, whole ? index : undefined)),
      finish,
      usage: usageOf(chunk.usage ?? objectOf(chunk.x_groq).usage ?? choice.usage),
      ollama: chunk.system_fingerprint === "fp_ollama",
    };
  }
}
