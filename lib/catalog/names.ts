import { z } from "zod";

/** The name of a provider, connection, policy, agent, skill or runner. */
export const nameSchema = z
  .string()
  .regex(
    /^[a-zA-Z0-9][\w-]{0,63}$/,
    "Use up to 64 letters, digits, hyphens and underscores, starting with a letter or digit.",
  );

/** The connection that built-in tools belong to. */
export const BUILTIN_CONNECTION = "reins";

/** The policy that applies to every agent. */
export const WORKSPACE_POLICY = "workspace";
