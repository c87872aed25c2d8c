import type { Actor } from "@/lib/access/actor";
import { requireRun } from "@/lib/access/reach";
import { notFound } from "@/lib/base/errors";
import { promptFor, type SentPrompt } from "@/lib/planners/plan";
import { openCurrentRun } from "@/lib/engine/act-on-run";
import { loadRunAt } from "@/lib/engine/load";
import { readPromptPrefix } from "@/lib/engine/prompt-prefix";
import { planRequestOf } from "@/lib/engine/plan-request";

/**
 * What the model was sent for one step. The prompt is a pure function of the journal, so it is worked out again rather
 * than stored. `step` counts from 1.
 */
export async function getPrompt(actor: Actor, { runId, step }: { runId: string; step: number }): Promise<SentPrompt> {
  await requireRun(actor, "read", runId);
  const run = await openCurrentRun(actor.workspaceId, runId);
  const turn = run.state.timeline.filter(({ kind }) => kind === "turn")[step - 1];
  if (turn?.kind !== "turn") throw notFound("That step");
  if (turn.requestId) throw notFound("The prompt that an outside agent wrote for that step");
  const state = await loadRunAt(actor.workspaceId, { runId, seq: turn.seq - 1 });
  const offer = await readPromptPrefix(actor.workspaceId, turn.offer);
  const request = await run.related.read(() => planRequestOf({ ...run, state }));
  const prompt = promptFor({ ...request, ...offer, model: turn.model, failures: { count: 0, overflow: false } });
  if (!prompt) throw notFound("A model's prompt for that step");
  return prompt;
}
