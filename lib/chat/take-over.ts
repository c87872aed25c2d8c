import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { AppError } from "@/lib/base/errors";
import { idSchema } from "@/lib/base/id-schemas";
import { db } from "@/lib/db/client";
import { actOnRun } from "@/lib/engine/act-on-run";
import { newRun } from "@/lib/engine/create";
import { launchRun } from "@/lib/engine/launch";
import { loadRun } from "@/lib/engine/load";
import { requireRoomForRun } from "@/lib/engine/session-key";
import type { Waker } from "@/lib/engine/wake";
import { close, openCalls } from "@/lib/gate/gate";
import { requirePlanningAgent } from "@/lib/runs/actions/start-run";
import { type RunView, runView } from "@/lib/runs/queries/run";
import { awaitsAnswer } from "@/lib/state/call";
import { originRules } from "@/lib/state/origins";
import { agentOf } from "@/lib/state/run-state";
import { isRoot, loadLatestRuns } from "./sessions";

export const takeOverSchema = z.strictObject({ runId: idSchema, takenOver: z.boolean() });

const TAKEN_OVER = "A member of staff took over the conversation.";

/** False if the run has ended, or is about to. */
async function setOnRun(actor: Actor & Waker, runId: string, takenOver: boolean): Promise<boolean> {
  const { decision } = await actOnRun(actor, runId, (unit) => {
    const { ended, cancelling, takenOverBy } = unit.state;
    if (ended || cancelling) return false;
    if (takenOver ? takenOverBy?.memberId === actor.memberId : !takenOverBy) return true;
    unit.add(takenOver ? "run.taken_over" : "run.handed_back", { by: authorOf(actor) });
    for (const question of openCalls(unit).filter(awaitsAnswer)) close(unit, question, "withdrawn", TAKEN_OVER);
    return true;
  });
  return decision;
}

/**
 * Takes over the conversation of a run's session, or hands it back, and gives the run that holds it. Between two of the
 * end user's messages no run is under way, so one is started that only waits.
 */
export async function takeOver(
  actor: Actor & Waker,
  { runId, takenOver }: z.output<typeof takeOverSchema>,
): Promise<RunView> {
  requirePermission(actor, "run");
  const { workspaceId } = actor;
  const { state } = await loadRun(workspaceId, runId);
  if (!state.endUser || originRules(state).rehearsal || state.created.workflow || state.created.partOf)
    throw new AppError("conflict", "This run is no conversation with an end user.");
  const { sessionId } = state.created;
  const roots = (await loadLatestRuns(workspaceId, sessionId)).runs.filter(isRoot);
  for (const { id, ended } of roots) {
    if (!ended && (await setOnRun(actor, id, takenOver))) return runView(workspaceId, id);
  }
  if (!takenOver) return runView(workspaceId, runId);
  requireRoomForRun(await db().session.findUniqueOrThrow({ where: { id: sessionId } }));
  const launched = await launchRun(actor, undefined, (authority) =>
    newRun(requirePlanningAgent(authority, agentOf(roots.at(-1) ?? state).name), {
      sessionId,
      origin: { kind: "takeover" },
      requester: authorOf(actor),
      input: TAKEN_OVER,
      // The end user's words will reach it.
      labels: ["untrusted"],
    }),
  );
  return runView(workspaceId, "state" in launched ? launched.state.id : launched.earlierRunId);
}
