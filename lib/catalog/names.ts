import { z } from "zod";
import { invalidInput } from "@/lib/base/errors";
import { nameSchema } from "@/lib/base/name-schemas";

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
