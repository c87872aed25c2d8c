import { type Actor, can } from "@/lib/access/actor";
import { canOnRunOf, reachOf, requireRun } from "@/lib/access/reach";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import type { EndUser } from "@/lib/base/end-user";
import { notFound } from "@/lib/base/errors";
import type { JsonObject } from "@/lib/base/json";
import { storable } from "@/lib/base/text";
import type { CallTitle } from "@/lib/catalog/describe-call";
import { db } from "@/lib/db/client";
import { loadRelated } from "@/lib/engine/related-runs";
import { loadRun, refuseErased } from "@/lib/engine/load";
import { asksRequester, type Circumstances, END_USER, mayVote, termsMet } from "@/lib/policy/terms";
import type { Voter } from "@/lib/policy/types";
import { neededFor } from "@/lib/state/approvals-needed";
import {
  type Approval,
  argumentsOf,
  awaitsAnswer,
  awaitsResolution,
  type Call,
  latestEditOf,
  whyNoGrant,
} from "@/lib/state/call";
import { type Fate, fateOf } from "@/lib/state/fate";
import { agentOf, callsOfTurn, type RunState, textOfTurn } from "@/lib/state/run-state";
import { labelSources } from "@/lib/state/past";
import { circumstancesOf } from "@/lib/state/terms";
import { type EarlierDecision, findEarlierDecisions } from "./earlier-decisions";
import { findGrounds, type Grounds } from "./grounds";
import { headlineOf, titleOf } from "./headline";
import { findRuleSentences, type RuleSentence } from "./rule-sentences";

/** All that a person needs to decide one call, or to see what became of it. */
export interface InboxItem extends Grounds {
  id: string;
  kind: "approval" | "unknown" | "question";
  open: boolean;
  /** Why the caller cannot act on it, if it is open and they cannot. */
  refusal?: string;
  call: Call;
  fate: Fate;
  headline: string;
  title: CallTitle;
  /** The tool's input schema, unless the tool is gone. */
  input?: JsonObject;
  run: { id: string; agent: string; title: string; requester: string; endUser?: EndUser; ancestors: string[] };
  /** What the agent said, and thought, in the turn that made the call. */
  claim: { text: string; reasoning: string };
  labels: { label: string; runId: string; callId?: string; tool?: string }[];
  rules: (RuleSentence | null)[];
  earlier: EarlierDecision[];
  /** The email addresses of those whose approval would bring it closer. */
  awaited: string[];
  /** Whether the caller has approved it, and can still take that back. */
  voted: boolean;
  /** Whether a grant of the caller's would cover it. */
  grantable: boolean;
  /** Whether too few members are eligible, even after any escalation. */
  unreachable: boolean;
  /** Whether the stop switch or a pause would hold the call even if it were approved. */
  held: boolean;
  /** For an edit, the arguments that it replaced. */
  editedFrom?: JsonObject;
  /** The inbox id of the edit that took its place. */
  replacedBy?: string;
}

export function claimFor(call: Call, state: RunState): InboxItem["claim"] {
  const maker = "of" in call.origin ? state.calls.get(call.origin.of) : undefined;
  if (maker) return claimFor(maker, state);
  const turn = state.timeline.findLast((entry) => entry.kind === "turn" && entry.seq < call.seq);
  // A working copy's change is described by the turn that called it done.
  if (turn?.kind !== "turn" || !(call.origin.kind === "apply" || callsOfTurn(state, turn).includes(call)))
    return { text: "", reasoning: "" };
  return {
    text: textOfTurn(turn),
    reasoning: turn.parts.map((part) => (part.type === "reasoning" ? part.text : "")).join(""),
  };
}

function awaitedFor({ terms, votes }: Approval, members: Voter[], circumstances: Circumstances): string[] {
  const hasVoted = ({ memberId }: Voter): boolean => votes.some(({ by }) => by.memberId === memberId);
  const unmet = terms.filter((one) => !termsMet([one], members.filter(hasVoted), circumstances));
  return members
    .filter((member) => !hasVoted(member) && mayVote(unmet, member, circumstances))
    .map(({ email }) => email);
}

function isGrantable(actor: Actor, call: Call, { requesters }: Circumstances): boolean {
  const { judgement } = call;
  return (
    can(actor, "decide") &&
    judgement?.verdict === "ask" &&
    whyNoGrant(call, judgement) === undefined &&
    termsMet(judgement.terms ?? [], [actor], { requesters, waitedMs: 0 })
  );
}

function voteRefusal(actor: Actor, { terms, votes }: Approval, circumstances: Circumstances): string | undefined {
  if (votes.some((vote) => vote.by.memberId === actor.memberId)) return "You approved this.";
  const mayDecide = canOnRunOf(actor, "decide", circumstances.requesters[0]);
  if (mayDecide && mayVote(terms, actor, circumstances)) return undefined;
  if (terms.every(asksRequester)) return "Only the person who started this run can decide this.";
  if (!can(actor, "decide")) return "Only approvers and owners can decide this.";
  return mayVote(terms, actor, { ...circumstances, requesters: [] })
    ? "You started or steered this run, so someone else must decide."
    : "The rule asks other people to decide this.";
}

function kindOf(call: Call, askedByApproval: boolean): InboxItem["kind"] {
  if (awaitsResolution(call) || call.contradicted) return "unknown";
  if (awaitsAnswer(call)) return "question";
  if (askedByApproval || call.status === "pending") return "approval";
  if (call.dispatch?.venue.kind === "person") return "question";
  return call.approval && !call.resolution ? "approval" : "unknown";
}

/** `id` is an approval's or an invocation's. */
export async function getInboxItem(actor: Actor, { id }: { id: string }): Promise<InboxItem> {
  const reach = reachOf(actor);
  const { workspaceId } = reach;
  if (storable(id) !== id) throw notFound("That request");
  const approvalRow = await db().approval.findFirst({ where: { workspaceId, id } });
  const row = await db().invocation.findFirst({ where: { workspaceId, id: approvalRow?.invocationId ?? id } });
  if (!row) throw notFound("That request");
  await requireRun(actor, "read", row.runId, "That request");
  await refuseErased(workspaceId, row.runId);
  const [{ state }, authority, run] = await Promise.all([
    loadRun(workspaceId, row.runId),
    currentAuthority(workspaceId),
    db().run.findFirstOrThrow({ where: { workspaceId, id: row.runId }, select: { title: true } }),
  ]);
  const call = state.calls.get(row.id);
  if (!call) throw notFound("That request");

  const { approval, origin } = call;
  const requesterId = state.created.requester.memberId;
  const kind = kindOf(call, approvalRow !== null);
  const members = [...authority.members.values(), END_USER];
  const circumstances = circumstancesOf({ state, now: clock.now() }, call);
  const lastChance = { ...circumstances, waitedMs: approval ? approval.expiresAt - approval.requestedAt : 0 };
  const tool = authority.tools.get(call.tool);
  const lineage = state.created.lineage.map(({ agent }) => agent);
  const original = origin.kind === "edit" ? state.calls.get(origin.of) : undefined;
  const edit = latestEditOf(call, state.calls);
  const pending = approval?.status === "pending" ? approval : undefined;
  const needed = pending && neededFor(pending, { members: authority.members, circumstances });
  const [related, rules, earlier] = await Promise.all([
    loadRelated(workspaceId, state),
    findRuleSentences(call),
    kind === "approval" ? findEarlierDecisions(reach, state, call) : [],
  ]);
  const refusals = {
    approval: approval && voteRefusal(actor, approval, circumstances),
    unknown: can(actor, "decide") ? undefined : "Only approvers and owners can say what happened.",
    question: canOnRunOf(actor, "run", requesterId) ? undefined : "Only builders and owners can answer an agent.",
  };
  return {
    id,
    kind,
    open: approval?.status === "pending" || awaitsResolution(call) || awaitsAnswer(call) || call.contradicted === true,
    refusal: refusals[kind],
    call,
    fate: fateOf(call, { run: state, needed }),
    headline: headlineOf(call.tool, argumentsOf(call), tool?.summary),
    title: titleOf(call.tool, argumentsOf(call), tool?.summary),
    input: tool?.input,
    run: {
      id: state.id,
      agent: agentOf(state).name,
      title: run.title,
      requester: state.created.requester.email,
      endUser: state.endUser,
      ancestors: lineage.slice(0, -1).map(({ name }) => name),
    },
    ...(await findGrounds(call, state, related)),
    claim: claimFor(call, state),
    labels: labelSources(state, related).filter(({ callId }) => callId !== call.id),
    rules,
    earlier,
    awaited: pending ? awaitedFor(pending, members, circumstances) : [],
    voted:
      canOnRunOf(actor, "decide", requesterId) &&
      (pending?.votes.some(({ by }) => by.memberId === actor.memberId) ?? false),
    grantable: isGrantable(actor, call, circumstances),
    unreachable: pending !== undefined && !termsMet(pending.terms, members, lastChance),
    held: authority.stopped || state.paused || lineage.some((agent) => authority.agents.get(agent.id)?.stopped),
    editedFrom: original && argumentsOf(original),
    replacedBy: edit === call ? undefined : (edit.approval?.id ?? edit.id),
  };
}
