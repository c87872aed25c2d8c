import { type Json, jsonOrText } from "@/lib/base/json";
import type { HistoryEntry, Subject } from "@/lib/policy/types";
import { argumentsOf, type Call, type FrozenCall, isPreflight } from "./call";
import { questionKeyOf, readerOf } from "./facts";
import { fromResult } from "./from-result";
import { messagesOf, passagesBefore } from "./passages";
import { type Related, sessionOf } from "./related";
import type { RunState } from "./run-state";
import { sqlFactsOf } from "./sql-trial";

/** A mark on a session, and what put it there: a call, or else the run's input. */
export interface LabelSource {
  label: string;
  runId: string;
  call?: Call;
}

const entries = new WeakMap<Call, HistoryEntry>();

function historyEntry(call: Call): HistoryEntry {
  let entry = entries.get(call);
  if (!entry) {
    const result = call.evidence && fromResult(call.evidence, jsonOrText);
    entry = {
      tool: call.tool,
      args: argumentsOf(call),
      // Most rules read few results, and a result can be large. One that a person vouched for has none.
      get result(): Json {
        return result ? result() : null;
      },
    };
    entries.set(call, entry);
  }
  return entry;
}

export function callsOf(runs: readonly RunState[]): Call[] {
  return runs.flatMap((run) => [...run.calls.values()]).filter((call) => !isPreflight(call));
}

/** The succeeded ones among these calls, in the order in which they settled. */
export function historyOf(calls: readonly Call[]): HistoryEntry[] {
  return calls
    .filter((call) => call.status === "succeeded")
    .sort((a, b) => (a.settled?.at ?? 0) - (b.settled?.at ?? 0))
    .map(historyEntry);
}

export function labelSources(state: RunState, related: Related): LabelSource[] {
  return sessionOf(state, related).flatMap((run) => [
    ...(run.created.labels ?? []).map((label) => ({ label, runId: run.id })),
    // A failure's text reaches the model as well, so it marks the session too.
    ...callsOf([run])
      .filter((call) => call.evidence ?? call.resolution ?? call.status === "unknown")
      .flatMap((call) =>
        [...(call.labels ?? []), ...(call.evidence?.labels ?? [])].map((label) => ({ label, runId: run.id, call })),
      ),
  ]);
}

export function labelsOf(state: RunState, related: Related): string[] {
  return [...new Set(labelSources(state, related).map(({ label }) => label))];
}

/** What rules see of a call. Use it before `state` changes: the lists are worked out only if a rule reads them. */
export function subjectOf(call: FrozenCall, state: RunState, related: Related, now: number): Subject {
  let calls: Call[] | undefined;
  let history: HistoryEntry[] | undefined;
  let labels: string[] | undefined;
  let messages: Subject["messages"];
  let passages: Subject["passages"];
  const sessionCalls = (): Call[] => (calls ??= callsOf(sessionOf(state, related)));
  return {
    args: call.frozen.arguments,
    tool: call.facts,
    sql: sqlFactsOf(call.preview),
    inFolder: call.frozen.target === "folder",
    run: {
      depth: state.created.lineage.length - 1,
      requester: state.created.requester.email,
      steerers: call.steerers?.map(({ email }) => email),
    },
    sessionId: state.created.sessionId,
    endUser: state.endUser,
    now,
    ownRead: isPreflight(call) && call.facts.effect === "read",
    readingOf: readerOf(call, state),
    answerTo(question) {
      const key = questionKeyOf(question);
      return call.answers?.find((answer) => answer.key === key);
    },
    get messages(): Subject["messages"] {
      return (messages ??= messagesOf(state, related));
    },
    get passages(): Subject["passages"] {
      return (passages ??= passagesBefore(call, state, related));
    },
    get labels(): string[] {
      return (labels ??= labelsOf(state, related));
    },
    get history(): HistoryEntry[] {
      return (history ??= historyOf(sessionCalls()));
    },
    get unsettled(): Subject["unsettled"] {
      return sessionCalls()
        .filter(({ id, status }) => id !== call.id && (status === "running" || status === "unknown"))
        .map((other) => ({ tool: other.tool, args: argumentsOf(other) }));
    },
  };
}

/** A call with the tags that a verdict saw, which differ from the frozen ones if its tool was retagged as it waited. */
export function asJudged(call: FrozenCall, judgement: Call["judgement"]): FrozenCall {
  return judgement?.tags ? { ...call, facts: { ...call.facts, tags: judgement.tags } } : call;
}
