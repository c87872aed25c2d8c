import { z } from "zod";
import { type Actor, authorOf, can, requirePermission } from "@/lib/access/actor";
import { AppError, notFound } from "@/lib/base/errors";
import { idSchema } from "@/lib/base/id-schemas";
import { findAgent } from "@/lib/catalog/agents/read-agents";
import { db } from "@/lib/db/client";
import { loadRun } from "@/lib/engine/load";
import { differencesOf, endsWorse, regressionFaults } from "@/lib/engine/regression-faults";
import { recordInWorkspace } from "@/lib/journal/change-workspace";
import { agentOf } from "@/lib/state/run-state";

export const acceptResultSchema = z.strictObject({
  id: idSchema,
  runId: idSchema.describe("The draft's run of the case, as in `comparison.draft.runId`."),
});

/** Makes what a draft did in one failed case the expected result from now on. That case then counts as passed. */
export async function acceptResult(actor: Actor, { id, runId }: z.output<typeof acceptResultSchema>): Promise<void> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  const tried = await db().evaluationRun.findFirst({ where: { runId, evaluation: { id, workspaceId } } });
  if (!tried) throw notFound("That result");
  const { state: recorded } = await loadRun(workspaceId, tried.recordedRunId);
  const { state: draft } = await loadRun(workspaceId, runId);
  if (!draft.ended || endsWorse(recorded, draft.ended))
    throw new AppError("conflict", "Only a run that went to its end can be the expected result. Run the tests again.");
  if (tried.acceptedBy || regressionFaults(recorded, draft, draft.ended).length === 0) return;
  const accepted = differencesOf(recorded, draft, draft.ended).map(({ key }) => key);
  await recordInWorkspace(workspaceId, async ({ tx, record }) => {
    const agent = await findAgent(tx, workspaceId, agentOf(recorded).name);
    if (agent.current?.config.requirePass && !can(actor, "loosen"))
      throw new AppError(
        "forbidden",
        `${agent.name} must pass its test cases, so only an owner can accept a new result.`,
      );
    const { count } = await tx.regressionCase.updateMany({ where: { runId: recorded.id }, data: { accepted } });
    if (count === 0) throw notFound("That test case");
    await tx.evaluationRun.update({ where: { runId }, data: { acceptedBy: actor.email } });
    await tx.evaluation.update({ where: { id }, data: { passed: null } });
    // Other drafts were tested against what was expected before, so their passes vouch for nothing now.
    await tx.evaluation.updateMany({ where: { agentId: agent.id, id: { not: id } }, data: { subjectHash: "" } });
    const target = { kind: "agent", id: agent.id, name: agent.name };
    record({
      type: "case.result_accepted",
      data: { by: authorOf(actor), target, after: { runId: recorded.id, result: runId } },
    });
  });
}
