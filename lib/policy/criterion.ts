import { z } from "zod";
import { AGENT_FIELD_LIMITS } from "@/lib/base/limits/fields";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { modelNameSchema, oneToolSchema } from "@/lib/base/name-schemas";
import { checkExpression, describeProblem, expressionSchema } from "./expression";
import { approvalSchema } from "./schema";

const probeSchema = z.strictObject({
  tool: oneToolSchema,
  args: z.record(z.string(), z.json()).optional(),
  argsFrom: z
    .record(z.string(), expressionSchema(["history"]))
    .optional()
    .describe("More arguments, each as CEL over `history`."),
});

/** A condition of success, fixed before the run and checked against its evidence. */
export const criterionSchema = z
  .strictObject({
    id: z.string().min(1).max(AGENT_FIELD_LIMITS.criterionIdChars),
    description: z.string().max(POLICY_LIMITS.textChars).default(""),
    check: z.string().optional().describe("CEL over `history`, and with a probe also over its `result`."),
    probe: probeSchema.optional().describe("A call that Reins makes through the gate at the end. It must succeed."),
    signOff: approvalSchema.optional().describe("People must agree, on these terms."),
    judge: z
      .strictObject({
        model: modelNameSchema(),
      })
      .optional()
      .describe("This model reads the evidence, and says whether the description holds."),
  })
  .superRefine(({ description, check, probe, signOff, judge }, context) => {
    const refuse = (path: string, message: string): void => context.addIssue({ code: "custom", path: [path], message });
    if ([check ?? probe, signOff, judge].filter((kind) => kind !== undefined).length !== 1) {
      refuse("check", "A criterion is one of these: a check, a probe (with or without a check), a signOff or a judge.");
    }
    if ((signOff ?? judge) && !description.trim()) refuse("description", "Say what must be true.");
    if (check === undefined) return;
    for (const problem of checkExpression(check, probe ? ["history", "result"] : ["history"], "condition")) {
      refuse("check", describeProblem(check, problem));
    }
  });

export const criteriaSchema = z.array(criterionSchema).max(AGENT_FIELD_LIMITS.criteria);

export type Criterion = z.output<typeof criterionSchema>;
