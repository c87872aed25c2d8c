import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { shorten } from "@/lib/base/text";
import type { PlaybookStep } from "@/lib/catalog/planner-config";
import { redactorFor, redactPart } from "./filters";
import type { CallResult, PlanRequest, PlanResult, ProposedPart } from "./types";

/** Stands where a model's name would. */
export const PLAYBOOK = "playbook";

function resultsSoFar({ transcript, runId }: PlanRequest): CallResult[] {
  const start = transcript.findLastIndex((entry) => entry.runId !== runId) + 1;
  return transcript.slice(start).flatMap((entry) => (entry.role === "assistant" ? Object.values(entry.results) : []));
}

function turn(request: PlanRequest, said: string[], calls: ProposedPart[] = []): PlanResult {
  const text = redactPart({ type: "text", text: said.join("\n\n") }, redactorFor(request));
  const parts = said.length ? [text, ...calls] : calls;
  return { kind: "turn", model: PLAYBOOK, parts, usage: { input: 0, output: 0 }, costUsd: 0 };
}

/** The next turn of a playbook: what its steps say up to the next call, and that call. Depends on the request alone. */
export function playbookTurn(request: PlanRequest, steps: readonly PlaybookStep[]): PlanResult {
  const results = resultsSoFar(request).values();
  let said: string[] = [];
  for (const [index, { say, tool, args = {}, continueOnError }] of steps.entries()) {
    if (say) said.push(say);
    if (!tool) continue;
    const result = results.next().value;
    if (!result) {
      const name = request.authority.tools.get(tool)?.alias ?? tool.replace(".", "__");
      return turn(request, said, [
        { type: "call", callId: `step_${index + 1}`, name, rawArguments: JSON.stringify(args) },
      ]);
    }
    if (result.isError && !continueOnError) {
      const why = shorten(redactorFor(request).redact(result.text), PLANNER_LIMITS.reasonChars);
      const reason = `The playbook stopped at step ${index + 1}, ${tool}. ${why}`;
      return { kind: "failed", model: PLAYBOOK, cause: "stopped", reason };
    }
    said = [];
  }
  return turn(request, said.length ? said : ["The playbook finished."]);
}
