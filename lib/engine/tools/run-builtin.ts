import {
  FORGET,
  HAND_OFF,
  LOAD_SKILL,
  READ_RESULT,
  RECALL,
  REMEMBER,
  SEARCH_TOOLS,
  SIGN_OFF,
} from "@/lib/catalog/builtin-tools";
import { untilWritten } from "@/lib/db/outage";
import type { Execution } from "@/lib/gate/execute";
import type { JournalHead } from "@/lib/journal/events/run";
import { previewChars } from "@/lib/planners/context/preview";
import { type FrozenCall, isPreflight } from "@/lib/state/call";
import { type Digest, digestBefore } from "@/lib/state/digest";
import { runsAround } from "@/lib/state/related";
import { resultOf } from "@/lib/state/result";
import type { RunState } from "@/lib/state/run-state";
import { loadRunAt } from "../load";
import type { OpenRun } from "../open";
import type { Builtin } from "./builtin";
import { handOff } from "./hand-off";
import { loadSkill } from "./load-skill";
import { forget, recall, remember } from "./memory";
import { searchTools } from "./search-tools";

/** Room for the closing line, so that a page is never itself cut to a preview. */
const FOOTER_CHARS = 120;

/** Which run has which result. */
const RESULT_IDS: Digest<(JournalHead & { ids: string[] })[]> = {
  name: "result-ids/1",
  empty: [],
  extend: (before, run, related) => [
    ...before,
    ...runsAround(run, related)
      .filter(({ calls }) => calls.size > 0)
      .map(({ id, seq, calls }) => ({ runId: id, seq, ids: [...calls.keys()] })),
  ],
};

async function findOwner(
  { workspaceId, state, related }: OpenRun,
  invocationId: string,
): Promise<RunState | undefined> {
  const near = runsAround(state, related).find(({ calls }) => calls.has(invocationId));
  if (near) return near;
  const earlier = await related.read(() => digestBefore(RESULT_IDS, state, related));
  const head = earlier.find(({ ids }) => ids.includes(invocationId));
  return head && loadRunAt(workspaceId, head);
}

const readResult: Builtin<{ invocationId: string; offset: number }> = async ({ invocationId, offset }, run) => {
  const owner = await findOwner(run, invocationId);
  const call = owner?.calls.get(invocationId);
  if (!owner || !call?.evidence || isPreflight(call))
    return { status: "failed", text: "This session has no result with that invocationId." };
  const { text } = resultOf(call, owner.calls);
  if (offset >= text.length) return { status: "failed", text: `That result has only ${text.length} characters.` };
  const end = offset + previewChars(run.scope.agent.config) - FOOTER_CHARS;
  const footer = end < text.length ? `\n\n[${text.length - end} more characters. Read on from offset ${end}.]` : "";
  return { status: "succeeded", text: text.slice(offset, end) + footer };
};

const BUILTINS: Record<string, Builtin<never>> = {
  [SEARCH_TOOLS.id]: searchTools,
  [READ_RESULT.id]: readResult,
  [HAND_OFF.id]: handOff,
  [LOAD_SKILL.id]: loadSkill,
  [RECALL.id]: recall,
  [REMEMBER.id]: remember,
  [FORGET.id]: forget,
  [SIGN_OFF.id]: () => ({ status: "succeeded", text: "Signed off." }),
};

export async function runBuiltin(run: OpenRun, call: FrozenCall): ReturnType<Execution["runBuiltin"]> {
  // The arguments have passed the tool's schema. Each of these is harmless to repeat.
  const answer = await untilWritten(async () => BUILTINS[call.tool]?.(call.frozen.arguments as never, run, call));
  return {
    ...(answer ?? { status: "failed", text: `${call.tool} cannot be carried out here.` }),
    source: { kind: "reins" },
  };
}
