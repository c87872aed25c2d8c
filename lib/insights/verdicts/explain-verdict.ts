import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { requireRun } from "@/lib/access/reach";
import { AppError, notFound } from "@/lib/base/errors";
import { db } from "@/lib/db/client";
import { loadRelated } from "@/lib/engine/related-runs";
import { loadRun, loadRunAt } from "@/lib/engine/load";
import { withCelVersion } from "@/lib/policy/cel/version";
import { explain } from "@/lib/policy/explain";
import type { Explanation } from "@/lib/policy/explanation";
import { asRecorded } from "@/lib/policy/safeguards";
import type { PolicyDocument, PolicyVersion } from "@/lib/policy/types";
import { isFrozen } from "@/lib/state/call";
import { asJudged, subjectOf } from "@/lib/state/subject";

export const explainVerdictSchema = z.strictObject({ id: z.string().regex(/^\w{1,100}$/) });

async function loadVersions(workspaceId: string, ids: string[]): Promise<Map<string, PolicyVersion>> {
  const rows = await db().policyVersion.findMany({ where: { id: { in: ids }, policy: { workspaceId } } });
  return new Map(
    rows.map(({ id, version, document }) => [
      id,
      { ...(JSON.parse(document) as PolicyDocument), versionId: id, version },
    ]),
  );
}

/** A call's latest recorded verdict, clause by clause, under the policy versions and on the evidence of that moment. */
export async function explainVerdict(
  actor: Actor,
  { id }: z.output<typeof explainVerdictSchema>,
): Promise<Explanation> {
  requirePermission(actor, "readOwn");
  const { workspaceId } = actor;
  const row = await db().invocation.findFirst({ where: { id, workspaceId }, select: { runId: true } });
  if (!row) throw notFound("That call");
  await requireRun(actor, "read", row.runId, "That call");
  const call = (await loadRun(workspaceId, row.runId)).state.calls.get(id);
  if (!call?.judgement || !isFrozen(call))
    throw new AppError("conflict", "This call has no verdict: it was never judged.");
  const { judgement } = call;
  const state = await loadRunAt(workspaceId, { runId: row.runId, seq: judgement.seq - 1 });
  const versions = await loadVersions(workspaceId, judgement.policies.flat());
  const levels = state.created.lineage.map(({ runId, agent }, index) => ({
    runId,
    agent,
    policies: judgement.policies[index]?.flatMap((versionId) => versions.get(versionId) ?? []) ?? [],
  }));
  // It reads no more than the verdict did, which may be from before there was a bound.
  const related = await loadRelated(workspaceId, state, Infinity);
  return related.read(() => {
    const subject = asRecorded(subjectOf(asJudged(call, judgement), state, related, judgement.at), judgement);
    return withCelVersion(judgement.cel, () => explain(levels, subject, judgement.totals, judgement));
  });
}
