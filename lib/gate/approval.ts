import { canonicalJson } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import type { Authorization } from "@/lib/journal/events/calls";
import { mayVote, termsMet, voterOf } from "@/lib/policy/terms";
import type { Judgement, Terms, Voter } from "@/lib/policy/types";
import type { Approval, Call, FrozenCall } from "@/lib/state/call";
import { covers, type GrantUse } from "@/lib/state/grants";
import { coversRepeats } from "@/lib/state/repeats";
import { circumstancesOf } from "@/lib/state/terms";
import { pauseOf } from "./dispatch";
import { current, type Gate, type Blocker } from "./gate";
import { query, type Querying } from "./queries";

/** Those who approved the call, as a repeat if it is one, and who, as they stand now, may still vote. */
function standingVoters(gate: Gate, call: Call, terms: readonly Terms[]): Voter[] {
  const latest = current(gate, call);
  return (latest.approval?.votes ?? [])
    .filter((vote) => vote.decision === "approve" && coversRepeats(vote, latest, gate.state.calls))
    .flatMap(({ by }) => voterOf(gate.authority.members, by.memberId) ?? [])
    .filter((voter) => mayVote(terms, voter, circumstancesOf(gate, call)));
}

/** The authority that a card's votes give under these terms, if they meet them. */
export function authorizationBy(gate: Gate, call: Call, terms: readonly Terms[]): Authorization | undefined {
  const { approval } = current(gate, call);
  const voters = standingVoters(gate, call, terms);
  if (!approval || voters.length === 0 || !termsMet(terms, voters, circumstancesOf(gate, call))) return undefined;
  return { kind: "approval", approvalId: approval.id, voters };
}

/** Opens a call's card or brings it in line with the present terms and members, and approves it once they are met. */
export function reviewApproval(gate: Gate, call: Call, terms: Terms[]): Approval {
  const { approval } = current(gate, call);
  const standing = standingVoters(gate, call, terms).map(({ memberId }) => memberId);
  const voided = approval?.votes.map(({ by }) => by.memberId).filter((id) => !standing.includes(id)) ?? [];
  const unmet = approval?.status === "approved" && !authorizationBy(gate, call, terms);
  if (!approval || unmet || voided.length > 0 || canonicalJson(approval.terms) !== canonicalJson(terms)) {
    const fresh = gate.now + Math.min(...terms.map(({ expiresInSeconds }) => expiresInSeconds)) * 1000;
    gate.add("approval.requested", {
      id: call.id,
      approvalId: approval?.id ?? newId("apr"),
      terms,
      expiresAt: approval && !unmet ? Math.min(approval.expiresAt, fresh) : fresh,
      ...(voided.length > 0 && { voided }),
    });
  }
  const reviewed = current(gate, call).approval as Approval;
  if (reviewed.status === "pending" && authorizationBy(gate, call, terms))
    gate.add("approval.approved", { id: call.id });
  keepApprovalClock(gate, call);
  return current(gate, call).approval as Approval;
}

/** Reminds and escalates when it is time, and says when to look again. */
export function awaitVotes(gate: Gate, call: Call, approval: Approval): Blocker {
  const firstOf = (seconds: (terms: Terms) => number | undefined): number =>
    approval.requestedAt + Math.min(...approval.terms.map((terms) => seconds(terms) ?? Infinity)) * 1000;
  const nudges = [
    { at: approval.reminded ? Infinity : firstOf((terms) => terms.remindAfterSeconds), escalated: false },
    { at: approval.escalated ? Infinity : firstOf((terms) => terms.escalate?.afterSeconds), escalated: true },
  ];
  for (const { at, escalated } of nudges) if (at <= gate.now) gate.add("approval.reminded", { id: call.id, escalated });
  return { on: "approval", until: Math.min(...nudges.map(({ at }) => at).filter((at) => at > gate.now)) };
}

/** Stops the clock of an approved call while a stop switch or a pause holds it, and starts it again afterwards. */
export function keepApprovalClock(gate: Gate, call: Call): void {
  const { approval, status } = current(gate, call);
  if (!approval || status !== "pending") return;
  const held = approval.status === "approved" && pauseOf(gate) !== undefined;
  if (approval.heldAt !== undefined && !held) gate.add("approval.resumed", { id: call.id });
  else if (approval.heldAt === undefined && held && approval.expiresAt > gate.now)
    gate.add("approval.held", { id: call.id, asOf: gate.authority.journalSeq });
}

/** When a call that has not been sent runs out of time. */
export function expiryOf({ approval }: Call): number {
  return approval && approval.heldAt === undefined ? approval.expiresAt : Infinity;
}

export function grantUseOf(gate: Gate): GrantUse {
  return { runId: gate.state.id, agentId: gate.scope.agent.id, requesters: gate.state.requesters, now: gate.now };
}

export function* findGrant(gate: Gate, call: FrozenCall, judgement: Judgement): Querying<Authorization | undefined> {
  const use = grantUseOf(gate);
  for (const grant of gate.authority.grants) {
    const grantor = gate.authority.members.get(grant.grantedBy);
    if (!grantor || !covers(grant, grantor, call, judgement, use)) continue;
    const usesLeft = grant.maxUses === undefined ? Infinity : yield* query("grantUsesLeft", grant.id);
    if (usesLeft > gate.grantUses.filter((id) => id === grant.id).length) return { kind: "grant", grant, grantor };
  }
  return undefined;
}
