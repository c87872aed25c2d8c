import { clock } from "@/lib/base/clock";
import type { Json } from "@/lib/base/json";
import type { LiveTool } from "@/lib/catalog/authority-types";
import type { Skill } from "@/lib/catalog/skill-config";
import { db } from "@/lib/db/client";
import { actOnRun, openCurrentRun } from "@/lib/engine/act-on-run";
import { withRoomFor } from "@/lib/engine/commit-room";
import { isErased } from "@/lib/engine/load";
import { urgentStop } from "@/lib/engine/stops";
import { type Scheduler, wakeWorkers } from "@/lib/engine/wake";
import type { Restrictions } from "@/lib/environments/runner/restrictions";
import type { Permit } from "@/lib/environments/runner/protocol";
import type { Outcome } from "@/lib/environments/types";
import { toReport } from "@/lib/gate/execute";
import { driftOf } from "@/lib/gate/freeze";
import { recordOutcome } from "@/lib/gate/outcome";
import { restrictionsOf } from "@/lib/gate/restrictions";
import type { Frozen } from "@/lib/journal/events/calls";
import { isFrozen, isInFlight } from "@/lib/state/call";
import { sessionIdsOf } from "@/lib/state/past";
import { subjectOf } from "@/lib/state/subject";

/** A call whose intent is committed, and which its runner has not reported on. */
export interface RunnerCall {
  runId: string;
  invocationId: string;
  attempt: number;
  frozen: Frozen;
  inputHash: string;
  ledgerId: string;
  sendBy: number;
  /** From the preview that approvers saw. */
  expect?: Json;
  /** Whose working copy it would use. Children use that of the run at their root. */
  session: Permit["session"];
  restrictions?: Restrictions;
  /** Those of its agent, whose files a command may name. */
  skills: readonly Skill[];
  /** Where its files are kept. */
  sessionIds: string[];
  /** Its run is stopping. */
  cancel: boolean;
  /** Absent if the tool has changed since the call was frozen. */
  tool: LiveTool | undefined;
}

export async function callsForRunner(runnerId: string): Promise<RunnerCall[]> {
  const rows = await db().invocation.findMany({ where: { runnerId, status: "running" }, orderBy: { id: "asc" } });
  const calls: RunnerCall[] = [];
  for (const { id, runId, workspaceId } of rows) {
    const { state, authority, scope, related } = await openCurrentRun(workspaceId, runId);
    const call = state.calls.get(id);
    if (!call || !isFrozen(call) || !isInFlight(call) || call.dispatch?.venue.kind !== "runner") continue;
    const { frozen, inputHash, preview, dispatch } = call;
    const tool = authority.tools.get(call.tool);
    const { sessionId, lineage } = state.created;
    calls.push({
      runId,
      frozen,
      inputHash,
      invocationId: id,
      attempt: dispatch.attempt,
      ledgerId: call.dispatch.venue.ledgerId,
      sendBy: dispatch.sendBy,
      expect: preview?.kind === "runner" ? preview.expect : undefined,
      restrictions: restrictionsOf(call, subjectOf(call, state, related, dispatch.at), scope.levels, authority.tools),
      skills: scope.skills,
      session: tool && { id: sessionId, runId: lineage[0]?.runId ?? runId, connection: tool.connection },
      sessionIds: sessionIdsOf(state, related),
      cancel: urgentStop(state, scope.agent.config.limits, clock.now()) !== undefined,
      tool: tool && !driftOf(frozen, tool) ? tool : undefined,
    });
  }
  return calls;
}

/** Records what a runner reports, however late and however often. A call that was never this runner's is ignored. */
export async function reportFromRunner(
  runnerId: string,
  { invocationId, attempt, outcome }: { invocationId: string; attempt: number; outcome: Outcome },
  scheduler?: Scheduler,
): Promise<void> {
  const invocation = await db().invocation.findFirst({
    where: { id: invocationId, runnerId, attempts: { gte: attempt } },
  });
  const run = invocation && (await db().run.findUnique({ where: { id: invocation.runId } }));
  if (!run || (run.endedAt && (await isErased(run.workspaceId, run.id)))) return;
  const report = await toReport(run, { invocationId, attempt }, outcome);
  const { workspaceId } = run;
  await withRoomFor(workspaceId, report.text.length, () =>
    actOnRun({ workspaceId, scheduler }, run.id, (unit) => recordOutcome(unit, report)),
  );
}

/** For when a runner comes online, says goodbye or is revoked. */
export async function wakeRunsWaitingForRunner(workspaceId: string): Promise<void> {
  const woken = await db().$executeRaw`
    UPDATE "Run" SET "wakeAt" = least("wakeAt", ${clock.date()}), pokes = pokes + 1
    WHERE "workspaceId" = ${workspaceId} AND status IN ('running', 'waiting') AND id IN (
      SELECT "runId" FROM "Invocation" i WHERE i."runId" = "Run".id AND i.status IN ('pending', 'running'))
      AND "waitingOn" IS DISTINCT FROM 'child'`;
  if (woken > 0) wakeWorkers();
}
