import { z } from "zod";
import type { Actor } from "@/lib/access/actor";
import { AppError } from "@/lib/base/errors";
import { idSchema } from "@/lib/base/id-schemas";
import { actAndAdvance } from "@/lib/engine/act-on-run";
import type { Waker } from "@/lib/engine/wake";
import { reviewApproval } from "@/lib/gate/approval";
import { close, current } from "@/lib/gate/gate";
import { awaitsPreview, type FrozenCall, type Vote } from "@/lib/state/call";
import { unshownRepeats } from "@/lib/state/repeats";
import { type ApprovalView, viewOfApproval } from "../queries/approvals";
import { addVote, findApproval, inputHashSchema, noteSchema, openApproval } from "./on-approval";

export const decisionSchema = z.strictObject({
  decision: z.enum(["approve", "reject"]),
  inputHash: inputHashSchema,
  note: noteSchema.optional().describe("With a rejection, the model is told this."),
});

export const decideApprovalSchema = decisionSchema.extend({ approvalId: idSchema });

/**
 * Records one vote. The loop judges the call again, on these votes and the present policy, before it dispatches: in
 * the vote's own commit, if this process can take the run.
 */
export async function decideApproval(
  actor: Actor & Waker,
  { approvalId, inputHash, decision, note }: z.output<typeof decideApprovalSchema>,
): Promise<ApprovalView> {
  const { runId, invocationId } = await findApproval(actor, approvalId);
  const triedAt = new Set<number>();
  let shown: FrozenCall | undefined;
  const voted = await actAndAdvance(actor, runId, (unit) => {
    // An earlier try may have been committed, and only the database's answer lost.
    const stored = unit.state.calls.get(invocationId) as FrozenCall;
    const isOwn = (vote: Vote): boolean =>
      vote.by.memberId === actor.memberId && vote.decision === decision && triedAt.has(vote.at);
    if (stored.approval?.votes.some(isOwn)) return viewOfApproval(unit, stored);
    const { call, approval } = openApproval(unit, actor, invocationId, inputHash);
    if (approval.votes.some(({ by }) => by.memberId === actor.memberId))
      throw new AppError("conflict", "You have already voted on this request. Withdraw your approval first.");
    if (decision === "approve" && awaitsPreview(call))
      throw new AppError("conflict", "This edit has no preview yet. Approve it once the preview is there.");
    // The request may have become a repeat since the first try, even in that try's own commit.
    shown ??= call;
    if (decision === "approve" && unshownRepeats(call.judgement, shown.judgement).length > 0)
      throw new AppError("conflict", "An equal change may already have happened. Open the request again.");
    triedAt.add(unit.now);
    addVote(unit, actor, call, decision, note);
    if (decision === "approve") reviewApproval(unit, call, approval.terms);
    else
      close(unit, call, "rejected", note?.trim() ? `A person rejected it, and said: ${note}` : "A person rejected it.");
    return viewOfApproval(unit, current(unit, call));
  });
  return voted.decision;
}
