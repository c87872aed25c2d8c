import { hashJson } from "@/lib/base/hash";
import type { RunEvent } from "@/lib/journal/events";
import type { Authorization, Grant } from "@/lib/journal/events/calls";
import { END_USER, termsMet } from "@/lib/policy/terms";
import type { FrozenCall } from "@/lib/state/call";
import { areFactsOutdated } from "@/lib/state/facts";
import { covers } from "@/lib/state/grants";
import { coversRepeats } from "@/lib/state/repeats";
import { agentOf } from "@/lib/state/run-state";
import { circumstancesOf, termsFor } from "@/lib/state/terms";
import { demand } from "./fault";
import { checkAsOf, type Moment } from "./verdict";

type Judged = FrozenCall & Required<Pick<FrozenCall, "judgement">>;

/** Whether it is sent again because an answer was lost. Its card may have run out since the first attempt. */
const isResend = (call: FrozenCall): boolean => call.status === "running" && call.retry !== undefined;

function isStopped({ state, configuration }: Moment, asOf: number): boolean {
  const switches = [configuration.workspaceId, ...state.created.lineage.map(({ agent }) => agent.id)];
  return switches.some((id) => configuration.stopped.at(id, asOf));
}

function faultOfPolicy(moment: Moment, call: Judged): string | undefined {
  const free = isResend(call) || termsFor(moment, call, call.judgement).length === 0;
  return call.judgement.verdict === "allow" && free ? undefined : "without asking, although it needed approval";
}

function faultOfVotes(
  moment: Moment,
  call: Judged,
  by: Extract<Authorization, { kind: "approval" }>,
  at: number,
): string | undefined {
  const { approval, judgement } = call;
  if (approval?.id !== by.approvalId) return "on an approval that was never requested for it";
  if (approval.votes.some(({ decision }) => decision !== "approve")) return "although someone rejected it";
  if (!isResend(call) && approval.expiresAt <= at) return "after its approval had expired";
  const voted = new Set(approval.votes.map((vote) => vote.by.memberId));
  const absent = by.voters.find(({ memberId }) => !voted.has(memberId));
  if (absent) return `in the name of ${absent.email}, who did not vote for it`;
  const informed = approval.votes.filter((vote) => coversRepeats(vote, call, moment.state.calls));
  const unaware = by.voters.find(({ memberId }) => !informed.some((vote) => vote.by.memberId === memberId));
  if (unaware) return `on the vote of ${unaware.email}, who was not shown that it may repeat a change`;
  // Roles and groups come from the workspace journal, whatever the dispatch says of them.
  const voters = [...new Set(by.voters.map(({ memberId }) => memberId))].flatMap(
    (id) =>
      (id === END_USER.memberId && moment.state.endUser
        ? END_USER
        : moment.configuration.members.at(id, judgement.asOf)) ?? [],
  );
  const circumstances = circumstancesOf({ state: moment.state, now: at }, call);
  const met = voters.length > 0 && termsMet(termsFor(moment, call, judgement), voters, circumstances);
  return met ? undefined : "without its quorum of eligible votes";
}

function faultOfGrant({ state, configuration }: Moment, call: Judged, grant: Grant, now: number): string | undefined {
  const { judgement } = call;
  if (configuration.grants.at(grant.id, judgement.asOf) !== hashJson(grant))
    return "on a grant that was never given, was changed, or had been revoked";
  const grantor = configuration.members.at(grant.grantedBy, judgement.asOf);
  const use = { runId: state.id, agentId: agentOf(state).id, requesters: state.requesters, now };
  return grantor && covers(grant, grantor, call, judgement, use) ? undefined : "on a grant that does not cover it";
}

function faultOf(
  moment: Moment,
  call: FrozenCall,
  { seq, at, data: { by } }: RunEvent<"call.dispatched">,
): string | undefined {
  const { judgement } = call;
  if (call.status !== "pending" && !isResend(call)) return `when its status was already ${call.status}`;
  if (judgement?.seq !== seq - 1 || judgement.at !== at) return "without being judged at that moment";
  if (judgement.verdict === "deny") return "although it was denied";
  if (
    !isResend(call) &&
    judgement.facts?.some(({ readBy }) => readBy.length > 0) &&
    areFactsOutdated(call, moment.state)
  )
    return "on facts that were not read again after a wait or a change";
  if (isStopped(moment, judgement.asOf)) return "while a stop switch was on";
  switch (by.kind) {
    case "policy":
      return faultOfPolicy(moment, { ...call, judgement });
    case "approval":
      return faultOfVotes(moment, { ...call, judgement }, by, at);
    case "grant":
      return faultOfGrant(moment, { ...call, judgement }, by.grant, at);
    default:
      return "on no authority that Reins knows";
  }
}

/** Confirms that a dispatch had an allow, enough eligible votes, or a grant that covers it. */
export function checkDispatch(moment: Moment, call: FrozenCall, event: RunEvent<"call.dispatched">): void {
  const fault = faultOf(moment, call, event);
  demand(fault === undefined, "unauthorized", `${call.id} (${call.tool}) was dispatched ${fault}.`);
}

/** Confirms that an approval's clock was stopped in time, and only for a stop switch or a pause. */
export function checkHold(moment: Moment, call: FrozenCall, { at, data: { asOf } }: RunEvent<"approval.held">): void {
  checkAsOf(moment, call, at, asOf);
  const inTime = call.approval?.status === "approved" && call.approval.expiresAt > at;
  demand(
    inTime && (moment.state.paused || isStopped(moment, asOf)),
    "unauthorized",
    `The approval of ${call.id} was kept from expiring without cause.`,
  );
}
