import type { LanguageModelV4Message, LanguageModelV4ToolResultPart } from "@ai-sdk/provider";
import type { BlobRef } from "@/lib/base/blob-ref";
import { sha256Hex } from "@/lib/base/hash";
import { maskJson } from "@/lib/base/secrets/masker";
import { storable } from "@/lib/base/text";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import type { TurnPart } from "@/lib/journal/events/planner";
import { previewChars, previewOf } from "../context/preview";
import { type Size, sizeOf } from "../context/size";
import type { CallResult, TranscriptEntry } from "../types";
import type { ModelTarget } from "./clients";
import { fileParts } from "./files";

type Turn = Extract<TranscriptEntry, { role: "assistant" }>;
type AssistantContent = Extract<LanguageModelV4Message, { role: "assistant" }>["content"];

/** Part of a prompt: the messages for one entry of the transcript. */
export interface Passage {
  messages: LanguageModelV4Message[];
  files: BlobRef[];
  callIds: string[];
  size: Size;
}

/** Who a passage is written for. */
export interface Reader {
  target: ModelTarget;
  agent: AgentConfig;
}

function passage(messages: LanguageModelV4Message[], files: BlobRef[] = [], callIds: string[] = []): Passage {
  return { messages, files, callIds, size: sizeOf(Buffer.byteLength(JSON.stringify(messages)), files) };
}

/** Providers refuse blank text. */
function said(text: string): string {
  return text.trim() ? storable(text) : "(empty)";
}

export function userPassage(text: string, files: BlobRef[] = []): Passage {
  return passage([{ role: "user", content: [{ type: "text", text: said(text) }, ...files.flatMap(fileParts)] }], files);
}

/** Nine letters and digits, which is all that the strictest provider (Mistral) takes. */
function substituteId(invocationId: string): string {
  return BigInt(`0x${sha256Hex(invocationId)}`)
    .toString(36)
    .slice(-9);
}

function outputOf(result: CallResult, chars: number, images: BlobRef[]): LanguageModelV4ToolResultPart["output"] {
  const text = said(previewOf(result, chars));
  if (images.length) return { type: "content", value: [{ type: "text", text }, ...images.flatMap(fileParts)] };
  return { type: result.isError ? "error-text" : "text", value: text };
}

/** Reasoning and provider data go back only to the model that made them. */
function spoken(part: Exclude<TurnPart, { type: "call" }>, own: boolean): AssistantContent {
  const providerOptions = own ? part.provider : undefined;
  if (part.type === "text") return part.text.trim() ? [{ type: "text", text: said(part.text), providerOptions }] : [];
  if (!own) return [];
  if (part.type === "reasoning") return [{ type: "reasoning", text: storable(part.text), providerOptions }];
  return [{ type: "custom", kind: part.kind as `${string}.${string}`, providerOptions }];
}

function turnPassage(turn: Turn, { target, agent }: Reader, ownIds: boolean): Passage {
  const own = turn.model === target.model;
  const chars = previewChars(agent, Object.keys(turn.results).length);
  // The chat-completions format has no place for an image in a result.
  const imagesFollow = target.provider.kind === "openai-compatible";
  const content: AssistantContent = [];
  const results: LanguageModelV4ToolResultPart[] = [];
  const files: BlobRef[] = [];
  const ids = new Set<string>();

  for (const part of turn.parts) {
    if (part.type !== "call") {
      content.push(...spoken(part, own));
      continue;
    }
    const result = turn.results[part.invocationId];
    if (!result) continue;
    const usable = own && ownIds && /^[!-~]{1,200}$/.test(part.callId) && !ids.has(part.callId);
    const toolCallId = usable ? part.callId : substituteId(part.invocationId);
    const toolName = part.name.replaceAll(/[^\w-]/g, "_").slice(0, 64) || "unnamed";
    const { images = [] } = result;
    const providerOptions = own ? part.provider : undefined;
    const input = maskJson(storable, result.arguments);
    content.push({ type: "tool-call", toolCallId, toolName, input, providerOptions });
    results.push({
      type: "tool-result",
      toolCallId,
      toolName,
      output: outputOf(result, chars, imagesFollow ? [] : images),
    });
    ids.add(toolCallId);
    files.push(...images);
  }

  if (!content.some(({ type }) => type === "text" || type === "tool-call")) {
    content.push({ type: "text", text: "(no reply)" });
  }
  const messages: LanguageModelV4Message[] = [{ role: "assistant", content }];
  if (results.length) messages.push({ role: "tool", content: results });
  if (imagesFollow && files.length) {
    messages.push(...userPassage("[These images are part of the tool results above.]", files).messages);
  }
  return passage(messages, files, [...ids]);
}

const written = new WeakMap<TranscriptEntry, { key: string; usual: Passage; renamed?: Passage }>();

/** For a turn that compaction has replaced. It stays in the transcript, and so would its previews. */
export function forgetPassage(entry: TranscriptEntry): void {
  written.delete(entry);
}

/** With `usedIds`, a turn whose call ids are already in the prompt gets others. */
export function passageOf(entry: TranscriptEntry, reader: Reader, usedIds?: ReadonlySet<string>): Passage {
  const key = `${reader.target.provider.kind} ${reader.target.model} ${reader.agent.limits.contextTokens}`;
  let known = written.get(entry);
  if (known?.key !== key) {
    const usual = entry.role === "user" ? userPassage(entry.text, entry.attachments) : turnPassage(entry, reader, true);
    known = { key, usual };
    written.set(entry, known);
  }
  if (entry.role === "user" || !known.usual.callIds.some((id) => usedIds?.has(id))) return known.usual;
  known.renamed ??= turnPassage(entry, reader, false);
  return known.renamed;
}
