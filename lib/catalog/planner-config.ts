import { z } from "zod";
import { messageOf } from "@/lib/base/errors";
import { AGENT_FIELD_LIMITS } from "@/lib/base/limits/fields";
import { PLANNER_LIMITS } from "@/lib/base/limits/planners";
import { compileRe2 } from "@/lib/base/re2";
import { oneToolSchema } from "@/lib/base/name-schemas";

const playbookStepSchema = z
  .strictObject({
    say: z.string().min(1).max(PLANNER_LIMITS.playbookTextChars).optional(),
    tool: oneToolSchema.optional(),
    args: z.record(z.string(), z.json()).optional(),
    /** Go on even if the call is refused or fails. */
    continueOnError: z.boolean().optional(),
  })
  .refine((step) => step.say || step.tool, "A step says something, calls a tool, or both.")
  .refine((step) => step.tool || !step.args, { path: ["tool"], message: "Name the tool that takes these arguments." });

export const playbookSchema = z.array(playbookStepSchema).min(1).max(PLANNER_LIMITS.playbookSteps);

export type PlaybookStep = z.output<typeof playbookStepSchema>;

const REASONING_EFFORTS = ["none", "low", "medium", "high"] as const;

/** Whatever is left out is the provider's own default. */
export const modelOptionsSchema = z.strictObject({
  temperature: z.number().min(0).max(2).optional(),
  topP: z.number().min(0).max(1).optional(),
  reasoning: z.enum(REASONING_EFFORTS).optional(),
  /** How long the provider may send nothing before it is asked again. */
  silenceSeconds: z
    .number()
    .positive()
    .max(PLANNER_LIMITS.requestMs / 1000)
    .optional(),
});

export type ModelOptions = z.output<typeof modelOptionsSchema>;

/** What becomes of the oldest turns when the context is full: the model summarizes them, or they are left out. */
export const contextSchema = z.enum(["summary", "window"]);

function patternFault(pattern: string): string | undefined {
  try {
    if (!pattern) return "Write a pattern.";
    return compileRe2(pattern).matches("") ? "This pattern matches empty text. Use + in place of *." : undefined;
  } catch (error) {
    return `This is not an RE2 pattern: ${messageOf(error)}`;
  }
}

const filterSchema = z.strictObject({
  pattern: z
    .string()
    .max(PLANNER_LIMITS.filterPatternChars, { abort: true })
    .superRefine((pattern, context) => {
      const message = patternFault(pattern);
      if (message) context.addIssue({ code: "custom", message });
    }),
  /** Taken literally. */
  replacement: z.string().max(AGENT_FIELD_LIMITS.filterReplacementChars).default("[filtered]"),
});

export const filtersSchema = z.array(filterSchema).max(PLANNER_LIMITS.filters);

export type OutputFilter = z.output<typeof filterSchema>;

/** The two halves of `provider/model`. The model's own id may hold more slashes. */
export function splitModel(model: string): { providerName: string; modelId: string } {
  const slash = model.indexOf("/");
  return { providerName: model.slice(0, slash), modelId: model.slice(slash + 1) };
}
