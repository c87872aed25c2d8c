import { jsonOrText } from "@/lib/base/json";
import { wordsIn } from "@/lib/policy/sources";
import type { Passage, SessionMessage } from "@/lib/policy/types";
import { argumentsOf, type Call, isChange, isPreflight, type Stamp } from "./call";
import { type Digest, digestBefore, digestThrough } from "./digest";
import { fromResult } from "./from-result";
import { originRules } from "./origins";
import { lineOf, type Related, runsAround } from "./related";
import { type RunState, textOfTurn } from "./run-state";

type Said = SessionMessage & { seq: number };

function saidIn(run: RunState): Said[] {
  const said: Said[] = [{ role: originRules(run).inputBy, text: run.created.input, seq: 0 }];
  for (const entry of run.timeline) {
    const { seq } = entry;
    if (entry.kind === "turn") said.push({ role: "assistant", text: textOfTurn(entry), seq });
    const message = entry.kind === "message" ? run.messages.get(entry.id) : undefined;
    // A member's reply to the end user stands where the agent's would.
    if (message) said.push({ role: message.mode === "reply" ? "assistant" : "user", text: message.text, seq });
  }
  for (const call of run.calls.values()) {
    if (call.dispatch?.venue.kind !== "person") continue;
    const { question } = argumentsOf(call);
    if (typeof question === "string") said.push({ role: "assistant", text: question, seq: call.seq });
  }
  for (const { mode, delivered, text, seq } of run.messages.values())
    if (mode === "answer" && delivered) said.push({ role: "user", text, seq });
  return said.filter(({ text }) => text !== "").sort((a, b) => a.seq - b.seq);
}

const MESSAGES: Digest<SessionMessage[]> = {
  name: "messages/1",
  empty: [],
  keeps: ["messages"],
  extend: (before, latest, related) => [
    ...before,
    ...lineOf(latest, related).flatMap((run) => saidIn(run).map(({ role, text }) => ({ role, text }))),
  ],
};

/** What has been said in a run and in those that lead to it. A parent's words to its child are a model's. */
export function messagesOf(state: RunState, related: Related): SessionMessage[] {
  return digestThrough(MESSAGES, state, related);
}

/** Other built-in tools give back a model's words, or what another result said already. */
const isSource = ({ facts, tool }: Call): boolean => facts?.kind !== "builtin" || tool === "reins.load_skill";

const made = new WeakMap<Call, (Passage & Stamp)[]>();

function passagesOfCall(call: Call): (Passage & Stamp)[] {
  const { dispatch, evidence, tool } = call;
  const sending = dispatch ?? evidence;
  if (!sending || isPreflight(call)) return [];
  let passages = made.get(call);
  if (!passages) {
    const sent = wordsIn(argumentsOf(call)).toLowerCase();
    passages = isChange(call) && isSource(call) ? [{ sent, changes: true, seq: sending.seq, at: sending.at }] : [];
    if (evidence && isSource(call)) {
      const words = fromResult(evidence, (text) => wordsIn(jsonOrText(text)));
      passages.push({
        source: tool,
        get text(): string {
          return words();
        },
        sent,
        seq: evidence.seq,
        at: evidence.at,
      });
    }
    made.set(call, passages);
  }
  return passages;
}

interface Passages {
  told: Passage[];
  ofCalls: (Passage & Stamp)[];
}

function withPassagesIn(
  earlier: Passages,
  runs: RunState[],
  counts: (run: RunState, seq: number) => boolean,
): Passages {
  const told = runs.flatMap((run) => saidIn(run).filter(({ role, seq }) => role === "user" && counts(run, seq)));
  const ofCalls = runs.flatMap((run) =>
    [...run.calls.values()].flatMap(passagesOfCall).filter(({ seq }) => counts(run, seq)),
  );
  return {
    told: [...earlier.told, ...told.map(({ text }) => ({ source: "user", text }))],
    ofCalls: [...earlier.ofCalls, ...ofCalls],
  };
}

export const PASSAGES: Digest<Passages> = {
  name: "passages/1",
  empty: { told: [], ofCalls: [] },
  keeps: ["arguments", "results", "messages"],
  extend: (before, run, related) => withPassagesIn(before, runsAround(run, related), () => true),
};

/** Where a value of this call could have come from, in order: all that its session held when it was proposed. */
export function passagesBefore(call: Call, state: RunState, related: Related): Passage[] {
  const finished = state.delegations.filter((id) => (state.calls.get(id)?.evidence?.seq ?? Infinity) < call.seq);
  const { told, ofCalls } = withPassagesIn(
    digestBefore(PASSAGES, state, related),
    runsAround({ ...state, delegations: finished }, related),
    (run, seq) => run.id !== state.id || seq < call.seq,
  );
  return [...told, ...ofCalls.sort((a, b) => a.at - b.at || a.seq - b.seq)];
}
