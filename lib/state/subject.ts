import type { HistoryEntry, Subject } from "@/lib/policy/types";
import { type Call, type FrozenCall, isPreflight } from "./call";
import { questionKeyOf, readerOf } from "./facts";
import { sessionHistoryOf, unsettledBeside } from "./history";
import { messagesOf, passagesBefore } from "./passages";
import { labelsOf } from "./past";
import type { Related } from "./related";
import type { RunState } from "./run-state";
import { sqlFactsOf } from "./sql-trial";

/** What rules see of a call. Use it before `state` changes: the lists are worked out only if a rule reads them. */
export function subjectOf(call: FrozenCall, state: RunState, related: Related, now: number): Subject {
  let history: HistoryEntry[] | undefined;
  let labels: string[] | undefined;
  let messages: Subject["messages"];
  let passages: Subject["passages"];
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
      return (history ??= sessionHistoryOf(state, related));
    },
    get unsettled(): Subject["unsettled"] {
      return unsettledBeside(call, state, related);
    },
  };
}

/** A call with the tags that a verdict saw, which differ from the frozen ones if its tool was retagged as it waited. */
export function asJudged(call: FrozenCall, judgement: Call["judgement"]): FrozenCall {
  return judgement?.tags ? { ...call, facts: { ...call.facts, tags: judgement.tags } } : call;
}
