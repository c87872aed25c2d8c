import { z } from "zod";
import { FIELD_LIMITS } from "./limits/fields";

/** The name of a provider, connection, policy, agent, skill or runner. */
export const nameSchema = z
  .string()
  .regex(
    new RegExp(`^[a-zA-Z0-9][\\w-]{0,${FIELD_LIMITS.nameChars - 1}}$`),
    `Use up to ${FIELD_LIMITS.nameChars} letters, digits, hyphens and underscores, starting with a letter or digit.`,
  );

/** A runner's named command, or a function that a program serves as one. */
export const commandNameSchema = z.string().regex(new RegExp(`^[\\w-]{1,${FIELD_LIMITS.nameChars}}$`));

/** One tool, and not a pattern. */
export const oneToolSchema = z
  .string()
  .max(FIELD_LIMITS.toolNameChars)
  .regex(/^[^.*]+\.[^*]+$/, "Name one tool, such as shop.get_order.");

export function modelNameSchema(example?: string): z.ZodString {
  const message = `Write the provider's name, a slash, then the model's id${example ? `, such as ${example}` : ""}.`;
  return z
    .string()
    .max(FIELD_LIMITS.modelNameChars)
    .regex(/^[^/]+\/.+$/, message);
}
