import { convertOpenAICompatibleChatUsage, mapOpenAICompatibleFinishReason } from "@ai-sdk/openai-compatible/internal";
import type { LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { StreamingToolCallTracker } from "@ai-sdk/provider-utils";
import type { JsonObject } from "@/lib/base/json";
import { type CallDelta, type Chunk, ChunkReader } from "./chunks";
import { noteReasoning, type ReasoningSource } from "./reasoning";

type Prose = "text" | "reasoning";

/** Turns the events of one answer into the parts that every provider's SDK gives. */
export class PartWriter {
  readonly #chunks = new ChunkReader();
  readonly #parts: LanguageModelV4StreamPart[] = [];
  readonly #calls = new StreamingToolCallTracker<CallDelta>(
    { enqueue: (part: LanguageModelV4StreamPart) => void this.#parts.push(part) },
    {
      extractMetadata: ({ thoughtSignature }) => (thoughtSignature ? { compatible: { thoughtSignature } } : undefined),
      buildToolCallProviderMetadata: (metadata) => metadata,
    },
  );
  /** By index: a call that has no name yet, which the tracker would refuse, or null once it has one. */
  readonly #unnamed = new Map<number, CallDelta | null>();
  readonly #reasoning: ReasoningSource = {};
  #open?: Prose;
  #finish?: string;
  #usage?: JsonObject;
  #refused = false;
  #failed = false;
  #ollama = false;

  read(data: string): LanguageModelV4StreamPart[] {
    const chunk = this.#chunks.read(data);
    if (chunk && "error" in chunk) {
      [this.#failed, this.#finish] = [true, undefined];
      this.#parts.push({ type: "error", error: chunk.error });
    } else if (chunk) this.#write(chunk);
    return this.#parts.splice(0);
  }

  end(): LanguageModelV4StreamPart[] {
    this.#close();
    for (const call of this.#unnamed.values()) if (call) this.#calls.processDelta(call);
    this.#calls.flush();
    const raw = this.#finish;
    if (raw === undefined && !this.#failed)
      this.#parts.push({ type: "error", error: new Error("Response stream ended without a finish reason.") });
    const unified = raw === undefined ? "error" : mapOpenAICompatibleFinishReason(raw, { hasRefusal: this.#refused });
    this.#parts.push({
      type: "finish",
      finishReason: { unified, raw },
      usage: convertOpenAICompatibleChatUsage(this.#usage),
      providerMetadata: { reins: { reasoning: this.#reasoning as JsonObject, ollama: this.#ollama } },
    });
    return this.#parts.splice(0);
  }

  #write(chunk: Chunk): void {
    this.#finish = chunk.finish ?? this.#finish;
    this.#usage = chunk.usage ?? this.#usage;
    this.#ollama ||= chunk.ollama;
    this.#refused ||= chunk.refusal !== "";
    noteReasoning(this.#reasoning, chunk);
    this.#say("reasoning", chunk.reasoning);
    this.#say("text", chunk.text + chunk.refusal);
    if (chunk.calls.length > 0 && this.#open === "reasoning") this.#close();
    for (const call of chunk.calls) this.#track(call);
  }

  #say(kind: Prose, delta: string): void {
    if (!delta) return;
    if (this.#open !== kind) {
      this.#close();
      this.#parts.push({ type: `${kind}-start`, id: kind });
    }
    this.#open = kind;
    this.#parts.push({ type: `${kind}-delta`, id: kind, delta });
  }

  #close(): void {
    if (this.#open) this.#parts.push({ type: `${this.#open}-end`, id: this.#open });
    this.#open = undefined;
  }

  #track(delta: CallDelta): void {
    const { index } = delta;
    const earlier = index === undefined ? null : this.#unnamed.get(index);
    if (index === undefined || earlier === null) return this.#calls.processDelta(delta);
    const { name, arguments: more = "" } = delta.function;
    const call = {
      index,
      id: earlier?.id ?? delta.id,
      thoughtSignature: earlier?.thoughtSignature ?? delta.thoughtSignature,
      function: { name, arguments: (earlier?.function.arguments ?? "") + more },
    };
    this.#unnamed.set(index, name === undefined ? call : null);
    if (name !== undefined) this.#calls.processDelta(call);
  }
}
