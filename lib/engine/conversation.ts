// What a model can still be shown of the runs before its own. Compaction keeps that from growing with the session.
import { jsonOrText } from "@/lib/base/json";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import type { Compaction } from "@/lib/journal/events/planner";
import { previewChars, withoutMiddle } from "@/lib/planners/context/preview";
import { thinkersIn } from "@/lib/planners/model/output-limit";
import { mayOutlive } from "@/lib/planners/model/window";
import type { TranscriptEntry } from "@/lib/planners/types";
import type { Digest } from "@/lib/state/digest";
import type { Related } from "@/lib/state/related";
import { callsById, type RunState } from "@/lib/state/run-state";
import { charsIn } from "./load-digest";
import { transcriptOf } from "./transcript";

type Agent = Pick<AgentConfig, "limits">;

export interface Conversation {
  /** What people said before the compaction, as far as it may outlive that, and then every later entry. */
  transcript: TranscriptEntry[];
  /** How many entries fewer than the whole session's that makes. */
  skipped: number;
  /** The latest, which counts entries as the journal does. */
  compaction?: Compaction;
  /** The aliases of the tools that searches have turned up, oldest first. */
  found: string[];
  /** Whether some result was longer than its preview. */
  canReadOn: boolean;
  /** The models that have reasoned. */
  thinkers: string[];
}

export const NO_CONVERSATION: Conversation = { transcript: [], skipped: 0, found: [], canReadOn: false, thinkers: [] };

function foundAliases(before: readonly string[], run: RunState): string[] {
  const aliases = callsById(run, run.searches)
    .map(({ evidence }) => jsonOrText(evidence?.text ?? ""))
    .flatMap((found) => (Array.isArray(found) ? (found as { name: string }[]).map(({ name }) => name) : []));
  return [...new Set([...before, ...aliases].reverse())].slice(0, RUN_LIMITS.toolsOfferedAtOnce * 2).reverse();
}

/** The conversation with one more run, whole. */
export function continuedBy(before: Conversation, run: RunState, related: Related, agent: Agent): Conversation {
  return {
    ...before,
    transcript: [...before.transcript, ...transcriptOf(run, related)],
    compaction: run.compaction ?? before.compaction,
    found: foundAliases(before.found, run),
    canReadOn: before.canReadOn || run.longestResultChars > previewChars(agent, run.mostCallsInTurn),
  };
}

function withPreviews(entry: TranscriptEntry, agent: Agent): TranscriptEntry {
  if (entry.role === "user") return entry;
  const results = Object.entries(entry.results).map(([id, result]) => [id, withoutMiddle(result, agent)] as const);
  return results.some(([id, result]) => result !== entry.results[id])
    ? { ...entry, results: Object.fromEntries(results) }
    : entry;
}

/** Playbooks and managed harnesses never compact. The latest turn always stays. */
function windowStart(transcript: readonly TranscriptEntry[], from: number): number {
  const latest = transcript.findLastIndex(({ role }) => role === "assistant");
  let chars = transcript.slice(from).reduce((sum, entry) => sum + charsIn(entry), 0);
  if (chars <= SESSION_LIMITS.conversationChars) return from;
  let start = from;
  while (chars > SESSION_LIMITS.conversationChars / 2 && start < (latest < 0 ? transcript.length : latest))
    chars -= charsIn(transcript[start++]);
  return start;
}

function trimmed(conversation: Conversation, added: number, agent: Agent): Conversation {
  const { skipped, compaction, thinkers } = conversation;
  const transcript = conversation.transcript.map((entry, i) => (i < added ? entry : withPreviews(entry, agent)));
  const compacted = Math.max(0, (compaction?.through ?? 0) - skipped);
  const start = windowStart(transcript, compacted);
  const kept = mayOutlive(transcript.slice(0, start), agent);
  const window = { ...compaction, through: skipped + start, transcriptLength: skipped + transcript.length };
  return {
    ...conversation,
    transcript: [...kept, ...transcript.slice(start)],
    skipped: skipped + start - kept.length,
    compaction: start > compacted ? window : compaction,
    thinkers: [...new Set([...thinkers, ...thinkersIn(transcript.slice(added))])],
  };
}

/** How much outlives a compaction, and how long a preview is, depend on the reader's context. A child has a conversation of its own. */
export function conversationFor(agent: Agent): Digest<Conversation> {
  return {
    name: `conversation/1/${agent.limits.contextTokens}`,
    empty: NO_CONVERSATION,
    // Each entry is also kept as the provider is sent it.
    weight: 2,
    previous: ({ started }) => started?.follows,
    extend: (before, run, related) =>
      trimmed(continuedBy(before, run, related, agent), before.transcript.length, agent),
  };
}
