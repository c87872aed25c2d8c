import type { RunEvent } from "@/lib/journal/events";
import type { CallEvents } from "@/lib/journal/events/calls";
import { type Approval, type ApprovalStatus, awaitsResolution, type Call, type FrozenCall, type Stamp } from "./call";
import { inViewOfTrial } from "./sql-trial";

export type CallEvent = RunEvent<keyof CallEvents>;
type FirstEvent = RunEvent<"call.frozen" | "call.invalid">;

export function isCallEvent(event: RunEvent): event is CallEvent {
  return event.type.startsWith("call.") || event.type.startsWith("approval.");
}

export function openCall({ type, data, seq, at }: FirstEvent): Call {
  if (type === "call.invalid") return { ...data, seq, at, status: "invalid", settled: { seq, at } };
  const { effect, tags, kind, ...call } = data;
  const { tool } = call.frozen;
  return { ...call, seq, at, tool, status: "pending", facts: { id: tool, effect, tags, ...(kind && { kind }) } };
}

const STATUS_OF_RESOLUTION = { happened: "succeeded", did_not_happen: "failed", abandon: "unknown" } as const;

/** The call after one more of its events. The given call is not changed. */
export function foldCall(call: FrozenCall, event: Exclude<CallEvent, FirstEvent>): FrozenCall {
  const stamp = { seq: event.seq, at: event.at };
  switch (event.type) {
    case "call.judged":
      return { ...call, judgement: { ...event.data, ...stamp } };
    case "call.facts_expired":
      return { ...call, waitedSeq: event.seq };
    case "call.answered":
      return { ...call, answers: [...(call.answers ?? []), { ...event.data, ...stamp }] };
    case "call.deferred":
      return { ...call, deferred: true };
    case "call.previewed":
      return {
        ...call,
        facts: inViewOfTrial(call.facts, event.data.preview),
        preview: { ...event.data.preview, ...stamp },
      };
    case "call.dispatched": {
      // A grant can clear a call whose card is still waiting.
      const approval = call.approval?.status === "pending" ? decided(call.approval, "approved", stamp) : call.approval;
      return { ...call, status: "running", dispatch: { ...event.data, ...stamp }, retry: undefined, approval };
    }
    case "call.retrying":
      return event.data.mayHaveHappened || call.mayHaveHappened
        ? { ...call, retry: event.data, mayHaveHappened: true }
        : { ...call, retry: event.data, status: "pending" };
    case "call.evidence":
      return withEvidence(call, stamped(event.data, stamp));
    case "call.replayed": {
      const { of, headers, ...answer } = event.data;
      const evidence = { ...answer, ...stamp, attempt: 0, source: { kind: "recording", ...(headers && { headers }) } };
      return { ...call, status: answer.status, evidence, replayOf: of, settled: stamp };
    }
    case "call.unknown":
      return {
        ...call,
        status: "unknown",
        wasUnknown: true,
        unknownSeq: event.seq,
        unreported: event.data.unreported,
        reason: event.data.reason,
        retry: undefined,
        settled: stamp,
      };
    case "call.resolved":
      return {
        ...call,
        status: STATUS_OF_RESOLUTION[event.data.outcome],
        resolution: { ...event.data, ...stamp },
        contradicted: undefined,
        settled: stamp,
      };
    case "call.closed": {
      const { status, reason, stale, intervention } = event.data;
      const fate = status === "rejected" || status === "expired" ? status : "withdrawn";
      const approval = call.approval && decided(call.approval, fate, stamp);
      return { ...call, status, reason, stale, intervention, approval, retry: undefined, settled: stamp };
    }
    case "approval.requested": {
      const { approvalId, terms, expiresAt, voided = [] } = event.data;
      const votes = call.approval?.votes.filter((vote) => !voided.includes(vote.by.memberId)) ?? [];
      const kept = { requestedAt: event.at, ...call.approval, decidedAt: undefined, approvedAt: undefined };
      return { ...call, approval: { ...kept, id: approvalId, status: "pending", terms, expiresAt, votes } };
    }
    case "approval.voted": {
      const { approval, judgement } = call;
      const vote = { by: event.data.by, decision: event.data.decision, repeats: judgement?.repeats, ...stamp };
      return { ...call, approval: approval && { ...approval, votes: [...approval.votes, vote] } };
    }
    default:
      return { ...call, approval: call.approval && foldApproval(call.approval, event) };
  }
}

function foldApproval(
  approval: Approval,
  event: RunEvent<
    | "approval.vote_withdrawn"
    | "approval.noted"
    | "approval.approved"
    | "approval.held"
    | "approval.resumed"
    | "approval.reminded"
  >,
): Approval {
  switch (event.type) {
    case "approval.vote_withdrawn":
      return { ...approval, votes: approval.votes.filter(({ by }) => by.memberId !== event.data.by.memberId) };
    case "approval.noted": {
      const note = { text: event.data.note, seq: event.seq };
      const votes = approval.votes.map((vote) =>
        vote.by.memberId === event.data.by.memberId ? { ...vote, note } : vote,
      );
      return { ...approval, votes };
    }
    case "approval.approved":
      return decided(approval, "approved", event);
    case "approval.held":
      return { ...approval, heldAt: event.at };
    case "approval.resumed": {
      // A card that has gone back to the queue meanwhile has a new expiry already.
      const stoodMs = approval.status === "approved" ? event.at - (approval.heldAt ?? event.at) : 0;
      return { ...approval, heldAt: undefined, expiresAt: approval.expiresAt + stoodMs };
    }
    case "approval.reminded":
      return event.data.escalated ? { ...approval, escalated: true } : { ...approval, reminded: true };
  }
}

/** Spreading would read a text that is kept out of memory behind a getter. */
function stamped<Data extends { text: string }>(data: Data, stamp: Stamp): Data & Stamp {
  if (!Object.getOwnPropertyDescriptor(data, "text")?.get) return { ...data, ...stamp };
  return Object.assign(Object.defineProperties({}, Object.getOwnPropertyDescriptors(data)) as Data, stamp);
}

function decided(approval: Approval, status: ApprovalStatus, { at }: Stamp): Approval {
  return { ...approval, status, decidedAt: at, ...(status === "approved" && { approvedAt: at }) };
}

function withEvidence(call: FrozenCall, evidence: NonNullable<Call["evidence"]>): FrozenCall {
  // An earlier attempt's failure says nothing of the one under way, but its success does.
  const speaksForCall = evidence.attempt === call.dispatch?.attempt || evidence.status === "succeeded";
  // Against a person's word, the tool's counts only where it says that more has happened.
  const settles =
    call.status === "running" || awaitsResolution(call) || (evidence.overrules && evidence.status === "succeeded");
  const contradicted = evidence.overrules && call.resolution?.outcome !== "abandon" ? true : call.contradicted;
  if (!speaksForCall || !settles) {
    return { ...call, contradicted, lateEvidence: [...(call.lateEvidence ?? []), evidence] };
  }
  const settled = { seq: evidence.seq, at: evidence.at };
  return { ...call, status: evidence.status, evidence, contradicted, reason: undefined, retry: undefined, settled };
}
