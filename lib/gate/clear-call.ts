import type { LiveTool } from "@/lib/catalog/authority-types";
import type { Authorization } from "@/lib/journal/events/calls";
import { reasonFor } from "@/lib/policy/judge";
import { isDeniedUntried } from "@/lib/policy/sql";
import { isConfirmation } from "@/lib/policy/terms";
import { type Call, type FrozenCall, isChange, isPreflight, isSelfContained } from "@/lib/state/call";
import { reachesEndUser } from "@/lib/state/conversation";
import { covers } from "@/lib/state/grants";
import { awaitsTrial } from "@/lib/state/sql-trial";
import { termsFor } from "@/lib/state/terms";
import {
  authorizationBy,
  awaitVotes,
  expiryOf,
  findGrant,
  grantUseOf,
  keepApprovalClock,
  reviewApproval,
} from "./approval";
import { awaitsSlot, dispatch, findVenue, pauseOf } from "./dispatch";
import { gatherFacts, missingReads, renewFacts } from "./facts";
import { toolOf } from "./freeze";
import { type Blocker, close, current, type Gate, openCalls, perEvent } from "./gate";
import { judgeCall, type Judged, recordIfNew, SESSION_TOO_LARGE } from "./judge-call";
import { giveUp } from "./outcome";
import { previewForApproval, recheckTarget } from "./preflight";
import { query, type Querying } from "./queries";
import { replayCall, withRecordedTrial } from "./replay";
import { noteAsking, stillAsks } from "./still-asks";

function changesUnderWay(gate: Gate): Call[] {
  // An outside agent orders the tools that it runs itself, and may never report on one.
  const running = (call: Call): boolean => call.status === "running" && call.dispatch.venue.kind !== "client";
  return openCalls(gate).filter((call) => isChange(call) && (running(call) || awaitsTrial(call)));
}

/** Changes go one at a time, so that each is judged on what those before it did. */
function anotherChangeIsRunning(gate: Gate, call: Call): boolean {
  // A statement keeps its place in the order while it is tried.
  const isAhead = (other: Call): boolean =>
    other.id !== call.id && (other.status === "running" || other.seq < call.seq);
  return isChange(call) && perEvent(gate, changesUnderWay).some(isAhead);
}

/** A call frozen before its runner first connected names no folder. Only a preview shows people which one it is. */
function approvalNamedNoFolder(call: FrozenCall, tool: LiveTool): boolean {
  const hasFolderNow = tool.route?.kind === "folder" && Boolean(tool.runner?.folder);
  return hasFolderNow && call.frozen.folder === null && call.approval !== undefined && call.preview?.kind !== "runner";
}

const PREPARING: Blocker = { preparing: true };

/** Reads a call's facts and has its rules' judges asked. Gives its verdict once that lacks nothing. */
function* prepareVerdict(gate: Gate, call: FrozenCall, tool: LiveTool): Querying<Judged | Blocker | undefined> {
  if (gatherFacts(gate, call)) return PREPARING;
  const judged = yield* judgeCall(gate, call, tool);
  if (!judged) return close(gate, call, "withdrawn", SESSION_TOO_LARGE);
  const { question: ask, event } = judged;
  if (ask) return pauseOf(gate) ?? (renewFacts(gate, call) ? PREPARING : { ...PREPARING, ask });
  return event.verdict === "deny" && renewFacts(gate, call) ? PREPARING : judged;
}

/** Changes that were found to need a fact or a judge's answer, so that they have no verdict before their turn. */
const unprepared = new WeakSet<Call>();

/** Nothing is read or asked for a change before its turn, since the one before it may alter the answer. */
function* awaitTurn(gate: Gate, call: FrozenCall, tool: LiveTool): Querying<Blocker> {
  if (!call.judgement && !awaitsTrial(call) && !unprepared.has(call)) {
    const hasFacts = missingReads(gate, call).length === 0;
    const judged = hasFacts ? yield* judgeCall(gate, call, tool) : undefined;
    if (judged && !judged.question) recordIfNew(gate, call, judged);
    else if (judged ?? !hasFacts) unprepared.add(call);
  }
  return call.approval?.status === "pending" ? awaitVotes(gate, call, call.approval) : {};
}

/**
 * Takes a pending call as far as it can go now: to its end, to people, or to dispatch. With `behind`, an earlier change
 * is still being prepared.
 */
export function* clearCall(gate: Gate, call: FrozenCall, behind = false): Querying<Blocker | undefined> {
  const tool = toolOf(gate, call);
  if ("withdrawn" in tool) return close(gate, call, "withdrawn", tool.withdrawn);
  if (approvalNamedNoFolder(call, tool)) {
    const reason = "Its runner had no folder when people were asked, and has one now. It can be proposed again.";
    return close(gate, call, "withdrawn", reason);
  }
  const isBehind = behind && isChange(call);
  if (gate.recording && !isSelfContained(call)) {
    const judged = isBehind ? {} : yield* prepareVerdict(gate, withRecordedTrial(gate, gate.recording, call), tool);
    return judged && "event" in judged ? replayCall(gate, gate.recording, call, judged) : judged;
  }
  keepApprovalClock(gate, call);
  if (call.approval && expiryOf(current(gate, call)) <= gate.now) {
    const late =
      call.approval.status === "approved"
        ? "Its approval expired before it could be sent."
        : "Nobody approved it in time.";
    return close(gate, call, "expired", late);
  }
  if (call.retry && call.retry.retryAt > gate.now) return { until: call.retry.retryAt };
  if (isBehind || anotherChangeIsRunning(gate, call)) return yield* awaitTurn(gate, call, tool);
  if (awaitsSlot(gate, call, tool)) return {};
  if (call.approval && (yield* stillAsks(gate, call))) return awaitVotes(gate, call, call.approval);

  const judged = yield* prepareVerdict(gate, call, tool);
  if (!judged || !("event" in judged)) return judged;
  if (awaitsTrial(call) && !isDeniedUntried(judged.event))
    return previewForApproval(gate, call, tool) === "ready" ? yield* clearCall(gate, current(gate, call)) : {};
  const { verdict } = judged.event;
  if (verdict === "deny" || (verdict === "ask" && isPreflight(call))) {
    gate.add("call.judged", judged.event);
    return close(
      gate,
      call,
      "denied",
      verdict === "deny" ? reasonFor(judged.event) : "Policy must allow it without asking.",
    );
  }

  if (!reachesEndUser(gate.state) && termsFor(gate, call, judged.event).some(isConfirmation)) {
    gate.add("call.judged", judged.event);
    const lack = gate.state.endUser ? "a workflow has no chat in which to ask them" : "this session has no end user";
    return close(gate, call, "denied", `The end user must confirm it, and ${lack}.`);
  }

  const by = yield* authorize(gate, call, tool, judged);
  const place = "kind" in by ? yield* findVenue(gate, call, tool) : { blocker: by };
  if ("venue" in place && renewFacts(gate, call)) return PREPARING;
  if ("kind" in by && "venue" in place && recheckTarget(gate, call, tool) === "ready") {
    if (by.kind === "grant" && by.grant.maxUses !== undefined) gate.grantUses.push(by.grant.id);
    dispatch(gate, call, judged, by, place.venue);
    return undefined;
  }
  if (current(gate, call).status !== "pending") return undefined;
  recordIfNew(gate, call, judged);
  if ("on" in by && by.on === "approval") noteAsking(gate, call, judged);
  return "blocker" in place ? place.blocker : {};
}

/** Finds what lets a call that is not denied go ahead, and asks people if nothing does yet. */
function* authorize(gate: Gate, call: FrozenCall, tool: LiveTool, judged: Judged): Querying<Authorization | Blocker> {
  const terms = termsFor(gate, call, judged.event);
  // A regression run asks nobody. All that it dispatches is self-contained.
  if (terms.length === 0 || gate.recording) return { kind: "policy" };
  const grant = call.approval?.status === "approved" ? undefined : yield* findGrant(gate, call, judged.event);
  if (grant) return grant;
  recordIfNew(gate, call, judged);
  if (previewForApproval(gate, call, tool) === "pending") return {};
  const approval = reviewApproval(gate, call, terms);
  return authorizationBy(gate, call, terms) ?? awaitVotes(gate, call, approval);
}

/** Whatever authorized the first attempt, if it would still do so. Nobody is asked about a call that may have run. */
function* standingAuthorization(gate: Gate, call: FrozenCall, { event }: Judged): Querying<Authorization | undefined> {
  if (event.verdict === "deny") return undefined;
  const first = call.dispatch?.by;
  if (first?.kind === "approval") return authorizationBy(gate, call, termsFor(gate, call, event));
  if (event.verdict === "allow") return { kind: "policy" };
  if (first?.kind !== "grant") return undefined;
  const grantor = gate.authority.members.get(first.grant.grantedBy);
  // This very call may have used the grant up, so its absence from the authority would prove nothing.
  const revoked = yield* query("isGrantRevoked", first.grant.id);
  return grantor && !revoked && covers(first.grant, grantor, call, event, grantUseOf(gate))
    ? { ...first, grantor }
    : undefined;
}

/** Sends a read or an idempotent call again after an attempt whose answer was lost. */
export function* resend(gate: Gate, call: FrozenCall): Querying<Blocker | undefined> {
  if (call.retry && call.retry.retryAt > gate.now) return { until: call.retry.retryAt };
  const tool = toolOf(gate, call);
  if ("withdrawn" in tool) return giveUp(gate, call, tool.withdrawn);
  const judged = yield* judgeCall(gate, call, tool);
  if (!judged) return giveUp(gate, call, SESSION_TOO_LARGE);
  const by = yield* standingAuthorization(gate, call, judged);
  if (!by) return giveUp(gate, call, "Its answer was lost, and it is no longer authorized to be sent again.");
  const place = yield* findVenue(gate, call, tool);
  if ("blocker" in place) return place.blocker;
  dispatch(gate, call, judged, by, place.venue);
  return undefined;
}
