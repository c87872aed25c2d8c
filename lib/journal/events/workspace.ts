import type { JsonObject } from "@/lib/base/json";
import type { Author } from "./people";

/** A change to configuration or membership. Its type is `KIND.VERB`, such as `policy.published` or `member.removed`. */
export interface WorkspaceEvent {
  type: `${string}.${string}`;
  data: {
    /** The operator's route and command line, or Reins acting by itself. */
    by: Author | "operator" | "reins";
    target: { kind: string; id: string; name: string };
    /** Never a secret's value. */
    before?: JsonObject;
    after?: JsonObject;
  };
}
