import { z } from "zod";
import { type Actor, authorOf } from "@/lib/access/actor";
import { AppError, type FieldIssue, invalidInput } from "@/lib/base/errors";
import { canonicalJson } from "@/lib/base/hash";
import type { JsonObject } from "@/lib/base/json";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import type { WorkspaceEventType } from "@/lib/journal/events/workspace";
import { jsonObjectSchema } from "./fields";

/** What saving did to one thing. */
export const changeSchema = z.object({
  kind: z.enum(["provider", "connection", "policy", "skill", "agent", "workflow", "trigger", "channel"]),
  name: z.string(),
  action: z.enum(["created", "updated", "unchanged", "deleted", "archived", "restored"]),
  version: z.number().optional().describe("The current version of a policy, an agent or a workflow."),
  before: jsonObjectSchema.optional().describe("Secrets appear by name only."),
  after: jsonObjectSchema.optional(),
});

export type Change = z.output<typeof changeSchema>;

export function sameJson(a: unknown, b: unknown): boolean {
  return canonicalJson(a) === canonicalJson(b);
}

/** A typed value as the plain JSON that journals and diffs take. */
export function asJson(value: object): JsonObject {
  return JSON.parse(JSON.stringify(value)) as JsonObject;
}

interface Changed extends Pick<Change, "name" | "version"> {
  kind: Exclude<Change["kind"], "channel">;
  id: string;
  versionId?: string;
  before?: object | undefined;
  after?: object | undefined;
}

function typeOf({ kind }: Changed, action: "created" | "updated" | "deleted"): WorkspaceEventType {
  if (kind === "agent") return "agent.published";
  if (kind === "policy" || kind === "workflow") return `${kind}.${action === "deleted" ? action : "published"}`;
  return `${kind}.${action}`;
}

/** Journals a change, and describes it to the caller. */
export function recordChange({ record }: WorkspaceChange, actor: Actor, changed: Changed): Change {
  const { id, kind, name, version, versionId, before, after } = changed;
  const action = before ? (after ? "updated" : "deleted") : "created";
  const states = { ...(before && { before: asJson(before) }), ...(after && { after: asJson(after) }) };
  record({
    type: typeOf(changed, action),
    data: {
      by: authorOf(actor),
      target: { kind, id, name },
      ...states,
      ...(versionId && { after: asJson({ ...after, version, versionId }) }),
    },
  });
  return { kind, name, action, ...(version !== undefined && { version }), ...states };
}

/** Places the faults of one item at its path in the manifest. */
export function under(prefix: string, issues: FieldIssue[]): FieldIssue[] {
  return issues.map(({ path, message }) => ({ path: [prefix, path].filter(Boolean).join("."), message }));
}

export function nameTaken(kind: Change["kind"]): AppError {
  const message = `Another ${kind} has this name.`;
  return new AppError("conflict", message, [{ path: "name", message }]);
}

export function refuseIfUsed(what: string, users: string[]): void {
  if (users.length > 0) throw new AppError("conflict", `${what} is used by ${users.join(", ")}. Change that first.`);
}

export function refuseIssues(issues: FieldIssue[]): void {
  if (issues.length > 0) throw invalidInput(issues);
}
