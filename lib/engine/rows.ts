import { newId } from "@/lib/base/ids";
import { shorten, storable } from "@/lib/base/text";
import type { Prisma } from "@/lib/db/generated/client";
import type { RunChange } from "@/lib/journal/append";
import type { RunEvent } from "@/lib/journal/events";
import type { Author } from "@/lib/journal/events/people";
import { isConfirmation } from "@/lib/policy/terms";
import type { Charge } from "@/lib/policy/types";
import { awaitsAnswer, type Call, isFrozen, mayHaveHadEffect, mustBeResolved, requestersOf } from "@/lib/state/call";
import { reachesEndUser } from "@/lib/state/conversation";
import { isCallEvent } from "@/lib/state/fold-call";
import { handOffOf, isTriggered } from "@/lib/state/hand-off";
import { originRules } from "@/lib/state/origins";
import { changeKeyOf, isInDoubt } from "@/lib/state/repeats";
import { ancestryOf, callsById, lastTurnOf, type RunState, statusOf } from "@/lib/state/run-state";

const REASON_CHARS = 1000;

/** A vote as the Approval row holds it. A note stays in the journal, where it can be erased. */
export type VoteRow = Omit<Author, "token"> & {
  decision: "approve" | "reject";
  at: number;
  noteSeq?: number;
};

const dateOf = (ms: number | undefined): Date | null => (ms === undefined ? null : new Date(ms));
const ifAny = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function callsTouchedBy(state: RunState, events: readonly RunEvent[]): Call[] {
  // Whoever steers becomes a requester, which every waiting card must show.
  const steered = events.some(({ type }) => type === "message.queued") ? state.open : [];
  return callsById(state, [...new Set([...events.filter(isCallEvent).map(({ data }) => data.id), ...steered])]);
}

/** The rows that follow from new events. `state` already includes them. */
export function rowsOf(
  workspaceId: string,
  state: RunState,
  events: readonly RunEvent[],
  announcesCompletions = false,
): Omit<RunChange, "at" | "events"> {
  const calls = callsTouchedBy(state, events);
  const { charged, uncharged, resolved } = chargesOf(state, events);
  return {
    run: runRow(state),
    invocations: ifAny(calls.map((call) => invocationRow(workspaceId, state, call))),
    approvals: ifAny(calls.flatMap((call) => approvalRow(workspaceId, state, call) ?? [])),
    charges: ifAny(
      charged.map(({ invocationId, counter, measure, amount }) => ({
        invocationId,
        bucket: counter,
        measure,
        counts: true,
        amount,
        workspaceId,
        at: new Date(state.at),
      })),
    ),
    uncharged: ifAny(uncharged),
    resolved: ifAny(resolved),
    ...doubtRows(workspaceId, state, events, calls),
    notices: ifAny(events.flatMap((event) => noticeRow(workspaceId, state, event, announcesCompletions) ?? [])),
    spentUsd: spentBy(events) || undefined,
  };
}

/** What follows for calls whose answer was lost, and for their repeats. */
function doubtRows(
  workspaceId: string,
  state: RunState,
  events: readonly RunEvent[],
  calls: readonly Call[],
): Pick<RunChange, "doubts" | "undoubted" | "repeated"> {
  const lost = calls.filter(isFrozen).filter(({ wasUnknown }) => wasUnknown);
  const sent = events.flatMap(({ type, data }) => (type === "call.dispatched" ? [data.id] : []));
  return {
    doubts: ifAny(
      lost.filter(isInDoubt).map((call) => ({
        invocationId: call.id,
        workspaceId,
        runId: state.id,
        key: changeKeyOf(call),
        happened: call.status === "succeeded",
      })),
    ),
    undoubted: ifAny(lost.filter((call) => !isInDoubt(call)).map(({ id }) => id)),
    repeated: ifAny(callsById(state, sent).flatMap(({ judgement }) => judgement?.repeats ?? [])),
  };
}

export function spentBy(events: readonly RunEvent[]): number {
  return events.reduce((sum, { data }) => sum + (("costUsd" in data && data.costUsd) || 0), 0);
}

/** Limits count running, succeeded and unknown calls. */
export function chargesOf(
  state: RunState,
  events: readonly RunEvent[],
): {
  charged: (Charge & { invocationId: string })[];
  uncharged: string[];
  resolved: NonNullable<RunChange["resolved"]>;
} {
  const counts = (call: Call | undefined): boolean => call !== undefined && mayHaveHadEffect(call);
  // Limits that differ only in their maximum or window share a counter.
  const distinct = (charges: Charge[] = []): Charge[] => [...new Map(charges.map((it) => [it.counter, it])).values()];
  const touched = callsTouchedBy(state, events);
  return {
    resolved: touched
      .filter((call) => isFrozen(call) && call.wasUnknown && call.resolution)
      .map((call) => ({ id: call.id, counts: counts(call) })),
    charged: events.flatMap(({ type, data }) =>
      type === "call.dispatched" && counts(state.calls.get(data.id))
        ? distinct(data.charges).map((charge) => ({ ...charge, invocationId: data.id }))
        : [],
    ),
    uncharged: touched.filter((call) => !counts(call) && call.dispatch && !call.resolution).map(({ id }) => id),
  };
}

function runRow(state: RunState): RunChange["run"] {
  const { seq, waiting, ended, created, steps, inputTokens, outputTokens, costUsd, unpriced } = state;
  const reason = ended?.reason ?? waiting?.reason;
  return {
    seq,
    steps,
    inputTokens,
    outputTokens,
    costUsd,
    unpriced,
    status: statusOf(state),
    waitingOn: waiting?.on,
    reason: reason && storable(shorten(reason, REASON_CHARS)),
    stopReason: ended?.stopReason,
    verification: ended?.verification ?? (created.criteria.length > 0 ? "unverified" : "none"),
    outputSeq: ended?.stopReason === "done" ? (created.workflow ? ended : lastTurnOf(state))?.seq : undefined,
    endedAt: dateOf(ended?.at),
  };
}

function invocationRow(workspaceId: string, state: RunState, call: Call): Prisma.InvocationCreateManyInput {
  const { id, seq, status, inputHash, facts, judgement, dispatch, settled } = call;
  return {
    id,
    workspaceId,
    seq,
    status,
    inputHash,
    runId: state.id,
    tool: storable(call.tool),
    effect: facts?.effect,
    tags: facts?.tags ?? [],
    origin: originRules(state).rehearsal ? state.created.origin.kind : call.origin.kind,
    verdict: judgement?.verdict,
    rules: [...new Set(judgement?.matches.filter(({ shadow }) => !shadow).map(({ rule }) => rule))],
    authorizedBy: dispatch?.by.kind,
    venue: dispatch?.venue.kind,
    runnerId: dispatch?.venue.kind === "runner" ? dispatch.venue.runnerId : undefined,
    attempts: dispatch?.attempt ?? 0,
    needsPerson: mustBeResolved(call) || (awaitsAnswer(call) && !reachesEndUser(state)) || call.contradicted === true,
    resultSeq: settled?.seq,
    createdAt: new Date(call.at),
    settledAt: dateOf(settled?.at),
  };
}

export function approvalRow(
  workspaceId: string,
  state: RunState,
  call: Call,
): Prisma.ApprovalCreateManyInput | undefined {
  const { approval, inputHash } = call;
  if (!approval || !inputHash) return undefined;
  const votes = approval.votes.map(
    ({ by, decision, at, note }): VoteRow => ({
      memberId: by.memberId,
      email: by.email,
      unproved: by.unproved,
      via: by.via,
      decision,
      at,
      noteSeq: note?.seq,
    }),
  );
  return {
    id: approval.id,
    workspaceId,
    inputHash,
    votes,
    runId: state.id,
    lineage: ancestryOf(state),
    invocationId: call.id,
    tool: call.tool,
    status: approval.status,
    terms: approval.terms.map((terms) => ({ ...terms })),
    requesters: requestersOf(state, call),
    previewSeq: call.preview?.seq,
    createdAt: new Date(approval.requestedAt),
    expiresAt: new Date(approval.expiresAt),
    decidedAt: dateOf(approval.decidedAt),
  };
}

/** A child's or a stage's answer is for the run above it. An outside client's run has none, nor has one that handed off. */
function answersPeople(state: RunState): boolean {
  const { planner, rehearsal } = originRules(state);
  return planner !== "client" && !rehearsal && ancestryOf(state).length === 1 && !handOffOf(state);
}

function asksStaff({ approval }: Call): boolean {
  return approval?.status === "pending" && !approval.terms.every(isConfirmation);
}

function noticeKind(state: RunState, event: RunEvent, announcesCompletions: boolean): string | false {
  switch (event.type) {
    case "approval.requested":
      return callsById(state, [event.data.id]).some(asksStaff) && event.type;
    case "approval.reminded":
      if (!callsById(state, [event.data.id]).some(asksStaff)) return false;
      return event.data.escalated ? "approval.escalated" : event.type;
    case "call.closed":
      return event.data.stale === true && "approval.stale";
    case "call.unknown":
      return !event.data.unreported && event.type;
    case "call.evidence":
      return (
        event.data.overrules === true && state.calls.get(event.data.id)?.contradicted === true && "call.contradicted"
      );
    case "call.dispatched":
      return event.data.venue.kind === "person" && !reachesEndUser(state) && "question.asked";
    case "run.ended":
      if (statusOf(state) === "completed") return announcesCompletions && answersPeople(state) && "run.completed";
      return statusOf(state) === "failed" && isTriggered(state) && "run.failed";
    default:
      return false;
  }
}

function noticeRow(
  workspaceId: string,
  state: RunState,
  event: RunEvent,
  announcesCompletions: boolean,
): Prisma.NoticeCreateManyInput | undefined {
  const kind = noticeKind(state, event, announcesCompletions);
  if (!kind) return undefined;
  const subjectId = isCallEvent(event) ? event.data.id : undefined;
  return { id: newId("ntc"), workspaceId, kind, runId: state.id, subjectId, createdAt: new Date(event.at) };
}
