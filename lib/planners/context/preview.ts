import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import { READ_RESULT } from "@/lib/catalog/builtin-tools";
import type { CallResult } from "../types";

/** One result may take about an eighth of the context, and those of one turn four times as much together. */
const CHARS_PER_CONTEXT_TOKEN = 0.4;
const FULL_RESULTS_PER_TURN = 4;
/** A program's output ends with how it went. Any other result may end with a total, an error or a page's cursor. */
const END_SHARE = { output: 0.75, other: 0.2 };
/** Room for the line with which `read_result` says where a page ends. */
const PAGE_NOTE_CHARS = 500;

/** How much of one result the model is shown. A longer one needs `read_result`, whose pages are this long. */
export function previewChars(agent: Pick<AgentConfig, "limits">, callsInTurn = 1): number {
  const alone = Math.min(agent.limits.contextTokens * CHARS_PER_CONTEXT_TOKEN, PLANNER_LIMITS.previewChars);
  const share = Math.min(1, FULL_RESULTS_PER_TURN / callsInTurn);
  return Math.max(PLANNER_LIMITS.minPreviewChars, Math.floor(alone * share));
}

/** A result whole, or its beginning and its end, and how to get the rest. */
function textPreview({ text, tool, invocationId, isOutput, cutChars = 0 }: CallResult, chars: number): string {
  if (text.length <= chars + (tool === READ_RESULT.id ? PAGE_NOTE_CHARS : 0)) return text;
  const end = text.slice(-Math.ceil(chars * END_SHARE[isOutput ? "output" : "other"])).replace(/^[\uDC00-\uDFFF]/, "");
  const start = text.slice(0, chars - end.length).replace(/[\uD800-\uDBFF]$/, "");
  const readOn = `call ${READ_RESULT.alias} with ${JSON.stringify({ invocationId, offset: start.length })}`;
  const gap = `[${cutChars + text.length - start.length - end.length} characters are left out here. To read them, ${readOn}.]`;
  // Joining copies the two slices, which would otherwise keep the whole text in memory.
  return [start, gap, end].join("\n\n");
}

/** A result with the same previews for this agent, and without the text that none of them shows. */
export function withoutMiddle(result: CallResult, agent: Pick<AgentConfig, "limits">): CallResult {
  const { text } = result;
  const side = previewChars(agent) + PAGE_NOTE_CHARS;
  if (text.length <= 2 * side) return result;
  // A slice alone would keep the whole text in memory.
  return {
    ...result,
    text: structuredClone(text.slice(0, side) + text.slice(-side)),
    cutChars: text.length - 2 * side,
  };
}

export function previewOf(result: CallResult, chars: number): string {
  const text = textPreview(result, chars);
  return result.headers ? `${text}\n\n${result.headers}` : text;
}
