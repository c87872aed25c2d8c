import { z } from "zod";
import { type Actor, authorOf, can, requirePermission } from "@/lib/access/actor";
import { requireRun } from "@/lib/access/reach";
import { AppError, notFound } from "@/lib/base/errors";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { statement } from "@/lib/db/sql";
import { actOnRun } from "@/lib/engine/act-on-run";
import type { DatabaseQueries } from "@/lib/engine/database-queries";
import type { UnitOfWork } from "@/lib/engine/unit-of-work";
import type { Waker } from "@/lib/engine/wake";
import { mayVote, REQUESTER } from "@/lib/policy/terms";
import type { Voter } from "@/lib/policy/types";
import { type Approval, type FrozenCall, requestersOf } from "@/lib/state/call";
import { circumstancesOf } from "@/lib/state/terms";

export const noteSchema = z.string().max(RUN_LIMITS.noteChars);

export const inputHashSchema = z
  .string()
  .max(FIELD_LIMITS.cardHashChars)
  .describe("The hash on the card that you are deciding.");

export interface OpenApproval {
  call: FrozenCall;
  approval: Approval;
  /** The actor, as the workspace knows them at this commit. */
  voter: Voter;
}

const selectApproval = statement<{ runId: string; invocationId: string }>(
  `SELECT "runId", "invocationId" FROM "Approval" WHERE id = $1 AND "workspaceId" = $2`,
);

/** Where an approval is, if the actor may decide any on that run. */
export async function findApproval(actor: Actor, approvalId: string): Promise<{ runId: string; invocationId: string }> {
  requirePermission(actor, "decideOwn");
  const [row] = await selectApproval([approvalId, actor.workspaceId]);
  if (!row) throw notFound("That approval");
  if (!can(actor, "decide")) await requireRun(actor, "decide", row.runId, "That approval");
  return row;
}

/** Refuses unless the approval still waits, for the very call that the actor saw, and the actor may vote on it. */
export function openApproval(unit: UnitOfWork, actor: Actor, invocationId: string, inputHash: string): OpenApproval {
  const call = unit.state.calls.get(invocationId) as FrozenCall;
  const approval = call.approval as Approval;
  if (approval.status !== "pending")
    throw new AppError("conflict", `Already decided: this request was ${approval.status}.`);
  if (approval.expiresAt <= unit.now) throw new AppError("conflict", "This request has expired.");
  if (call.inputHash !== inputHash)
    throw new AppError("conflict", "That is the hash of another call. Open the request again.");
  const voter = unit.authority.members.get(actor.memberId);
  if (!voter || !mayVote(approval.terms, voter, circumstancesOf(unit, call)))
    throw ineligible(unit, call, approval, actor);
  return { call, approval, voter };
}

/** Acts on an open approval, in a commit of its own. */
export async function onApproval<Result>(
  actor: Actor & Waker,
  { approvalId, inputHash }: { approvalId: string; inputHash: string },
  act: (unit: UnitOfWork, open: OpenApproval, queries: DatabaseQueries) => Result | Promise<Result>,
): Promise<Result> {
  const { runId, invocationId } = await findApproval(actor, approvalId);
  const { decision } = await actOnRun(actor, runId, (unit, queries) =>
    act(unit, openApproval(unit, actor, invocationId, inputHash), queries),
  );
  return decision;
}

function ineligible({ state }: UnitOfWork, call: FrozenCall, { terms }: Approval, { memberId }: Actor): AppError {
  if (requestersOf(state, call).includes(memberId) && terms.some(({ excludeRequester }) => excludeRequester)) {
    return new AppError("forbidden", "You started or steered this run, so someone else must decide.");
  }
  const named = (name: string): string => (name === REQUESTER ? state.created.requester.email : name);
  const names = [...new Set(terms.flatMap(({ from = ["approvers"] }) => from.map(named)))];
  return new AppError("forbidden", `Only these may decide this request: ${names.join(", ")}.`);
}

export function addVote(
  unit: UnitOfWork,
  actor: Actor,
  { id, tool, inputHash }: FrozenCall,
  decision: "approve" | "reject",
  note?: string,
): void {
  const by = authorOf(actor);
  unit.add("approval.voted", { id, tool, inputHash, decision, by });
  if (note?.trim()) unit.add("approval.noted", { id, by, note });
}
