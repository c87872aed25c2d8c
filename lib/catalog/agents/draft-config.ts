import type { z } from "zod";
import { type FieldIssue, invalidInput, issuesOf } from "@/lib/base/errors";
import { withFirstFaults } from "@/lib/base/first-faults";
import { SCHEMA_LIMITS } from "@/lib/base/limits/schemas";
import { isSame, merge } from "@/lib/base/merge";
import { PLAIN_ISSUES } from "@/lib/base/plain-issues";
import { type AgentConfig, agentConfigSchema } from "../agent-config";
import { asJson, refuseIssues } from "../change";
import { findUnstorable } from "../fields";

/** Whether a fault is in the shape, which the editor could not show, and not in a value that is half typed. */
function isMalformed(issue: z.core.$ZodIssue): boolean {
  if (issue.code === "invalid_type") return issue.expected !== "int" && issue.input !== undefined;
  return issue.code === "unrecognized_keys";
}

/** A draft with its defaults if it is complete, and otherwise as it was typed, with its faults. */
export function readDraft(input: { name: string }): { config: AgentConfig; faults: FieldIssue[] } {
  const unstorable = findUnstorable(input);
  refuseIssues(unstorable ? [unstorable] : []);
  const { data, error } = withFirstFaults(agentConfigSchema).safeParse(input, { ...PLAIN_ISSUES, reportInput: true });
  if (!error) return { config: data, faults: [] };
  // With so many, the rest of some list has not been checked.
  const isCut = error.issues.length >= SCHEMA_LIMITS.faultsCollected;
  if (isCut || error.issues.some(isMalformed)) throw invalidInput(issuesOf(error));
  return { config: { ...agentConfigSchema.parse({ name: input.name }), ...asJson(input) }, faults: issuesOf(error) };
}

/** With its defaults, so that leaving one out does not read as an edit. */
export function completed(config: object): Record<string, unknown> {
  return withFirstFaults(agentConfigSchema).safeParse(config).data ?? { ...config };
}

/** A draft's own edits, made to a new version in place of the one that it began from. Null if none is left. */
export function rebaseDraft(draft: AgentConfig, from: AgentConfig, onto: AgentConfig): AgentConfig | null {
  const { value } = merge(completed(from), draft, onto);
  return isSame(value, onto) ? null : value;
}
