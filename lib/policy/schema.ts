import { z } from "zod";
import type { JsonObject } from "@/lib/base/json";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { nameSchema } from "@/lib/base/name-schemas";
import { storable } from "@/lib/base/text";
import { expressionSchema } from "./expression";
import { ruleScope } from "./scope";
import { DEFAULT_TERMS } from "./terms";
import { type Limit, type PolicyDocument, type Rule, type Terms, VERDICTS } from "./types";

const idSchema = z
  .string()
  .regex(/^[\p{L}\p{N}][\p{L}\p{N}_.:-]{0,99}$/u, "Use up to 100 letters, digits, hyphens, dots and underscores.");

const proseSchema = z.string().max(POLICY_LIMITS.textChars);
const itemSchema = z.string().min(1).max(POLICY_LIMITS.nameChars);
const waitSchema = z.int().min(1).max(POLICY_LIMITS.approvalSeconds);
const argumentsSchema: z.ZodType<JsonObject> = z.record(z.string(), z.json());

const toolsSchema = z
  .array(itemSchema.regex(/[.*]/, "Name a tool as connection.name, or use a pattern such as connection.*."))
  .min(1, "Name at least one tool, or leave tools out to cover them all.")
  .max(POLICY_LIMITS.listItems);

const peopleSchema = z
  .array(
    itemSchema
      .regex(
        /^(role:(owner|builder|approver|auditor)|group:.+|[^\s@:]+@[^\s@]+)$/,
        "Use role:NAME, group:NAME or an email address.",
      )
      .refine((name) => storable(name) === name, "A name cannot hold NUL or half of a surrogate pair."),
  )
  .min(1)
  .max(POLICY_LIMITS.listItems);

export const approvalSchema: z.ZodType<Partial<Terms>> = z
  .strictObject({
    quorum: z.int().min(1).max(POLICY_LIMITS.quorum).optional(),
    excludeRequester: z.boolean().optional(),
    from: peopleSchema.optional(),
    expiresInSeconds: waitSchema.optional(),
    remindAfterSeconds: waitSchema.optional(),
    escalate: z.strictObject({ afterSeconds: waitSchema, to: peopleSchema }).optional(),
  })
  .superRefine(({ expiresInSeconds = DEFAULT_TERMS.expiresInSeconds, remindAfterSeconds, escalate }, context) => {
    const message = "The request would expire first.";
    if ((remindAfterSeconds ?? 0) >= expiresInSeconds)
      context.addIssue({ code: "custom", path: ["remindAfterSeconds"], message });
    if ((escalate?.afterSeconds ?? 0) >= expiresInSeconds)
      context.addIssue({ code: "custom", path: ["escalate", "afterSeconds"], message });
  });

export const exampleCallSchema = z.strictObject({
  tool: itemSchema,
  args: argumentsSchema.default({}),
  labels: z.array(itemSchema).max(POLICY_LIMITS.listItems).optional(),
  history: z
    .array(z.strictObject({ tool: itemSchema, args: argumentsSchema.default({}), result: z.json().default(null) }))
    .max(POLICY_LIMITS.listItems)
    .optional(),
});

function onlyAsksHaveTerms({ then, approval }: Rule | Limit, context: z.RefinementCtx): void {
  if (approval && then !== "ask") {
    context.addIssue({
      code: "custom",
      path: ["approval"],
      message: `Approval terms need "then: ask", not "${then}".`,
    });
  }
}

export const ruleSchema = z
  .strictObject({
    id: idSchema,
    tools: toolsSchema.optional(),
    when: expressionSchema(ruleScope(), "condition").optional(),
    then: z.enum(VERDICTS),
    reason: proseSchema.optional(),
    approval: approvalSchema.optional(),
    examples: z
      .array(exampleCallSchema.extend({ matches: z.boolean() }))
      .max(POLICY_LIMITS.examples)
      .optional(),
    shadow: z.boolean().optional(),
  })
  .superRefine(onlyAsksHaveTerms);

export const limitSchema = z
  .strictObject({
    id: idSchema,
    tools: toolsSchema.optional(),
    sum: expressionSchema(ruleScope(), "number").optional(),
    key: expressionSchema(ruleScope()).optional(),
    max: z.number().min(0).max(Number.MAX_SAFE_INTEGER),
    per: z.enum(["run", "agent", "workspace"]),
    windowSeconds: z.int().min(1).max(POLICY_LIMITS.windowSeconds).optional(),
    then: z.enum(["ask", "deny"]),
    reason: proseSchema.optional(),
    approval: approvalSchema.optional(),
  })
  .superRefine(onlyAsksHaveTerms);

/** Rules and limits share one set of ids, since a verdict lists both. */
function idsAreUnique(policy: PolicyDocument, context: z.RefinementCtx): void {
  const seen = new Set<string>();
  for (const list of ["rules", "limits"] as const) {
    policy[list].forEach(({ id }, index) => {
      if (seen.has(id))
        context.addIssue({ code: "custom", path: [list, index, "id"], message: `"${id}" is used twice.` });
      seen.add(id);
    });
  }
}

export const policySchema = z
  .strictObject({
    name: nameSchema,
    description: proseSchema.optional(),
    rules: z.array(ruleSchema).max(POLICY_LIMITS.rules).default([]),
    limits: z.array(limitSchema).max(POLICY_LIMITS.limits).default([]),
  })
  .superRefine(idsAreUnique);
