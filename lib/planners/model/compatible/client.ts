// The SDK's converters without its transport, whose chain of web streams costs more than all the rest of a step.
import { convertToOpenAICompatibleChatMessages, prepareTools } from "@ai-sdk/openai-compatible/internal";
import { APICallError, type LanguageModelV4CallOptions, type LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { type JsonObject, objectsIn } from "@/lib/base/json";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { serverOutbound } from "@/lib/base/outbound/dispatcher";
import { readUpTo, send } from "@/lib/base/outbound/send";
import { refuseWebPage } from "../../failure";
import { eventsIn } from "./events";
import { PartWriter } from "./parts";

/** How a request departs from the usual one. It travels as the provider option `dialect`. */
export interface Dialect {
  cacheMarks?: boolean;
  noStreamOptions?: boolean;
  maxCompletionTokens?: boolean;
}

export interface CompatibleModel {
  url: URL;
  /** With lower-case names. */
  headers: Record<string, string>;
  modelId: string;
}

/** Claude caches only up to a marked block: the instructions, where the last request ended, and where this one ends. */
function withCacheMarks(messages: JsonObject[]): JsonObject[] {
  const ends = [messages.findLastIndex(({ role }) => role === "assistant") - 1, messages.length - 1];
  return messages.map((message, index) => {
    const { role, content } = message;
    if (role === "assistant" || (role !== "system" && !ends.includes(index))) return message;
    const blocks: JsonObject[] = typeof content === "string" ? [{ type: "text", text: content }] : objectsIn(content);
    const last = blocks.findLast(({ type }) => type === "text");
    const marked = blocks.map((block) => (block === last ? { ...block, cache_control: { type: "ephemeral" } } : block));
    return { ...message, content: marked };
  });
}

function requestBody(model: string, options: LanguageModelV4CallOptions): string {
  const { cacheMarks, noStreamOptions, maxCompletionTokens } = (options.providerOptions?.compatible?.dialect ??
    {}) as Dialect;
  const names = { provider: "compatible", providerOptionsKey: "compatible" };
  const messages = convertToOpenAICompatibleChatMessages(options.prompt, names) as unknown as JsonObject[];
  return JSON.stringify({
    model,
    [maxCompletionTokens ? "max_completion_tokens" : "max_tokens"]: options.maxOutputTokens,
    temperature: options.temperature,
    top_p: options.topP,
    reasoning_effort: options.reasoning,
    messages: cacheMarks ? withCacheMarks(messages) : messages,
    tools: prepareTools({ tools: options.tools }).tools,
    stream: true,
    stream_options: noStreamOptions ? undefined : { include_usage: true },
  });
}

/** Asks an OpenAI-compatible server. The `finish` part says how it gave its reasoning, and whether it is Ollama. */
export async function* askCompatible(
  { url, headers, modelId }: CompatibleModel,
  options: LanguageModelV4CallOptions,
): AsyncGenerator<LanguageModelV4StreamPart> {
  const response = await send(serverOutbound().general, {
    url,
    method: "POST",
    headers,
    body: requestBody(modelId, options),
    signal: options.abortSignal,
    followRedirects: false,
  });
  try {
    if (response.status >= 300) {
      const { bytes } = await readUpTo(response.body, PLANNER_LIMITS.answerBytes);
      throw new APICallError({
        message: response.statusText,
        url: url.origin,
        requestBodyValues: undefined,
        statusCode: response.status,
        responseHeaders: Object.fromEntries(Object.entries(response.headers).map(([name, it]) => [name, String(it)])),
        responseBody: bytes.toString(),
      });
    }
    // A header that came twice is a list, whatever its type says.
    refuseWebPage(String(response.headers["content-type"]));
    const writer = new PartWriter();
    for await (const events of eventsIn(response.body))
      for (const data of events) for (const part of writer.read(data)) yield part;
    yield* writer.end();
  } finally {
    if (!response.body.readableEnded) response.body.destroy();
  }
}
