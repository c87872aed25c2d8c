import { z } from "zod";
import { agentVersion } from "@/lib/authority/authority";
import { isAppError } from "@/lib/base/errors";
import { timeSchema } from "@/lib/base/id-schemas";
import { loadRun } from "@/lib/engine/load";
import { loadRelated, type RelatedRuns } from "@/lib/engine/related-runs";
import { type ArgumentSource, argumentSourcesOf } from "@/lib/state/argument-sources";
import type { Call } from "@/lib/state/call";
import { type FactView, factViewsOf } from "@/lib/state/facts";
import type { Related } from "@/lib/state/related";
import { agentOf, type RunState } from "@/lib/state/run-state";

/** What a call rests on: the facts that Reins read for it, and where its arguments came from. */
export interface Grounds {
  facts: FactView[];
  sources: ArgumentSource[];
}

export const groundsViewSchema = z.object({
  facts: z
    .array(
      z.object({
        policy: z.string(),
        id: z.string(),
        tool: z.string(),
        value: z.unknown().optional(),
        error: z.string().optional().describe("Why it has no value."),
        readAt: timeSchema.optional(),
      }),
    )
    .nullable()
    .describe("What Reins read to judge the call. Null once erased, and in a list once decided."),
  sources: z
    .array(z.object({ path: z.string(), from: z.array(z.string()) }))
    .nullable()
    .describe(
      "For each short text or number in the arguments: `user`, `instructions` and tool ids, or `reins` if it is bound, or `editor`. Empty means that the model made it up. Null as for `facts`.",
    ),
});

export function groundsOf(call: Call, state: RunState, related: Related, instructions: string): Grounds {
  return { facts: factViewsOf(call, state), sources: argumentSourcesOf(call, state, related, instructions) };
}

export async function findGrounds(call: Call, state: RunState, related: RelatedRuns): Promise<Grounds> {
  // A rehearsal's agent is a draft, and it asks nobody.
  if ("trial" in state.created.origin) return { facts: factViewsOf(call, state), sources: [] };
  const { instructions } = (await agentVersion(agentOf(state).versionId)).config;
  return related.read(() => groundsOf(call, state, related, instructions));
}

/** Nothing, if the run or one that it rests on has been erased. */
export async function loadGrounds(
  workspaceId: string,
  runId: string,
  invocationId: string,
): Promise<Grounds | undefined> {
  try {
    const { state } = await loadRun(workspaceId, runId);
    const call = state.calls.get(invocationId);
    return call && (await findGrounds(call, state, await loadRelated(workspaceId, state)));
  } catch (error) {
    if (isAppError(error)) return undefined;
    throw error;
  }
}

export function groundsView(grounds: Grounds | undefined): z.output<typeof groundsViewSchema> {
  return {
    facts:
      grounds?.facts.map(({ at, ...fact }) => ({ ...fact, ...(at && { readAt: new Date(at).toISOString() }) })) ?? null,
    sources: grounds?.sources.map(({ path, from }) => ({ path, from })) ?? null,
  };
}
