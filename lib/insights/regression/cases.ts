import { z } from "zod";
import { type Actor, authorOf, can, requirePermission } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { AppError, notFound } from "@/lib/base/errors";
import { idSchema, timeSchema } from "@/lib/base/id-schemas";
import { newId } from "@/lib/base/ids";
import { AGENT_LIMITS } from "@/lib/base/limits/agents";
import { findAgent } from "@/lib/catalog/agents/read-agents";
import type { ByName } from "@/lib/catalog/names";
import { db } from "@/lib/db/client";
import type { RegressionCase, Run } from "@/lib/db/generated/client";
import { recordInWorkspace } from "@/lib/journal/change-workspace";
import { originRules } from "@/lib/state/origins";

export const caseViewSchema = z.object({
  id: z.string(),
  agent: z.string(),
  runId: z.string(),
  title: z.string(),
  createdBy: z.string(),
  createdAt: timeSchema,
});
export type CaseView = z.output<typeof caseViewSchema>;

function toView({ id, runId, createdBy, createdAt }: RegressionCase, { agentName, title }: Run): CaseView {
  return { id, agent: agentName, runId, title, createdBy, createdAt: createdAt.toISOString() };
}

export const saveCaseSchema = z.strictObject({ runId: idSchema });

/** Keeps a finished run as a test case of its agent. Saving it again changes nothing. */
export async function saveCase(actor: Actor, { runId }: z.output<typeof saveCaseSchema>): Promise<CaseView> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  return recordInWorkspace(workspaceId, async ({ tx, record }) => {
    const run = await tx.run.findFirst({ where: { id: runId, workspaceId } });
    if (!run) throw notFound("That run");
    const saved = await tx.regressionCase.findUnique({ where: { runId } });
    if (saved) return toView(saved, run);
    const { agentId, agentName, sessionId } = run;
    if (!run.endedAt) throw new AppError("conflict", "A run can be saved as a test case once it has ended.");
    if (!originRules(run).replayable) {
      throw new AppError(
        "conflict",
        "An outside client's run has no input to replay, and a regression run has no evidence of its own.",
      );
    }
    if (await tx.session.count({ where: { id: sessionId, erasedAt: { not: null } } }))
      throw new AppError("conflict", "This run's content has been erased.");
    if ((await tx.regressionCase.count({ where: { agentId } })) >= AGENT_LIMITS.cases) {
      throw new AppError("conflict", `An agent can have at most ${AGENT_LIMITS.cases} test cases.`);
    }
    const data = {
      id: newId("case"),
      workspaceId,
      agentId,
      runId,
      sessionId,
      createdBy: actor.email,
      createdAt: clock.date(),
    };
    record({
      type: "case.saved",
      data: { by: authorOf(actor), target: { kind: "agent", id: agentId, name: agentName }, after: { runId } },
    });
    return toView(await tx.regressionCase.create({ data }), run);
  });
}

export async function listCases(actor: Actor, { name }: ByName): Promise<CaseView[]> {
  requirePermission(actor, "read");
  const agent = await findAgent(db(), actor.workspaceId, name);
  const cases = await db().regressionCase.findMany({ where: { agentId: agent.id }, orderBy: { id: "asc" } });
  const runs = await db().run.findMany({ where: { id: { in: cases.map(({ runId }) => runId) } } });
  return cases.flatMap((saved) => runs.filter(({ id }) => id === saved.runId).map((run) => toView(saved, run)));
}

export const deleteCaseSchema = z.strictObject({ id: idSchema });

export async function deleteCase(actor: Actor, { id }: z.output<typeof deleteCaseSchema>): Promise<void> {
  requirePermission(actor, "configure");
  await recordInWorkspace(actor.workspaceId, async ({ tx, record }) => {
    const saved = await tx.regressionCase.findFirst({ where: { id, workspaceId: actor.workspaceId } });
    if (!saved) throw notFound("That test case");
    const { agentName } = await tx.run.findUniqueOrThrow({ where: { id: saved.runId } });
    const { current } = await findAgent(tx, actor.workspaceId, agentName);
    if (current?.config.requirePass && !can(actor, "loosen")) {
      throw new AppError("forbidden", `${agentName} must pass its test cases, so only an owner can delete one.`);
    }
    await tx.regressionCase.delete({ where: { id } });
    const target = { kind: "agent", id: saved.agentId, name: agentName };
    record({ type: "case.deleted", data: { by: authorOf(actor), target, before: { runId: saved.runId } } });
  });
}
