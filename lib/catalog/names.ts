import { z } from "zod";
import { invalidInput } from "@/lib/base/errors";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";

/** The name of a provider, connection, policy, agent, skill or runner. */
export const nameSchema = z
  .string()
  .regex(
    new RegExp(`^[a-zA-Z0-9][\\w-]{0,${FIELD_LIMITS.nameChars - 1}}$`),
    `Use up to ${FIELD_LIMITS.nameChars} letters, digits, hyphens and underscores, starting with a letter or digit.`,
  );

export const byNameSchema = z.strictObject({ name: nameSchema });
export type ByName = z.output<typeof byNameSchema>;

/** Other things refer to a name, so nothing can be renamed. */
export function requireSameName<Named extends ByName>({ name }: ByName, named: Named): Named {
  if (named.name !== name) throw invalidInput([{ path: "name", message: "A name cannot be changed." }]);
  return named;
}

/** The connection that built-in tools belong to. */
export const BUILTIN_CONNECTION = "reins";

/** The policy that applies to every agent. */
export const WORKSPACE_POLICY = "workspace";
