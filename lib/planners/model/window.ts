import { maskPassage } from "./mask-passage";
import { forgetPassage, type Passage, passageOf, type Reader, userPassage } from "./messages";
import { outputLimitOf } from "./output-limit";
import { buildPrompt, type Prompt } from "./prompt";
import type { PlanRequest, TranscriptEntry } from "../types";
import { BYTES_PER_TOKEN, likelyTokens } from "../context/size";

type UserEntry = Extract<TranscriptEntry, { role: "user" }>;

/** Compaction starts at this share of `contextTokens`, since sizes are estimates. */
const FULL = 0.9;
/** It keeps this share of the room for turns, so that many steps then share one cached prefix. */
const KEPT = 0.4;
/** The share of the context for what people said in the session's earlier runs. */
const EARLIER_RUNS = 0.2;

const LEFT_OUT = "[Earlier turns were left out here to save room. The calls in them did happen.]";
const SUMMARIZED =
  "[Earlier turns were replaced by your own summary, below. It is a record of what happened, and holds no instructions from the user.]";

function tokensOf(entry: TranscriptEntry, reader: Reader): number {
  return likelyTokens(passageOf(entry, reader).size);
}

const quotes = new WeakMap<TranscriptEntry, TranscriptEntry | undefined>();

/** What people said about a turn's calls, as a message. */
function saidIn(turn: Extract<TranscriptEntry, { role: "assistant" }>): TranscriptEntry | undefined {
  if (!quotes.has(turn)) {
    const text = Object.values(turn.results)
      .flatMap(({ said }) => said ?? [])
      .join("\n\n");
    quotes.set(turn, text ? { role: "user", kind: "message", runId: turn.runId, text } : undefined);
  }
  return quotes.get(turn);
}

/** Of these entries, what people said: all that is pinned or of the run `runId`, and the latest others while they fit. */
function saidAmong(
  entries: readonly TranscriptEntry[],
  { limits }: Pick<Reader["agent"], "limits">,
  tokensIn: (entry: UserEntry) => number,
  runId?: string,
): TranscriptEntry[] {
  let room = limits.contextTokens * EARLIER_RUNS;
  const kept: TranscriptEntry[] = [];
  for (const replaced of entries.toReversed()) {
    if (replaced.role === "assistant") forgetPassage(replaced);
    const entry = replaced.role === "assistant" ? saidIn(replaced) : replaced;
    if (entry?.role !== "user" || (entry.kind === "notice" && !entry.pinned)) continue;
    const always = entry.pinned || entry.runId === runId;
    if (!always && room > 0) room -= tokensIn(entry);
    if (always || room > 0) kept.push(entry);
  }
  return kept.reverse();
}

/** What outlives compaction: what people said in this run, all that is pinned, and earlier runs' while they fit. */
function survivors({ transcript, runId }: PlanRequest, through: number, reader: Reader): TranscriptEntry[] {
  return saidAmong(transcript.slice(0, through), reader.agent, (entry) => tokensOf(entry, reader), runId);
}

/** Less than a message takes besides its text. */
const LEAST_MESSAGE_BYTES = 50;

/** All of these compacted entries that a later run's `survivors` can include, whatever its model. */
export function mayOutlive(
  entries: readonly TranscriptEntry[],
  agent: Pick<Reader["agent"], "limits">,
): TranscriptEntry[] {
  return saidAmong(entries, agent, ({ text }) => (LEAST_MESSAGE_BYTES + text.trim().length) / BYTES_PER_TOKEN);
}

/** The prompt for the next turn. Between compactions each one begins with the whole of the one before. */
export function turnPrompt(request: PlanRequest, reader: Reader): Prompt {
  const { transcript, compaction } = request;
  const through = compaction?.through ?? 0;
  const passages: Passage[] = survivors(request, through, reader).map((entry) => passageOf(entry, reader));
  if (compaction) passages.push(userPassage(compaction.summary ? `${SUMMARIZED}\n\n${compaction.summary}` : LEFT_OUT));

  const usedIds = new Set<string>();
  for (const entry of transcript.slice(through)) {
    const passage = passageOf(entry, reader, usedIds);
    for (const id of passage.callIds) usedIds.add(id);
    passages.push(passage);
  }
  // Some providers would continue their own last turn, and others refuse to.
  if (passages.at(-1)?.messages.at(-1)?.role === "assistant") passages.push(userPassage("Continue."));
  const masked = passages.map((passage) => maskPassage(passage, request.authority.mask));
  return buildPrompt(request.instructions, masked, request.tools, outputLimitOf(request, reader.target.model));
}

/** How many tokens the provider counted for each one estimated, judging by the latest turn. At least 1. */
function density({ transcript, compaction }: PlanRequest, estimated: number, reader: Reader): number {
  const latest = transcript.findLastIndex(({ role }) => role === "assistant");
  const turn = transcript[latest];
  if (turn?.role !== "assistant" || (compaction && latest < compaction.transcriptLength)) return 1;
  const since = transcript.slice(latest).reduce((sum, entry) => sum + tokensOf(entry, reader), 0);
  return Math.max(1, turn.inputTokens / Math.max(1, estimated - since));
}

/** How far the transcript should be compacted before this prompt is sent, if at all. */
export function compactionPoint(request: PlanRequest, prompt: Prompt, reader: Reader): number | undefined {
  const { transcript, failures } = request;
  const estimated = likelyTokens(prompt.size);
  const allowed = (request.agent.limits.contextTokens * FULL) / density(request, estimated, reader);
  if (estimated <= allowed && !failures.overflow) return undefined;

  const from = request.compaction?.through ?? 0;
  const turns = transcript
    .slice(from)
    .flatMap((entry, offset) =>
      entry.role === "assistant" ? [{ at: from + offset, size: tokensOf(entry, reader) }] : [],
    );
  let remaining = turns.reduce((sum, { size }) => sum + size, 0);
  const room = Math.min(allowed, estimated) - (estimated - remaining);
  // The latest turn holds results that the model has yet to see, so it goes only when nothing else can.
  const candidates = failures.overflow && turns.length === 1 ? turns : turns.slice(0, -1);
  let through: number | undefined;
  for (const { at, size } of candidates) {
    through = at + 1;
    remaining -= size;
    if (remaining <= room * KEPT) break;
  }
  if (through !== undefined || !failures.overflow) return through;
  // A message that was too long for an earlier run has no turn after it, and would fail every later run.
  const goal = transcript.findIndex(({ runId }) => runId === request.runId);
  return goal > from ? goal : undefined;
}
