import { isDeepStrictEqual } from "node:util";
import type { WorkspaceSettings } from "@/lib/access/workspace-settings";
import { isJsonObject, type Json, type JsonObject } from "@/lib/base/json";
import type { RunEvent } from "@/lib/journal/events";
import { addressOf } from "@/lib/journal/events/people";
import type { WorkspaceEvent } from "@/lib/journal/events/workspace";
import { END_USER } from "@/lib/policy/terms";
import { resolutionInWords } from "@/lib/state/fate";

type Change = WorkspaceEvent["data"];
type By = Change["by"];

/** What people do to runs. The index "Event_audit_log" lists the same types. */
export const ACT_TYPES = [
  "run.created",
  "run.paused",
  "run.resumed",
  "run.model_switched",
  "run.taken_over",
  "run.handed_back",
  "run.cancelling",
  "message.queued",
  "approval.voted",
  "approval.vote_withdrawn",
  "call.resolved",
] as const;
export type Act = RunEvent<(typeof ACT_TYPES)[number]>;

export interface Sentence {
  by: By;
  /** Follows the name of whoever did it. */
  did: string;
}

/** A proposal's name says what it changes. In earlier journals it is a policy's bare name. */
const subjectOf = (name: string): string => (name.includes(" ") ? name : `the policy ${name}`);

export function nameOf(by: By): string {
  if (typeof by === "string") return by === "operator" ? "The operator" : "Reins";
  if (by.token?.kind === "endUser") return "An end user";
  if (by.memberId === END_USER.memberId) return "The end user";
  return by.token ? `A ${by.token.kind} token of ${addressOf(by)}` : addressOf(by);
}

const listOf = (value: unknown): string => (Array.isArray(value) ? value.join(" and ") : "");

const SETTINGS: Record<keyof WorkspaceSettings | "name", string> = {
  name: "the workspace's name",
  monthlyBudgetUsd: "the monthly budget in dollars",
  retentionDays: "the retention period in days",
  reviewLoosening: "second-person review",
  ssoRequired: "required single sign-on",
  ssoRoles: "the roles that single sign-on gives",
};

const LIST = new Intl.ListFormat("en");

function settingInWords(label: string, from: Json | undefined, to: Json | undefined): string {
  if (typeof (to ?? from) === "boolean") return `turned ${label} ${to ? "on" : "off"}`;
  if (to === undefined) return `removed ${label}`;
  if (typeof to === "object") return `changed ${label}`;
  return from === undefined
    ? `set ${label} to ${JSON.stringify(to)}`
    : `changed ${label} from ${JSON.stringify(from)} to ${JSON.stringify(to)}`;
}

function settingsChange({ before, after }: Change): string {
  const flat = ({ name = null, settings }: JsonObject = {}): JsonObject => ({
    ...(isJsonObject(settings) && settings),
    name,
  });
  const [from, to] = [flat(before), flat(after)];
  const changes = Object.entries(SETTINGS)
    .filter(([key]) => !isDeepStrictEqual(from[key], to[key]))
    .map(([key, label]) => settingInWords(label, from[key], to[key]));
  return LIST.format(changes) || "changed the workspace's settings";
}

/** Any other change reads well enough from its type: `provider.created` is "created the provider NAME". */
const CHANGES: Record<string, (change: Change) => string> = {
  "member.added": ({ target, after }) => `added ${target.name} as ${listOf(after?.roles)}`,
  "member.changed": ({ target, after }) =>
    `changed the roles or groups of ${target.name}, who is now ${listOf(after?.roles)}`,
  "member.proved": ({ target }) => `noted that ${target.name} has proved their address`,
  "member.removed": ({ target }) => `removed ${target.name} from the workspace`,
  "invitation.created": ({ target, after }) => `invited ${target.name} as ${listOf(after?.roles)}`,
  "invitation.revoked": ({ target }) => `took back the invitation of ${target.name}`,
  "invitation.accepted": () => "accepted an invitation",
  "workspace.changed": settingsChange,
  "workspace.stopped": () => "turned the workspace's stop switch on",
  "workspace.resumed": () => "turned the workspace's stop switch off",
  "agent.stopped": ({ target }) => `turned the stop switch of the agent ${target.name} on`,
  "agent.resumed": ({ target }) => `turned the stop switch of the agent ${target.name} off`,
  "case.saved": ({ target }) => `saved a test case of the agent ${target.name}`,
  "case.deleted": ({ target }) => `deleted a test case of the agent ${target.name}`,
  "case.result_accepted": ({ target }) => `accepted a new test result of the agent ${target.name}`,
  "grant.created": ({ target }) => `gave a grant for ${target.name}`,
  "grant.revoked": ({ target }) => `revoked a grant for ${target.name}`,
  "proposal.made": ({ target }) => `proposed a change to ${subjectOf(target.name)}`,
  "proposal.approved": ({ target }) => `approved a change to ${subjectOf(target.name)}`,
  "proposal.rejected": ({ target }) => `rejected a change to ${subjectOf(target.name)}`,
  "connection.token_refreshed": ({ target }) => `renewed the sign-in of the connection ${target.name}`,
  "runner.announced": ({ target }) => `noted what the runner ${target.name} offers`,
  "run.reviewed": ({ target }) => `marked a run of ${target.name} as reviewed`,
  "run.flagged": ({ target }) => `flagged a run of ${target.name}`,
};

export function sentenceOfChange({ type, data }: WorkspaceEvent): Sentence {
  const { by, target, after } = data;
  const verb = type.slice(type.indexOf(".") + 1).replaceAll("_", " ");
  const version = verb === "published" && typeof after?.version === "number" ? `version ${after.version} of ` : "";
  const thing = target.name ? `the ${target.kind} ${target.name}` : `a ${target.kind}`;
  return { by, did: CHANGES[type]?.(data) ?? `${verb} ${version}${thing}` };
}

export function sentenceOfAct({ type, data }: Act, agent: string): Sentence {
  const run = `a run of ${agent}`;
  switch (type) {
    case "run.created": {
      const { origin, requester: by } = data;
      if (origin.kind === "parent") return { by: "reins", did: `started ${run}, to which another run delegated` };
      if (origin.kind === "handoff") return { by: "reins", did: `started ${run}, to which ${origin.from} handed off` };
      if (origin.kind === "stage")
        return { by: "reins", did: `started ${run} as the stage ${origin.stage} of ${data.partOf?.name}` };
      if (origin.kind === "retry") return { by, did: `retried ${run}` };
      if (origin.kind === "takeover") return { by, did: `took over a conversation from ${agent}` };
      const whose = data.endUser ? ` for the end user ${data.endUser.id}` : "";
      if (origin.kind === "trigger")
        return { by: "reins", did: `started ${run} for the trigger ${origin.name}${whose && `,${whose}`}` };
      return { by, did: origin.kind === "fork" ? `forked ${run}` : `started ${run}${whose}` };
    }
    case "run.paused":
      return { by: data.by, did: `paused ${run}` };
    case "run.resumed":
      return { by: data.by, did: `resumed ${run}` };
    case "run.taken_over":
      return { by: data.by, did: `took over a conversation from ${agent}` };
    case "run.handed_back":
      return { by: data.by, did: `handed a conversation back to ${agent}` };
    case "run.model_switched":
      return { by: data.by, did: `switched ${run} to ${data.model}` };
    case "run.cancelling":
      return { by: data.by ?? "reins", did: `cancelled ${run}` };
    case "message.queued":
      return {
        by: data.by,
        did: data.mode === "answer" ? `answered a question in ${run}` : `sent a message to ${run}`,
      };
    case "approval.voted":
      return {
        by: data.by,
        did: `${data.decision === "approve" ? "approved" : "rejected"} ${data.tool} in ${run}${data.by.via ? ", through Slack" : ""}`,
      };
    case "approval.vote_withdrawn":
      return { by: data.by, did: `withdrew their approval of ${data.tool} in ${run}` };
    case "call.resolved":
      return { by: data.by, did: `${resolutionInWords(data.outcome, "a call that got no response")}, in ${run}` };
  }
}
