import type { JsonObject } from "@/lib/base/json";
import type { Author } from "./people";

/**
 * What an event of the workspace's journal means to runs.
 *
 * - `authority`: it may change what becomes of a call. The authority version rises, and waiting runs are judged again.
 * - `reload`: it changes no verdict, but something that is kept with the authority, such as the secrets to mask, or that
 *   a run about to be created has read. The version rises, and no run wakes.
 * - `none`: it is only a record.
 */
export type Bearing = "authority" | "reload" | "none";

const BEARINGS = {
  "workspace.created": "authority",
  "workspace.changed": "authority",
  "workspace.stopped": "authority",
  "workspace.resumed": "authority",
  "member.added": "authority",
  "member.changed": "authority",
  "member.proved": "authority",
  "member.removed": "authority",
  "grant.created": "authority",
  "grant.revoked": "authority",
  "provider.created": "authority",
  "provider.updated": "authority",
  "provider.deleted": "authority",
  "connection.created": "authority",
  "connection.updated": "authority",
  "connection.deleted": "authority",
  "connection.refreshed": "authority",
  "connection.signed_in": "authority",
  "connection.signed_out": "authority",
  "tool.accepted": "authority",
  "policy.published": "authority",
  "policy.deleted": "authority",
  "skill.created": "authority",
  "skill.updated": "authority",
  "skill.deleted": "authority",
  "agent.published": "authority",
  "agent.archived": "authority",
  "agent.restored": "authority",
  "agent.stopped": "authority",
  "agent.resumed": "authority",
  "workflow.published": "authority",
  "workflow.deleted": "authority",
  "runner.created": "authority",
  "runner.updated": "authority",
  "runner.announced": "authority",
  "runner.revoked": "authority",

  // Each of these can store or delete a secret.
  "connection.token_refreshed": "reload",
  "trigger.created": "reload",
  "trigger.updated": "reload",
  "trigger.deleted": "reload",
  "channel.created": "reload",
  "channel.changed": "reload",
  "channel.deleted": "reload",
  "proposal.made": "reload",
  "proposal.approved": "reload",
  "proposal.rejected": "reload",
  // A run that was about to join the session must look at it again.
  "session.erased": "reload",

  // A token is looked up at each request, and a memory at each use.
  "token.created": "none",
  "token.revoked": "none",
  "memory.saved": "none",
  "memory.deleted": "none",
  "invitation.created": "none",
  "invitation.revoked": "none",
  "invitation.accepted": "none",
  "runner.paired": "none",
  "run.reviewed": "none",
  "run.flagged": "none",
  "case.saved": "none",
  "case.deleted": "none",
  "case.result_accepted": "none",
} as const satisfies Record<`${string}.${string}`, Bearing>;

export type WorkspaceEventType = keyof typeof BEARINGS;

/** The events that have no bearing on runs. */
export type RecordType = {
  [Type in WorkspaceEventType]: (typeof BEARINGS)[Type] extends "none" ? Type : never;
}[WorkspaceEventType];

/** A type from another release counts as a change of authority. */
export function bearingOf(type: string): Bearing {
  return Object.hasOwn(BEARINGS, type) ? BEARINGS[type as WorkspaceEventType] : "authority";
}

/** A change to configuration or membership, or another act that the workspace keeps a record of. */
export interface WorkspaceEvent<Type extends WorkspaceEventType = WorkspaceEventType> {
  type: Type;
  data: {
    /** The operator's route and command line, or Reins acting by itself. */
    by: Author | "operator" | "reins";
    target: { kind: string; id: string; name: string };
    /** Never a secret's value. */
    before?: JsonObject;
    after?: JsonObject;
  };
}
