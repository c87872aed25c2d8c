import { sha256Hex } from "@/lib/base/hash";
import { type Json, type JsonObject, jsonOrText } from "@/lib/base/json";
import type { FactRecord, Question, Read, Reading } from "@/lib/policy/types";
import { type Call, isOpen } from "./call";
import { fromResult } from "./from-result";
import { callsById, type RunState } from "./run-state";

/** Canonical JSON refuses lone surrogates, which a tool's answer may hold. */
const sortedText = (args: JsonObject): string =>
  JSON.stringify(Object.entries(args).sort(([a], [b]) => (a < b ? -1 : 1)));

export const readKeyOf = ({ tool, args }: Read): string => sha256Hex(`${tool} ${sortedText(args)}`);

/** An answer holds for as long as all that its judge saw stays the same. */
export const questionKeyOf = (question: Question): string => sha256Hex(JSON.stringify(question));

export const roundOf = ({ origin }: Call): number => (origin.kind === "fact" ? origin.round : 0);

/** The reads that a call's facts come from now: those of its latest round, oldest first. */
export function factReadsOf(call: Call, state: RunState): Call[] {
  const reads = callsById(state, call.dependents ?? []).filter(({ origin }) => origin.kind === "fact");
  const latest = reads.at(-1);
  return latest ? reads.filter((read) => roundOf(read) === roundOf(latest)) : [];
}

/** Whether the call has waited or been attempted, or the run has changed something, since its facts began to be read. */
export function areFactsOutdated(call: Call, state: RunState): boolean {
  const [first] = factReadsOf(call, state);
  return first !== undefined && first.seq < Math.max(state.lastChangeSeq, call.waitedSeq ?? 0, call.dispatch?.seq ?? 0);
}

const results = new WeakMap<object, () => Json>();

function resultOfRead({ evidence }: Call): Json {
  if (!evidence) return null;
  if (!results.has(evidence)) results.set(evidence, fromResult(evidence, jsonOrText));
  return results.get(evidence)?.() ?? null;
}

/** The model is told this, so it quotes nothing that the tool said. */
function whyFailed({ tool, evidence, reason = "" }: Call): string {
  if (!evidence) return `${tool} was not run. ${reason}`.replace(/\.$/, "");
  const { kind, status } = evidence.source;
  if (kind === "recording") return `${tool} has no recorded answer`;
  return typeof status === "number" ? `${tool} answered with the status ${status}` : `${tool} failed`;
}

/** Whether it is that very read, but for the arguments that Reins bound. */
function isReadOf({ tool, frozen, bound = [] }: Call, read: Read): boolean {
  const unbound = (args: JsonObject): string =>
    sortedText(Object.fromEntries(Object.entries(args).filter(([name]) => !bound.includes(name))));
  return tool === read.tool && unbound(frozen?.arguments ?? {}) === unbound(read.args);
}

/** Looks up what a call's finished reads gave. */
export function readerOf(call: Call, state: RunState): (read: Read) => Reading | undefined {
  let byKey: Map<string, Call> | undefined;
  return (read) => {
    byKey ??= new Map(factReadsOf(call, state).map((it) => ["key" in it.origin ? it.origin.key : "", it]));
    const made = byKey.get(readKeyOf(read));
    if (!made || isOpen(made)) return undefined;
    const { id } = made;
    if (made.status !== "succeeded") return { id, ok: false, error: whyFailed(made) };
    if (!isReadOf(made, read)) return { id, ok: false, error: `${read.tool} was read with other arguments` };
    return { id, ok: true, value: resultOfRead(made) };
  };
}

export interface FactView extends Pick<FactRecord, "policy" | "id" | "tool" | "error"> {
  value?: Json;
  /** When the last of its reads was answered. */
  at?: number;
}

/** The facts that a call was last judged on. */
export function factViewsOf({ judgement }: Call, state: RunState): FactView[] {
  return (judgement?.facts ?? []).map(({ policy, id, tool, readBy, each, error }) => {
    const reads = callsById(state, readBy);
    const values = reads.map(resultOfRead);
    const at = reads.at(-1)?.settled?.at;
    return { policy, id, tool, at, ...(error === undefined ? { value: each ? values : values[0] } : { error }) };
  });
}
