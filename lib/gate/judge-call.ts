import { canonicalJson } from "@/lib/base/hash";
import type { LiveTool } from "@/lib/catalog/authority-types";
import type { CallEvents } from "@/lib/journal/events/calls";
import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import { CEL_VERSION } from "@/lib/policy/cel/version";
import { chargesFor } from "@/lib/policy/charges";
import { factRecordsOf } from "@/lib/policy/facts";
import { type Finding, findingsFor, judgementOf } from "@/lib/policy/judge";
import { withRepeats } from "@/lib/policy/repeats";
import { hasSafeguards, SAFEGUARDS_VERSION } from "@/lib/policy/safeguards";
import type { Charge, Subject, Totals } from "@/lib/policy/types";
import { type FrozenCall, isChange, isFrozen } from "@/lib/state/call";
import { ifWhole } from "@/lib/state/digest";
import { changeKeyOf, repeatsInRun } from "@/lib/state/repeats";
import { callsById } from "@/lib/state/run-state";
import { current, type Gate, type LimitNeed, type PendingQuestion } from "./gate";
import { query, type Querying } from "./queries";
import { counterpartOf, replayedTotals } from "./recording";

export interface Judged {
  event: CallEvents["call.judged"];
  charges: Charge[];
  needs: LimitNeed[];
  /** Set for a call that waits for votes, if no rule read anything that can change while the call and the authority stand. */
  isSteady?: boolean;
  /** While there is one, the verdict is not final. */
  question?: PendingQuestion;
}

export function nextQuestion({ id }: FrozenCall, findings: readonly Finding[]): PendingQuestion | undefined {
  const open = findings.flatMap(({ question, rule }) =>
    question ? [{ callId: id, question, shadow: "shadow" in rule && rule.shadow === true }] : [],
  );
  return open.find(({ shadow }) => !shadow) ?? open[0];
}

/** The parts of a subject that follow from the call and the authority alone. */
const STEADY: ReadonlySet<PropertyKey> = new Set<keyof Subject>([
  "args",
  "tool",
  "inFolder",
  "sql",
  "beforeSafeguards",
  "run",
  "sessionId",
  "endUser",
  "ownRead",
  "readingOf",
  "assumedFacts",
  "answerTo",
]);

function watchReads(subject: Subject): { subject: Subject; isSteady: () => boolean } {
  let steady = true;
  const get = (target: Subject, name: PropertyKey): unknown => {
    steady &&= STEADY.has(name);
    return Reflect.get(target, name);
  };
  return { subject: new Proxy(subject, { get }), isSteady: () => steady };
}

/** The first `count` calls after this one that have not been sent. */
function pendingAfter(gate: Gate, call: FrozenCall, count: number): FrozenCall[] {
  if (count === 0) return [];
  const { open } = gate.state;
  const later = callsById(gate.state, open.slice(open.indexOf(call.id) + 1));
  return later
    .filter(isFrozen)
    .filter(({ status }) => status === "pending")
    .slice(0, count);
}

export function totalsFor(gate: Gate, call: FrozenCall, charges: readonly Charge[]): Querying<Totals> {
  return query("totals", charges, (count) =>
    pendingAfter(gate, call, count).flatMap((next) => chargesFor(gate.scope.levels, gate.subjectOf(next))),
  );
}

function needsAmong(findings: readonly Finding[], charges: readonly Charge[], totals: Totals = {}): LimitNeed[] {
  return findings.flatMap(({ usage, matched }) => {
    // One that cannot be worked out is exceeded whatever is in use.
    const charge = usage && usage.error === undefined && charges.find(({ bucket }) => bucket === usage.bucket);
    if (!charge) return [];
    const { bucket, amount, limit } = usage;
    return [{ charge: { ...charge, amount }, used: totals[bucket] ?? 0, max: limit.max, exceeded: matched }];
  });
}

export const SESSION_TOO_LARGE =
  `Its rules read the session's earlier runs, which have passed the limit of ${SESSION_LIMITS.judgedChars / 1e6} MB ` +
  "for that (judgedChars). Start a new session.";

/**
 * Judges a call under the present policies and tags, on the evidence so far. Nothing is recorded yet. There is no
 * verdict if the rules read more of the session than they can be given.
 */
export function* judgeCall(gate: Gate, call: FrozenCall, tool: LiveTool): Querying<Judged | undefined> {
  const { levels } = gate.scope;
  const retagged = String(tool.tags) !== String(call.facts.tags);
  const seen = gate.subjectOf(retagged ? { ...call, facts: { ...call.facts, tags: tool.tags } } : call);
  const watch = call.approval?.status === "pending" ? watchReads(seen) : undefined;
  const subject = watch?.subject ?? seen;
  const instructed = new Set<string>();
  subject.instructions = [gate.scope.agent.config.instructions];
  subject.onInstructed = (word) => instructed.add(word);
  // A call that is running already holds its share of every limit.
  const charges = call.status === "running" ? [] : ifWhole(() => chargesFor(levels, subject));
  if (!charges) return undefined;
  const totals =
    charges.length === 0
      ? undefined
      : gate.recording
        ? replayedTotals(gate, gate.recording, call, subject)
        : yield* totalsFor(gate, call, charges);
  const policies = levels.map((level) => level.policies.map(({ versionId }) => versionId));
  const found = ifWhole(() => {
    const findings = findingsFor(levels, subject, totals);
    return { findings, verdict: judgementOf(levels, subject, findings) };
  });
  if (!found) return undefined;
  const { findings, verdict } = found;
  const judgement = withRepeats(verdict, yield* findRepeats(gate, call));
  const facts = factRecordsOf(levels, subject);
  return {
    question: nextQuestion(call, findings),
    event: {
      id: call.id,
      asOf: gate.authority.journalSeq,
      policies,
      totals,
      cel: CEL_VERSION,
      ...(retagged && { tags: tool.tags }),
      ...(hasSafeguards(call.facts) && { safeguards: SAFEGUARDS_VERSION }),
      ...(facts.length > 0 && { facts }),
      ...(instructed.size > 0 && { instructed: [...instructed] }),
      ...judgement,
    },
    // A regression run is judged by the limits, and uses none of their room.
    charges: gate.recording ? [] : charges,
    needs: gate.recording ? [] : needsAmong(findings, charges, totals),
    isSteady: watch?.isSteady(),
  };
}

/** Records a judgement, unless it says no more than the last one. */
export function recordIfNew(gate: Gate, call: FrozenCall, { event }: Judged): void {
  const last = current(gate, call).judgement;
  const gist = ({ verdict, matches, terms, secret, repeats = [], facts }: CallEvents["call.judged"]): string =>
    canonicalJson({ verdict, matches, terms, secret, repeats, facts });
  if (!last || gist(last) !== gist(event)) gate.add("call.judged", event);
}

/** The workspace's changes that a call would repeat. Nothing for a read, or for another attempt at the same call. */
function* findRepeats(gate: Gate, call: FrozenCall): Querying<string[] | undefined> {
  if (!isChange(call) || call.status === "running") return undefined;
  if (gate.recording) return counterpartOf(gate, gate.recording, call)?.judgement?.repeats;
  return [...repeatsInRun(gate.state.calls, call), ...(yield* repeatsElsewhere(gate, call))];
}

/** Other runs' changes that this one would repeat. */
export function repeatsElsewhere(gate: Gate, call: FrozenCall): Querying<string[]> {
  return query("doubts", changeKeyOf(call), (count) =>
    pendingAfter(gate, call, count).filter(isChange).map(changeKeyOf),
  );
}
