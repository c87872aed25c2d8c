import type { JsonObject } from "@/lib/base/json";
import type {
  CallEvents,
  CallOrigin,
  ClosedStatus,
  Frozen,
  Intervention,
  Preview,
  Resolution,
} from "@/lib/journal/events/calls";
import type { Author, Steerer } from "@/lib/journal/events/people";
import { isRepeat } from "@/lib/policy/repeats";
import { quorumOf } from "@/lib/policy/terms";
import type { Judgement, Terms, ToolFacts } from "@/lib/policy/types";

export const INVOCATION_STATUSES = [
  "invalid",
  "denied",
  "pending",
  "rejected",
  "expired",
  "withdrawn",
  "running",
  "succeeded",
  "failed",
  "unknown",
] as const;
export type InvocationStatus = (typeof INVOCATION_STATUSES)[number];

export const APPROVAL_STATUSES = ["pending", "approved", "rejected", "expired", "withdrawn"] as const;
export type ApprovalStatus = (typeof APPROVAL_STATUSES)[number];

/** Where and when an event stands in its journal. */
export interface Stamp {
  seq: number;
  at: number;
}

export interface Vote extends Stamp {
  by: Author;
  decision: "approve" | "reject";
  /** The changes that the request then showed the call to repeat. */
  repeats?: string[];
  note?: { text: string; seq: number };
}

export interface Approval {
  id: string;
  status: ApprovalStatus;
  terms: Terms[];
  votes: Vote[];
  requestedAt: number;
  expiresAt: number;
  decidedAt?: number;
  /** When it had all its votes. That stays if the call then ends unsent. */
  approvedAt?: number;
  /** Since when its clock has stood still. */
  heldAt?: number;
  reminded?: true;
  escalated?: true;
}

/** What a call of any status can have. `seq` and `at` are those of its first event. */
interface CallBase extends Stamp {
  id: string;
  tool: string;
  origin: CallOrigin;
  /** What it marks the session with once it has run. */
  labels?: string[];
  /** Those besides the run's requester whose words may have shaped it. */
  steerers?: Steerer[];
  /** The names of the arguments that Reins set. */
  bound?: string[];
  /** The last event that said that its facts must be read again. */
  waitedSeq?: number;
  /** What rules' judges said of it. */
  answers?: (CallEvents["call.answered"] & Stamp)[];
  /** The latest. */
  judgement?: CallEvents["call.judged"] & Stamp;
  preview?: Preview & Stamp;
  approval?: Approval;
  /** The latest attempt. */
  dispatch?: CallEvents["call.dispatched"] & Stamp;
  /** Set between two attempts. */
  retry?: CallEvents["call.retrying"];
  /** Whether an earlier attempt may have had its effect. */
  mayHaveHappened?: true;
  /** The evidence that settled it. */
  evidence?: CallEvents["call.evidence"] & Stamp;
  /** Evidence that came when it was already settled or resolved. */
  lateEvidence?: (CallEvents["call.evidence"] & Stamp)[];
  /** Why it is invalid, unknown, or closed without effect. */
  reason?: string;
  stale?: true;
  /** The conversation went on while it was open. */
  deferred?: true;
  /** It was denied in an end user's session, so whoever proposed it is told nothing of the rule. */
  discreet?: true;
  /** Who had it withdrawn, and how. */
  intervention?: Intervention;
  wasUnknown?: true;
  /** The event that made it unknown. */
  unknownSeq?: number;
  /** It is unknown by its nature, so nobody is asked about it or about its repeats. */
  unreported?: true;
  /** The latest. */
  resolution?: CallEvents["call.resolved"] & Stamp;
  /** Its late answer says the opposite of what a person said, and nobody has looked at it since. */
  contradicted?: true;
  /** The event that gave it its present status, unless that is `pending` or `running`. */
  settled?: Stamp;
  /** In a regression run: the recorded call whose answer it got. */
  replayOf?: string;
  /** The edit that took its place. */
  replacedBy?: string;
  /** The reads of its facts, its prechecks and previews, and the calls that its script made. */
  dependents?: string[];
}

/** A proposal that could not be frozen. `raw` holds what was proposed. */
export type InvalidCall = CallBase &
  Having<"reason" | "settled"> & { status: "invalid"; raw: string; frozen?: never; inputHash?: never; facts?: never };

/** What a status promises. The rest stays optional, because a call keeps what its earlier statuses gave it. */
type ByStatus =
  | { status: "pending" }
  | ({ status: "running" } & Having<"dispatch">)
  | ({ status: "succeeded" | "failed" | "unknown" } & Having<"settled">)
  | ({ status: Exclude<ClosedStatus, "failed"> } & Having<"reason" | "settled">);

type Having<Key extends keyof CallBase> = Required<Pick<CallBase, Key>>;

export type FrozenCall = CallBase & ByStatus & { frozen: Frozen; inputHash: string; facts: ToolFacts; raw?: never };

/** An invocation, as its events so far make it. */
export type Call = InvalidCall | FrozenCall;

export function isFrozen(call: Call): call is FrozenCall {
  return call.frozen !== undefined;
}

export function argumentsOf(call: Call): JsonObject {
  return call.frozen?.arguments ?? {};
}

/** What a model or an end user may be shown of a call's arguments. */
export function unboundArgumentsOf(call: Call): JsonObject {
  const { bound } = call;
  const all = argumentsOf(call);
  return bound ? Object.fromEntries(Object.entries(all).filter(([name]) => !bound.includes(name))) : all;
}

/** Member ids of those whom `excludeRequester` keeps from voting on a call of this run. */
export function requestersOf(run: { readonly requesters: readonly string[] }, { steerers = [] }: Call): string[] {
  return [
    ...new Set([...run.requesters, ...steerers.filter(({ reviewer }) => !reviewer).map(({ memberId }) => memberId)]),
  ];
}

/** Whether it is an edit that cannot be approved yet, because nobody has seen what it would do. */
export function awaitsPreview({ origin, preview }: Call): boolean {
  return origin.kind === "edit" && origin.previewFirst === true && !preview;
}

export function awaitsResolution(call: Call): boolean {
  return call.status === "unknown" && !call.resolution && !call.unreported;
}

/** What a person can say of a call now. "I cannot tell" is not final, and neither is a word that the tool contradicts. */
export function resolutionsOpenTo(call: Call): Resolution[] {
  if (awaitsResolution(call)) return ["happened", "did_not_happen", "abandon"];
  if (call.contradicted && call.evidence) return ["happened"];
  return call.contradicted || call.status === "unknown" ? ["happened", "did_not_happen"] : [];
}

/** Whether limits count it. Release 0.1.0 left a call failed when its success came after its resolution. */
export function mayHaveHadEffect({ status, lateEvidence = [] }: Call): boolean {
  return (
    ["running", "succeeded", "unknown"].includes(status) || lateEvidence.some((late) => late.status === "succeeded")
  );
}

export function awaitsAnswer(call: Call): boolean {
  return call.status === "running" && call.dispatch.venue.kind === "person";
}

/** A client's own call that was never reported stays unknown, but no planner here waits to hear what became of it. */
export function mustBeResolved(call: Call): boolean {
  return awaitsResolution(call) && call.dispatch?.venue.kind !== "client";
}

/** Whether the run still waits for this call. */
export function isOpen(call: Call): boolean {
  return call.status === "pending" || call.status === "running" || mustBeResolved(call);
}

/** Whether an attempt is under way, as opposed to being due again later. */
export function isInFlight(call: Call): boolean {
  return call.status === "running" && !call.retry;
}

export function isChange(call: Call): boolean {
  return call.facts !== undefined && call.facts.effect !== "read";
}

/** The origins of the reads that Reins makes for itself and for approvers. */
export const PREFLIGHTS = ["fact", "precheck", "preview", "changes"];

/** Such a read enters neither `history` nor the prompt. */
export function isPreflight(call: Pick<Call, "origin">): boolean {
  return PREFLIGHTS.includes(call.origin.kind);
}

export function signOffTermsOf({ origin }: Pick<Call, "origin">): Terms | undefined {
  return origin.kind === "probe" ? origin.terms : undefined;
}

/** The call that stands for this one after any edits. */
export function latestEditOf(call: Call, calls: ReadonlyMap<string, Call>): Call {
  const next = call.replacedBy === undefined ? undefined : calls.get(call.replacedBy);
  return next ? latestEditOf(next, calls) : call;
}

/** Why no grant could cover this call under this judgement, whatever the grant says. */
export function whyNoGrant(call: Call, judgement: Judgement): string | undefined {
  if (quorumOf(judgement.terms ?? []) > 1) return "A grant never stands in for several people.";
  if (signOffTermsOf(call)) return "A sign-off is given each time.";
  if (call.origin.kind === "apply") return "Each change to a folder is reviewed for itself.";
  if (call.facts?.kind === "sql" && call.preview?.kind === "runner" && "noTrial" in call.preview.show)
    return "A statement that could not be tried is approved each time.";
  if (isRepeat(judgement)) return "A grant cannot cover a change that may already have happened.";
  if (call.origin.kind === "edit") return "A grant cannot be made from an edited call.";
  const failsClosed = judgement.matches.some(({ limit, error, shadow }) => !shadow && (limit ?? error));
  return failsClosed ? "A grant cannot cover a call that is over a limit, or whose rule failed." : undefined;
}

/** They touch nothing outside their own run, so a rehearsal really runs them. A script's calls are replayed. */
const SELF_CONTAINED = new Set(["reins.search_tools", "reins.read_result", "reins.load_skill", "reins.run_code"]);

export function isSelfContained({ tool }: Pick<Call, "tool">): boolean {
  return SELF_CONTAINED.has(tool);
}
