// What rules read of a session's calls.
import { sha256Hex } from "@/lib/base/hash";
import { type Json, type JsonObject, jsonOrText } from "@/lib/base/json";
import type { HistoryEntry, Subject } from "@/lib/policy/types";
import { argumentsOf, type Call, isPreflight } from "./call";
import { type Digest, digestBefore, digestThrough, noteMiss, wasMissed } from "./digest";
import { fromResult } from "./from-result";
import { type Related, runsAround } from "./related";
import type { RunState } from "./run-state";

/** A call that succeeded. One that a person vouched for has `null` for its result. */
interface Succeeded {
  tool: string;
  args: JsonObject;
  at: number;
  result?: { readonly text: string } | null;
}

export function callsOf(runs: readonly RunState[]): Call[] {
  return runs.flatMap((run) => [...run.calls.values()]).filter((call) => !isPreflight(call));
}

const records = new WeakMap<Call, Succeeded>();

/** A long text may be outside memory, and stays there. */
function textOnly(evidence: { text: string }): { readonly text: string } {
  return {
    get text(): string {
      return evidence.text;
    },
  };
}

function recordOf(call: Call): Succeeded {
  const { tool, settled, evidence } = call;
  let record = records.get(call);
  if (!record) {
    record = { tool, args: argumentsOf(call), at: settled?.at ?? 0, result: evidence ? textOnly(evidence) : null };
    records.set(call, record);
  }
  return record;
}

const succeededIn = (calls: readonly Call[]): Succeeded[] =>
  calls.filter(({ status }) => status === "succeeded").map(recordOf);

const inOrder = (calls: Succeeded[]): Succeeded[] => calls.sort((a, b) => a.at - b.at);

const WHOLE_HISTORY: Digest<Succeeded[]> = {
  name: "whole-history/1",
  empty: [],
  extend: (before, run, related) => [...before, ...succeededIn(callsOf(runsAround(run, related)))],
};

/** Results are most of a session, and rules read those of few tools, so only those of `tools` are kept. */
function historyWith(tools: readonly string[]): Digest<Succeeded[]> {
  const thinned = (call: Succeeded): Succeeded =>
    tools.includes(call.tool) ? call : { tool: call.tool, args: call.args, at: call.at };
  return {
    name: `history/2/${sha256Hex(JSON.stringify(tools))}`,
    empty: [],
    keeps: ["arguments"],
    // Results are parsed as rules read them.
    weight: 2,
    whole: WHOLE_HISTORY,
    extend: (before, run, related) => [...before, ...succeededIn(callsOf(runsAround(run, related))).map(thinned)],
    fuller(calls, room, resultChars) {
      const charsOf = (tool: string): number => resultChars[tool] ?? 0;
      const missed = [...new Set(calls.filter(wasMissed).map(({ tool }) => tool))];
      let left = tools.reduce((rest, tool) => rest - charsOf(tool), room);
      // Smallest first, or a rule that reads too much would take the room of all others.
      const added = missed.sort((a, b) => charsOf(a) - charsOf(b)).filter((tool) => (left -= charsOf(tool)) >= 0);
      return added.length > 0 ? historyWith([...tools, ...added].sort()) : undefined;
    },
  };
}

const HISTORY = historyWith([]);

const entries = new WeakMap<Succeeded, HistoryEntry>();

function historyEntry(call: Succeeded): HistoryEntry {
  let entry = entries.get(call);
  if (!entry) {
    const result = call.result && fromResult(call.result, jsonOrText);
    entry = {
      tool: call.tool,
      args: call.args,
      // Most rules read few results, and a result can be large.
      get result(): Json {
        if (result === undefined) noteMiss(call);
        return result ? result() : null;
      },
    };
    entries.set(call, entry);
  }
  return entry;
}

/** The succeeded ones among these calls, in the order in which they settled. */
export function historyOf(calls: readonly Call[]): HistoryEntry[] {
  return inOrder(succeededIn(calls)).map(historyEntry);
}

export function sessionHistoryOf(state: RunState, related: Related): HistoryEntry[] {
  const earlier = digestBefore(HISTORY, state, related);
  return inOrder([...earlier, ...succeededIn(callsOf(runsAround(state, related)))]).map(historyEntry);
}

type Unsettled = Subject["unsettled"][number] & { id: string };

const UNSETTLED: Digest<Unsettled[]> = {
  name: "unsettled/1",
  empty: [],
  keeps: ["arguments"],
  extend: (before, run, related) => [
    ...before,
    ...callsOf(runsAround(run, related))
      .filter(({ status }) => status === "running" || status === "unknown")
      .map((call) => ({ id: call.id, tool: call.tool, args: argumentsOf(call) })),
  ],
};

/** The session's running and unknown calls besides this one. */
export function unsettledBeside(call: Call, state: RunState, related: Related): Subject["unsettled"] {
  return digestThrough(UNSETTLED, state, related)
    .filter(({ id }) => id !== call.id)
    .map(({ tool, args }) => ({ tool, args }));
}
