import { z } from "zod";
import { VERDICTS } from "./types";

/** A condition, or a part of one, and what it gave. */
export const clauseSchema = z.object({
  text: z.string(),
  outcome: z.enum(["true", "false", "error"]),
  error: z.string().optional(),
  values: z.array(z.object({ text: z.string(), value: z.string() })).describe("What its operands were, as JSON text."),
  needs: z.enum(["all", "any"]).optional().describe("Set when it is made of `clauses`."),
  get clauses() {
    return z.array(clauseSchema).optional();
  },
});

export const explainedRuleSchema = z.object({
  policy: z.string(),
  rule: z.string(),
  then: z.enum(VERDICTS),
  reason: z.string().optional(),
  matched: z.boolean(),
  won: z.boolean(),
  shadow: z.boolean(),
  error: z.string().optional(),
  condition: clauseSchema.optional(),
  limit: z.object({ used: z.number(), amount: z.number(), max: z.number() }).optional(),
});

export const explanationSchema = z.object({
  verdict: z.enum(VERDICTS),
  reason: z.string(),
  approvers: z.array(z.string()).describe("For `ask`, a sentence for each of the terms that must be met."),
  levels: z
    .array(
      z.object({
        agent: z.string(),
        policies: z.array(z.object({ name: z.string(), version: z.number().describe("0 for a draft.") })),
        rules: z.array(explainedRuleSchema).describe("Every rule and limit that covers the tool."),
      }),
    )
    .describe("The root run first, and the run that made the call last."),
});

export type Clause = z.output<typeof clauseSchema>;
export type ExplainedRule = z.output<typeof explainedRuleSchema>;
export type Explanation = z.output<typeof explanationSchema>;
