import type { Permission } from "./actor";

/** The permissions that a personal or service token can be narrowed to. */
export const SCOPES = [
  "read",
  "run",
  "configure",
  "decide",
  "stop",
  "loosen",
  "administer",
] as const satisfies Permission[];
