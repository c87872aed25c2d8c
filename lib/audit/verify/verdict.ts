import { canonicalJson } from "@/lib/base/hash";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import type { RunEvent } from "@/lib/journal/events";
import { withCelVersion } from "@/lib/policy/cel/version";
import { chargesFor } from "@/lib/policy/charges";
import { factRecordsOf } from "@/lib/policy/facts";
import { judge } from "@/lib/policy/judge";
import { withRepeats } from "@/lib/policy/repeats";
import { asRecorded, hasSafeguards } from "@/lib/policy/safeguards";
import type { FactRecord, Judgement, Level } from "@/lib/policy/types";
import type { FrozenCall } from "@/lib/state/call";
import type { Related } from "@/lib/state/related";
import { repeatsInRun } from "@/lib/state/repeats";
import type { RunState } from "@/lib/state/run-state";
import { asJudged, subjectOf } from "@/lib/state/subject";
import type { Configuration } from "./configuration";
import { demand } from "./fault";

/** A run just before one of its events, and all that the event could depend on. */
export interface Moment {
  state: RunState;
  related: Related;
  configuration: Configuration;
}

/** Without the wording of reasons and errors, which may have had a secret masked. */
function gistOf({ verdict, matches, terms, secret }: Judgement): string {
  const rules = matches.map(({ policy, rule, then, error, limit, shadow }) => [
    policy,
    rule,
    then,
    !!error,
    !!limit,
    !!shadow,
  ]);
  return canonicalJson({ verdict, rules, terms, secret });
}

/** Confirms that the authority had not changed since `asOf` at that time. Release 0.1.0 counted every event as a change. */
export function checkAsOf(
  { configuration }: Moment,
  call: FrozenCall,
  at: number,
  asOf: number,
  everyEvent = false,
): void {
  const { times } = configuration;
  const changeTimes = everyEvent ? times : configuration.changeTimes;
  demand(
    times[asOf - 1] !== undefined,
    "missing",
    `The verdict on ${call.id} names a workspace event that the export lacks.`,
  );
  demand(
    at <= (changeTimes[asOf] ?? Infinity) + AUDIT_LIMITS.clockSkewMs,
    "verdict",
    `${call.id} was judged on a configuration that had already been changed.`,
  );
  demand(
    (times[asOf - 1] ?? 0) <= at + AUDIT_LIMITS.clockSkewMs,
    "verdict",
    `${call.id} was judged on a configuration that did not yet exist.`,
  );
}

function levelsAt(moment: Moment, call: FrozenCall, { at, data }: RunEvent<"call.judged">): Level[] {
  const { state, configuration } = moment;
  const { asOf } = data;
  checkAsOf(moment, call, at, asOf, data.cel === undefined);
  const levels = state.created.lineage.map(({ runId, agent: { id, name } }) => {
    demand(configuration.hasAgent(id, asOf), "verdict", `The agent ${name} had not been published.`);
    return { runId, agent: { id, name }, policies: configuration.policiesOf(id, asOf) };
  });
  const versions = levels.map(({ policies }) => policies.map(({ versionId }) => versionId));
  demand(
    canonicalJson(versions) === canonicalJson(data.policies),
    "verdict",
    `${call.id} was not judged under the policies that were in force.`,
  );
  return levels;
}

/** Those of other runs are taken from the verdict, as totals are. A run of release 0.1.0 names none in any verdict. */
function checkRepeats({ state: { calls } }: Moment, call: FrozenCall, { repeats }: Judgement): void {
  const missed = call.status === "running" ? undefined : repeatsInRun(calls, call).find((id) => !repeats?.includes(id));
  demand(
    missed === undefined || !(repeats ?? calls.values().some(({ judgement }) => judgement?.repeats)),
    "verdict",
    `${call.id} was judged as if the equal change ${missed} could not have happened.`,
  );
}

/** Only a verdict of release 0.1.0 has no safeguards, and none of those follows one that has them. */
function checkSafeguards({ state: { calls } }: Moment, call: FrozenCall, { safeguards }: Judgement): void {
  if (safeguards !== undefined || !hasSafeguards(call.facts)) return;
  demand(
    !calls.values().some(({ judgement }) => judgement?.safeguards),
    "verdict",
    `${call.id} was judged without the safeguards that were in force.`,
  );
}

/** Only a verdict of release 0.1.0 names no version, and none of those follows one that does. */
function checkCelVersion({ state: { calls } }: Moment, call: FrozenCall, version: number | undefined): void {
  demand(
    version === undefined ? !calls.values().some(({ judgement }) => judgement?.cel) : version > 1,
    "verdict",
    `${call.id} was judged by an older reading of conditions than the one in force.`,
  );
}

/** Approvers are shown the facts that a verdict names, so they must be the ones that its policies read. */
function checkFacts(call: FrozenCall, due: FactRecord[], named: FactRecord[] = []): void {
  const gist = (facts: FactRecord[]): string => canonicalJson(facts.map((fact) => ({ ...fact, error: !!fact.error })));
  demand(gist(due) === gist(named), "verdict", `${call.id} names other facts than its policies read.`);
}

/** Judges a call again, as the gate did, under the policies that the workspace journal had then. */
export function checkVerdict(moment: Moment, call: FrozenCall, event: RunEvent<"call.judged">): void {
  const { data, seq, at } = event;
  const levels = levelsAt(moment, call, event);
  const subject = asRecorded(subjectOf(asJudged(call, { ...data, seq, at }), moment.state, moment.related, at), data);
  demand(
    data.totals ||
      call.status === "running" ||
      withCelVersion(data.cel, () => chargesFor(levels, subject)).length === 0,
    "verdict",
    `${call.id} was judged without the limits that cover it.`,
  );
  checkRepeats(moment, call, data);
  checkSafeguards(moment, call, data);
  checkFacts(call, factRecordsOf(levels, subject), data.facts);
  checkCelVersion(moment, call, data.cel);
  const due = withRepeats(
    withCelVersion(data.cel, () => judge(levels, subject, data.totals)),
    data.repeats,
  );
  const found =
    due.verdict === data.verdict
      ? "other rules or terms than the journal has"
      : `${due.verdict}, and the journal has ${data.verdict}`;
  demand(gistOf(due) === gistOf(data), "verdict", `For ${call.id} (${call.tool}), the policies give ${found}.`);
}
