import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import type { Steerer } from "@/lib/journal/events/people";
import { argumentsOf, isPreflight } from "./call";
import { type Digest, digestBefore, type ResultChars, type TextKind } from "./digest";
import { merged, peopleOf } from "./people";
import { lineOf, type Related, runsAround } from "./related";
import { agentOf, type RunState, textOfTurn } from "./run-state";

/** A mark on a session, and what put it there: a call, or else the run's input. */
export interface LabelSource {
  label: string;
  runId: string;
  callId?: string;
  tool?: string;
}

/** What every run needs of those before it. It does not grow with their number. */
export interface Past {
  /** The first few sources of each label. */
  labels: LabelSource[];
  people: Steerer[];
  sessionIds: string[];
  chars: Record<TextKind, number>;
  resultChars: ResultChars;
  /** Of the latest run. `unapplied` names the connections whose working copies it left with changes. */
  last?: { sessionId: string; versionId: string; model?: string; unapplied?: string[] };
}

function labelSourcesIn({ id: runId, created, calls }: RunState): LabelSource[] {
  const sources: LabelSource[] = (created.labels ?? []).map((label) => ({ label, runId }));
  for (const call of calls.values()) {
    // A failure's text reaches the model as well, so it marks the session too.
    if (isPreflight(call) || !(call.evidence ?? call.resolution ?? call.status === "unknown")) continue;
    for (const label of [...(call.labels ?? []), ...(call.evidence?.labels ?? [])])
      sources.push({ label, runId, callId: call.id, tool: call.tool });
  }
  return sources;
}

function firstOfEach(sources: readonly LabelSource[]): LabelSource[] {
  const groups = Map.groupBy(sources, ({ label }) => label).values();
  return [...groups].flatMap((group) => group.slice(0, SESSION_LIMITS.sourcesPerLabel));
}

/** What an entry takes besides its text, so that countless empty ones count too. */
const ENTRY_CHARS = 100;

function withTextOf(before: Past["chars"], { created, calls, messages, timeline }: RunState): Past["chars"] {
  const chars = { ...before };
  for (const call of calls.values().filter((it) => !isPreflight(it))) {
    chars.arguments += ENTRY_CHARS + JSON.stringify(argumentsOf(call)).length;
    chars.results += call.evidence?.text.length ?? 0;
  }
  const turns = timeline.flatMap((entry) => (entry.kind === "turn" ? [textOfTurn(entry)] : []));
  for (const text of [created.input, ...turns, ...messages.values().map((message) => message.text)])
    chars.messages += ENTRY_CHARS + text.length;
  return chars;
}

function withResultsOf(before: ResultChars, { calls }: RunState): ResultChars {
  const chars = { ...before };
  for (const { tool, status, evidence } of calls.values().filter((it) => !isPreflight(it)))
    if (status === "succeeded") chars[tool] = (chars[tool] ?? 0) + (evidence?.text.length ?? 0);
  return chars;
}

export const PAST: Digest<Past> = {
  name: "past/2",
  empty: { labels: [], people: [], sessionIds: [], chars: { arguments: 0, results: 0, messages: 0 }, resultChars: {} },
  extend(before, run, related) {
    const runs = runsAround(run, related);
    const { created, model, ended } = run;
    return {
      labels: firstOfEach([...before.labels, ...runs.flatMap(labelSourcesIn)]),
      people: merged([...before.people, ...peopleOf(runs)]),
      sessionIds: [...new Set([...before.sessionIds, created.sessionId])],
      chars: runs.reduce(withTextOf, before.chars),
      resultChars: runs.reduce(withResultsOf, before.resultChars),
      last: {
        sessionId: created.sessionId,
        versionId: agentOf(run).versionId,
        model,
        unapplied: ended?.workingCopy?.unapplied,
      },
    };
  },
};

export function pastOf(state: RunState, related: Related): Past {
  return digestBefore(PAST, state, related);
}

/** The size of a digest that keeps these kinds of text. */
export function charsOfKinds({ chars }: Past, kinds: readonly TextKind[] = []): number {
  return kinds.reduce((sum, kind) => sum + chars[kind], 0);
}

export function labelSources(state: RunState, related: Related): LabelSource[] {
  return [...pastOf(state, related).labels, ...runsAround(state, related).flatMap(labelSourcesIn)];
}

export function labelsOf(state: RunState, related: Related): string[] {
  return [...new Set(labelSources(state, related).map(({ label }) => label))];
}

/** Where the blobs that a run knows of are kept. A fork's are with the session that it came from. */
export function sessionIdsOf(state: RunState, related: Related): string[] {
  const near = [state, ...related.values()].map(({ created }) => created.sessionId);
  return [...new Set([...near, ...pastOf(state, related).sessionIds])];
}

/** The ids of the runs that lead to a run, oldest first. */
export const RUN_IDS: Digest<string[]> = {
  name: "run-ids/1",
  empty: [],
  extend: (before, run, related) => [...before, ...lineOf(run, related).map(({ id }) => id)],
};
