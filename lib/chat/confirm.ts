import { z } from "zod";
import { AppError, notFound } from "@/lib/base/errors";
import { statement } from "@/lib/db/sql";
import { actOnRun } from "@/lib/engine/act-on-run";
import type { Waker } from "@/lib/engine/wake";
import { reviewApproval } from "@/lib/gate/approval";
import { close } from "@/lib/gate/gate";
import type { decideApprovalSchema } from "@/lib/inbox/actions/decide-approval";
import { END_USER, isConfirmation } from "@/lib/policy/terms";
import { requireOwnSession } from "./sessions";
import type { ChatCaller } from "./tokens";
import { awaitsConfirmation } from "./view";

export const confirmedSchema = z.object({
  id: z.string(),
  status: z.enum(["pending", "approved", "rejected"]).describe("`pending` while staff have yet to decide too."),
});

const selectApproval = statement<{ runId: string; invocationId: string; sessionId: string }>(`
  SELECT a."runId", a."invocationId", r."sessionId" FROM "Approval" a JOIN "Run" r ON r.id = a."runId"
  WHERE a.id = $1 AND a."workspaceId" = $2 AND r."endUserId" = $3`);

/** Records the end user's own vote. A request that does not ask for it does not exist for them. */
export async function confirm(
  caller: ChatCaller & Waker,
  { approvalId, decision, inputHash, note }: z.output<typeof decideApprovalSchema>,
): Promise<z.output<typeof confirmedSchema>> {
  const [row] = await selectApproval([approvalId, caller.workspaceId, caller.endUser.id]);
  if (!row) throw notFound("That confirmation");
  await requireOwnSession(caller, row.sessionId);
  const { decision: status } = await actOnRun(caller, row.runId, (unit) => {
    const call = unit.state.calls.get(row.invocationId);
    const terms = call?.approval?.terms;
    if (!call || !terms?.some(isConfirmation)) throw notFound("That confirmation");
    if (!awaitsConfirmation(call, unit.now)) throw new AppError("conflict", "This no longer waits for your answer.");
    if (call.inputHash !== inputHash) throw new AppError("conflict", "That is the hash of another call.");
    const by = { memberId: END_USER.memberId, email: END_USER.email };
    unit.add("approval.voted", { id: call.id, tool: call.tool, inputHash, decision, by });
    if (decision === "approve") return reviewApproval(unit, call, terms).status === "approved" ? "approved" : "pending";
    close(unit, call, "rejected", note?.trim() ? `The end user said no: ${note}` : "The end user said no.");
    return "rejected";
  });
  return { id: approvalId, status };
}
