import type { LanguageModelV4StreamPart } from "@ai-sdk/provider";
import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import type { ModelOptions } from "@/lib/catalog/planner-config";
import type { Spend } from "@/lib/journal/events/planner";
import { BYTES_PER_TOKEN, likelyTokens } from "../context/size";
import { describeFailure, isUnreadable, type PlannerFailure } from "../failure";
import { type Redactor, redactPart, redactStream } from "../filters";
import { costOf } from "../prices";
import { believedUsage } from "../reported-usage";
import type { PlanFailure, PlanHooks, PlanTurn } from "../types";
import type { ModelTarget } from "./clients";
import { shortfallIn } from "./compatible/shortfall";
import { isShown, loadFiles } from "./files";
import { openStream } from "./open-stream";
import type { Prompt } from "./prompt";
import { TurnReader } from "./turn-reader";

export interface Question {
  target: ModelTarget;
  prompt: Prompt;
  options: ModelOptions;
  redactor: Redactor;
  /** Replaces stored secrets. */
  mask: (text: string) => string;
}

/** What the provider reported. A stream that broke off, or a server that reports nothing, is estimated instead. */
function spendOf({ usage: reported, chars, cut }: TurnReader, { target, prompt }: Question): Spend {
  const estimate = Math.min(Math.ceil(chars / BYTES_PER_TOKEN), prompt.maxOutputTokens);
  const output = reported?.outputTokens.total;
  const usage = believedUsage({
    ...reported?.inputTokens,
    input: reported?.inputTokens.total ?? likelyTokens(prompt.size),
    output,
  });
  if (output === undefined || cut) usage.output ||= estimate;
  return { usage, costUsd: costOf(target, usage) };
}

function deltaSink(
  redactor: Redactor,
  { onDelta }: PlanHooks,
): { read: (part: LanguageModelV4StreamPart) => void; end: () => void } {
  const text = redactStream(redactor, (piece) => onDelta("text", piece));
  const reasoning = redactStream(redactor, (piece) => onDelta("reasoning", piece));
  return {
    read(part) {
      if (part.type === "text-delta") text.write(part.delta);
      else if (part.type === "reasoning-delta") reasoning.write(part.delta);
      else if (part.type === "reasoning-end") reasoning.end();
      else if (part.type === "text-end") text.end();
    },
    end() {
      reasoning.end();
      text.end();
    },
  };
}

/** Reads one response into `turn`, and gives the failure that ended it early, if one did. */
async function stream(question: Question, hooks: PlanHooks, turn: TurnReader): Promise<PlannerFailure | undefined> {
  const { target, options, mask } = question;
  const { silenceSeconds = PLANNER_LIMITS.silenceSeconds } = options;
  const controller = new AbortController();
  const abort = (): void => controller.abort();
  const silence = setTimeout(abort, silenceSeconds * 1000);
  const deadline = performance.now() + PLANNER_LIMITS.requestMs;
  hooks.signal.addEventListener("abort", abort);
  try {
    const { messages, files } = question.prompt;
    hooks.signal.throwIfAborted();
    const loaded = files.length ? await loadFiles(messages, { files, readBlob: hooks.readBlob, mask }) : messages;
    hooks.signal.throwIfAborted();
    const deltas = deltaSink(question.redactor, hooks);
    for await (const part of openStream(question, loaded, controller.signal)) {
      if (performance.now() < deadline) silence.refresh();
      turn.read(part);
      if (turn.tooLarge) break;
      deltas.read(part);
    }
    deltas.end();
    return undefined;
  } catch (error) {
    if (hooks.signal.aborted) return { cause: "aborted", reason: "The request was interrupted." };
    if (!controller.signal.aborted) return describeFailure(error, target.provider, mask);
    return { cause: "transient", reason: `The provider ${target.provider.name} sent nothing for ${silenceSeconds} s.` };
  } finally {
    clearTimeout(silence);
    hooks.signal.removeEventListener("abort", abort);
    if (!turn.finish) abort();
  }
}

/** A request holds its files in memory several times over, for as long as it lasts. */
async function streamInRoom(question: Question, hooks: PlanHooks, turn: TurnReader): ReturnType<typeof stream> {
  const { promptFileBytes, smallPromptFileBytes } = MEMORY_LIMITS;
  const bytes = question.prompt.files.reduce((sum, file) => sum + (isShown(file) ? file.bytes : 0), 0);
  if (bytes < smallPromptFileBytes) return stream(question, hooks, turn);
  if (bytes > promptFileBytes)
    return { cause: "overflow", reason: `Its files are larger than ${promptFileBytes} bytes (promptFileBytes).` };
  // After an abort there is no room, and `stream` says that it was interrupted.
  using _room = await hooks.roomForFiles?.(bytes).catch(() => undefined);
  return await stream(question, hooks, turn);
}

/** Has a model answer once. Never throws. */
export async function askModel(question: Question, hooks: PlanHooks): Promise<PlanTurn | PlanFailure> {
  const { target, redactor, mask } = question;
  const { model, provider } = target;
  const turn = new TurnReader();
  const broken = await streamInRoom(question, hooks, turn);
  const began = turn.parts.some(({ type }) => type !== "custom");
  // A request that was interrupted while the model thought in silence is still billed.
  const billed = began || broken?.cause === "aborted";
  if (broken) return { kind: "failed", model, ...broken, ...(billed && spendOf(turn, question)) };

  const reported = turn.error === undefined ? undefined : describeFailure(turn.error, provider, mask);
  if (!began && (reported || (turn.cut && !turn.finish?.raw))) {
    return { kind: "failed", model, ...(reported ?? describeFailure("Its answer was empty.", provider)) };
  }
  const fault = isUnreadable(turn.error) ? reported?.reason : shortfallIn(turn, question.prompt, target);
  if (fault) return { kind: "failed", model, cause: "refused", reason: fault, ...spendOf(turn, question) };
  const parts = turn.parts
    .filter((part) => !("text" in part) || part.text || part.provider)
    .map((part) => redactPart(part, redactor));
  const cut =
    reported?.reason ?? turn.cut ?? (turn.isSilent ? "The reply held neither an answer nor a call." : undefined);
  return { kind: "turn", model, parts: turn.tooLarge ? [] : parts, ...(cut && { cut }), ...spendOf(turn, question) };
}
