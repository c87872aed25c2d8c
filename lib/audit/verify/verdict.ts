import { canonicalJson } from "@/lib/base/hash";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import type { FrozenCall } from "@/lib/gate/call";
import type { RunEvent } from "@/lib/journal/events";
import { chargesFor } from "@/lib/policy/charges";
import { judge } from "@/lib/policy/judge";
import type { Judgement, Level } from "@/lib/policy/types";
import type { Related } from "@/lib/runs/related";
import type { RunState } from "@/lib/runs/run-state";
import { subjectOf } from "@/lib/runs/subject";
import { asJudged } from "../verdicts/as-judged";
import type { Configuration } from "./configuration";
import { demand } from "./fault";

/** A run just before one of its events, and all that the event could depend on. */
export interface Moment {
  state: RunState;
  related: Related;
  configuration: Configuration;
}

/** Without the wording of reasons and errors, which may have had a secret masked. */
function gistOf({ verdict, matches, terms }: Judgement): string {
  const rules = matches.map(({ policy, rule, then, error, limit, shadow }) => [
    policy,
    rule,
    then,
    !!error,
    !!limit,
    !!shadow,
  ]);
  return canonicalJson({ verdict, rules, terms });
}

function levelsAt({ state, configuration }: Moment, call: FrozenCall, { at, data }: RunEvent<"call.judged">): Level[] {
  const { asOf } = data;
  const { times } = configuration;
  demand(
    times[asOf - 1] !== undefined,
    "missing",
    `The verdict on ${call.id} names a workspace event that the export lacks.`,
  );
  demand(
    at <= (times[asOf] ?? Infinity) + AUDIT_LIMITS.clockSkewMs,
    "verdict",
    `${call.id} was judged on a configuration that had already been changed.`,
  );
  demand(
    (times[asOf - 1] ?? 0) <= at + AUDIT_LIMITS.clockSkewMs,
    "verdict",
    `${call.id} was judged on a configuration that did not yet exist.`,
  );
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

/** Judges a call again, as the gate did, under the policies that the workspace journal had then. */
export function checkVerdict(moment: Moment, call: FrozenCall, event: RunEvent<"call.judged">): void {
  const { data, seq, at } = event;
  const levels = levelsAt(moment, call, event);
  const subject = subjectOf(asJudged(call, { ...data, seq, at }), moment.state, moment.related, at);
  demand(
    data.totals || call.status === "running" || chargesFor(levels, subject).length === 0,
    "verdict",
    `${call.id} was judged without the limits that cover it.`,
  );
  const due = judge(levels, subject, data.totals);
  const found =
    due.verdict === data.verdict
      ? "other rules or terms than the journal has"
      : `${due.verdict}, and the journal has ${data.verdict}`;
  demand(gistOf(due) === gistOf(data), "verdict", `For ${call.id} (${call.tool}), the policies give ${found}.`);
}
