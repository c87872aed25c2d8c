import type { PolicyVersion } from "@/lib/policy/types";
import type { Authority } from "../authority-types";
import { WORKSPACE_POLICY } from "../names";

/** The names of the policies that an agent is under now, the workspace's first. */
export function policyNamesOf(authority: Authority, agentId: string): string[] {
  return [...new Set([WORKSPACE_POLICY, ...(authority.agents.get(agentId)?.config.policies ?? [])])];
}

export function policiesOf(authority: Authority, agentId: string): PolicyVersion[] {
  return policyNamesOf(authority, agentId).flatMap((name) => authority.policies.get(name) ?? []);
}

/** The names of the published agents that are under a policy. */
export function agentsUnder(authority: Authority, policy: string): string[] {
  return [...authority.agents.values()]
    .filter(({ id }) => policyNamesOf(authority, id).includes(policy))
    .map(({ name }) => name);
}
