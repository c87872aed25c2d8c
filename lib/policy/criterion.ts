import { z } from "zod";
import { expressionSchema } from "./expression";

/** A condition of success, fixed before the run and checked against its evidence. */
export const criterionSchema = z.strictObject({
  id: z.string().min(1).max(100),
  description: z.string().max(2000).default(""),
  check: expressionSchema(["history"], "condition"),
});

export const criteriaSchema = z.array(criterionSchema).max(50);

export type Criterion = z.output<typeof criterionSchema>;
