import { canonicalJson } from "@/lib/base/hash";
import type { Authorization, Grant } from "@/lib/journal/events/calls";
import { termsMet } from "@/lib/policy/terms";
import type { Judgement, Voter } from "@/lib/policy/types";
import { type FrozenCall, signOffTermsOf } from "./call";
import type { Gate } from "./gate";

export interface GrantUse {
  runId: string;
  agentId: string;
  requesters: readonly string[];
  now: number;
}

/** The rules that ask about a call, each as `policy/rule`. */
export function askingRules({ matches }: Judgement): string[] {
  return matches.filter(({ then, shadow }) => then === "ask" && !shadow).map(({ policy, rule }) => `${policy}/${rule}`);
}

/** A grant stands for its grantor's one vote. So it covers nothing that needs more, is denied, or is over a limit. */
export function covers(grant: Grant, grantor: Voter, call: FrozenCall, judgement: Judgement, use: GrantUse): boolean {
  const sameValue = ([name, value]: [string, unknown]): boolean =>
    Object.hasOwn(call.frozen.arguments, name) && canonicalJson(call.frozen.arguments[name]) === canonicalJson(value);
  return (
    judgement.verdict === "ask" &&
    call.origin.kind !== "edit" &&
    !signOffTermsOf(call) &&
    grant.tool === call.tool &&
    grant.definition === call.frozen.definition &&
    grant.target === call.frozen.target &&
    grant.runner === call.frozen.runner &&
    grant.folder === call.frozen.folder &&
    grant.agentId === use.agentId &&
    (grant.runId ?? use.runId) === use.runId &&
    grant.grantedBy === grantor.memberId &&
    grant.expiresAt > use.now &&
    Object.entries(grant.args ?? {}).every(sameValue) &&
    !judgement.matches.some(({ limit, error, shadow }) => !shadow && (limit ?? error)) &&
    askingRules(judgement).every((rule) => grant.rules.includes(rule)) &&
    termsMet(judgement.terms ?? [], [grantor], { requesters: use.requesters, waitedMs: 0 })
  );
}

export function grantUseOf(gate: Gate): GrantUse {
  return { runId: gate.state.id, agentId: gate.scope.agent.id, requesters: gate.state.requesters, now: gate.now };
}

export async function findGrant(
  gate: Gate,
  call: FrozenCall,
  judgement: Judgement,
): Promise<Authorization | undefined> {
  const use = grantUseOf(gate);
  for (const grant of gate.authority.grants) {
    const grantor = gate.authority.members.get(grant.grantedBy);
    if (grantor && covers(grant, grantor, call, judgement, use) && (await gate.tally.hasUsesLeft(grant))) {
      return { kind: "grant", grant, grantor };
    }
  }
  return undefined;
}
