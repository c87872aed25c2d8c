import { canonicalJson } from "@/lib/base/hash";
import type { JsonObject } from "@/lib/base/json";
import type { Frozen, Grant } from "@/lib/journal/events/calls";
import { termsMet } from "@/lib/policy/terms";
import type { Judgement, Voter } from "@/lib/policy/types";
import { freePaths } from "./argument-paths";
import { type FrozenCall, requestersOf, whyNoGrant } from "./call";

type Bounds = Pick<Grant, "args" | "free">;

/** What a grant from a card with these arguments demands of other calls' arguments. */
export function boundsOf(card: JsonObject, same: readonly string[], noNewArguments = false): Bounds {
  const args = Object.fromEntries(Object.entries(card).filter(([name]) => same.includes(name)));
  return { args, ...(noNewArguments && { free: freePaths(card, same) }) };
}

/** The names among `fixed` whose values these arguments lack. */
export function differingArguments(fixed: JsonObject, args: JsonObject): string[] {
  return Object.keys(fixed).filter(
    (name) => !Object.hasOwn(args, name) || canonicalJson(args[name]) !== canonicalJson(fixed[name]),
  );
}

export function withinBounds({ args: fixed = {}, free }: Bounds, args: JsonObject): boolean {
  if (differingArguments(fixed, args).length > 0) return false;
  if (!free) return true;
  const allowed = new Set(free);
  return freePaths(args, Object.keys(fixed)).every((path) => allowed.has(path));
}

export interface GrantUse {
  runId: string;
  agentId: string;
  requesters: readonly string[];
  now: number;
}

/** The rules that ask about a call, each as `policy/rule`. */
function askingRules({ matches }: Judgement): string[] {
  return matches.filter(({ then, shadow }) => then === "ask" && !shadow).map(({ policy, rule }) => `${policy}/${rule}`);
}

/** What every call that a grant covers shares with the call that it was made on. */
export function likenessOf(
  { tool, frozen: { definition, target, runner, folder }, judgement }: FrozenCall,
  agentId: string,
): Pick<Grant, "tool" | "definition" | "target" | "runner" | "folder" | "agentId" | "rules"> {
  return { tool, definition, target, runner, folder, agentId, rules: judgement ? askingRules(judgement) : [] };
}

/** Whether the call's card was already waiting when the grant was made, and its maker was not shown it. */
function waitedUnseen({ waiting }: Grant, { approval }: FrozenCall): boolean {
  if (!waiting || !approval) return false;
  return approval.requestedAt <= waiting.at && !waiting.approvalIds.includes(approval.id);
}

/** Whether a grant fixes the very argument by which this call reaches secret files. */
function isForSecretFiles({ args = {} }: Grant, { facts }: FrozenCall): boolean {
  return Object.hasOwn(args, facts.kind === "shell" ? "unguarded" : "path");
}

/** Whether this is the tool that the grant was made for, defined and placed as it was then. */
export function isForTool(grant: Grant, frozen: Frozen): boolean {
  return (["tool", "definition", "target", "runner", "folder"] as const).every((key) => grant[key] === frozen[key]);
}

/** A grant stands for its grantor's one vote. So it covers nothing that needs more, is denied, or is over a limit. */
export function covers(grant: Grant, grantor: Voter, call: FrozenCall, judgement: Judgement, use: GrantUse): boolean {
  return (
    judgement.verdict === "ask" &&
    whyNoGrant(call, judgement) === undefined &&
    // A yes to one file is no yes to any secret one.
    (!judgement.secret || isForSecretFiles(grant, call)) &&
    isForTool(grant, call.frozen) &&
    grant.agentId === use.agentId &&
    (grant.runId ?? use.runId) === use.runId &&
    grant.grantedBy === grantor.memberId &&
    grant.expiresAt > use.now &&
    withinBounds(grant, call.frozen.arguments) &&
    !waitedUnseen(grant, call) &&
    askingRules(judgement).every((rule) => grant.rules.includes(rule)) &&
    termsMet(judgement.terms ?? [], [grantor], { requesters: requestersOf(use, call), waitedMs: 0 })
  );
}
