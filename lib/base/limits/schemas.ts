/** Bounds on the JSON Schemas that describe tools' arguments. */
export const SCHEMA_LIMITS = {
  /** One schema, as JSON. */
  chars: 200_000,
  /** Nesting of objects and lists in a schema. */
  depth: 100,
  /** Checking one value against a schema whose cost the value's size does not bound. */
  validateMs: 1_000,
  /** All such checks of one turn together. */
  validateTurnMs: 3_000,
  /** Faults that one refusal names. */
  faultsReported: 8,
  /** Faults after which the rest of a list in a request or a file is not checked. */
  faultsCollected: 100,
  /** The description of one fault, which may list allowed values. */
  faultChars: 400,
} as const;
