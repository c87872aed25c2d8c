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
import { previewChars } from "@/lib/planners/context/preview";
import { type FrozenCall, isPreflight } from "@/lib/state/call";
import { sessionOf } from "@/lib/state/related";
import { resultOf } from "@/lib/state/result";
import type { OpenRun } from "../open";
import type { Builtin } from "./builtin";
import { handOff } from "./hand-off";
import { loadSkill } from "./load-skill";
import { forget, recall, remember } from "./memory";
import { searchTools } from "./search-tools";

/** Room for the closing line, so that a page is never itself cut to a preview. */
const FOOTER_CHARS = 120;

const readResult: Builtin<{ invocationId: string; offset: number }> = (
  { invocationId, offset },
  { state, related, scope },
) => {
  const owner = sessionOf(state, related).find(({ calls }) => calls.has(invocationId));
  const call = owner?.calls.get(invocationId);
  if (!owner || !call?.evidence || isPreflight(call))
    return { status: "failed", text: "This session has no result with that invocationId." };
  const { text } = resultOf(call, owner.calls);
  if (offset >= text.length) return { status: "failed", text: `That result has only ${text.length} characters.` };
  const end = offset + previewChars(scope.agent.config) - FOOTER_CHARS;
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
