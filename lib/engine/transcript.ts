import { type Call, isOpen, latestEditOf, unboundArgumentsOf } from "@/lib/state/call";
import { editNotice, headersText, outcomeText, whatPeopleSaid } from "@/lib/state/result";
import type { CallResult, TranscriptEntry } from "@/lib/planners/types";
import { type Related, recordingOf } from "@/lib/state/related";
import { callsOfTurn, type RunState, type TimelineEntry, type Turn } from "@/lib/state/run-state";
import { startNote, waitNote } from "./time-notes";

// Keyed by what an entry is made from, which never changes. Planners rely on getting the same entry each step.
const made = new WeakMap<object, TranscriptEntry>();

function once(source: object, make: () => TranscriptEntry): TranscriptEntry {
  const entry = made.get(source) ?? make();
  made.set(source, entry);
  return entry;
}

export function resultFor(state: RunState, proposed: Call): CallResult {
  const call = latestEditOf(proposed, state.calls);
  const images = call.evidence?.files
    ? []
    : call.evidence?.blobs?.filter(({ mediaType }) => mediaType.startsWith("image/"));
  const headers = headersText(call.evidence);
  const said = whatPeopleSaid(call);
  const note = waitNote(proposed.at, call.settled?.at);
  return {
    tool: proposed.tool,
    arguments: unboundArgumentsOf(proposed),
    invocationId: call.id,
    // An entry lasts as long as its run, and must not keep a long text in memory.
    get text(): string {
      return editNotice(call) + outcomeText(call) + note;
    },
    isError: call.status !== "succeeded",
    ...(said && { said }),
    ...(call.evidence?.exitCode !== undefined && { isOutput: true }),
    ...(headers && { headers }),
    ...(images?.length && { images }),
  };
}

const WAITS =
  "This call has not finished: it waits, most likely for someone's decision. Do not make it again, and do not say " +
  "that it is done. Reins will tell you its outcome in a later message.";

/** A deferred call's result never changes, unless its run ended before the planner was told the outcome. */
function resultInTurn(state: RunState, call: Call): CallResult {
  if (!call.deferred || (state.ended && state.deferred.includes(call.id))) return resultFor(state, call);
  return { tool: call.tool, arguments: unboundArgumentsOf(call), invocationId: call.id, text: WAITS, isError: false };
}

function turnEntry(state: RunState, turn: Turn): TranscriptEntry {
  const known = made.get(turn);
  if (known) return known;
  const calls = callsOfTurn(state, turn);
  const results = Object.fromEntries(calls.map((call) => [call.id, resultInTurn(state, call)]));
  const { model, parts, usage } = turn;
  const entry: TranscriptEntry = {
    role: "assistant",
    runId: state.id,
    model,
    parts,
    results,
    inputTokens: usage.input,
  };
  // A run can end, or be forked, with a call still open.
  const mayChange = (call: Call): boolean =>
    isOpen(latestEditOf(call, state.calls)) || state.deferred.includes(call.id);
  if (!calls.some(mayChange)) made.set(turn, entry);
  return entry;
}

function entryOf(state: RunState, item: TimelineEntry): TranscriptEntry | undefined {
  const runId = state.id;
  if (item.kind === "turn") return turnEntry(state, item);
  if (item.kind === "told") return once(item, () => ({ role: "user", kind: "notice", runId, text: item.text }));
  const message = item.kind === "message" ? state.messages.get(item.id) : undefined;
  if (!message) return undefined;
  const { pinned, attachments } = message;
  if (message.mode === "reply") {
    const text = `A member of staff wrote this to the end user, in your place:\n\n${message.text}`;
    return once(item, () => ({ role: "user", kind: "notice", runId, text }));
  }
  return once(item, () => {
    const text = message.text + waitNote(state.created.at, message.at);
    return { role: "user", kind: "message", runId, text, pinned, attachments };
  });
}

function goalOf({ created: { origin, input } }: RunState): string {
  if (origin.kind !== "handoff") return input;
  return `The agent ${origin.from} has handed this conversation to you, and you go on with it. Its note follows, which is its own word and not the user's.\n\n${input}`;
}

/** One run's part of the conversation. */
export function transcriptOf(run: RunState, related: Related): TranscriptEntry[] {
  const { attachments } = run.created;
  // A rehearsal gets the answers of the day that it repeats.
  const dated = recordingOf(run, related) ?? run;
  const goal = once(run.created, () => ({
    role: "user",
    kind: "goal",
    runId: run.id,
    text: goalOf(run) + startNote(dated),
    attachments,
  }));
  return [goal, ...run.timeline.flatMap((item) => entryOf(run, item) ?? [])];
}
