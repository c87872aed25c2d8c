import { agentVersion, authorityAt } from "@/lib/authority/authority";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import type { AgentVersion, Authority } from "@/lib/catalog/authority-types";
import { type AgentScope, scopeOf } from "@/lib/gate/scope";
import type { AgentRef, Trial } from "@/lib/journal/events/run";
import { originRules } from "@/lib/state/origins";
import { agentOf, type RunState } from "@/lib/state/run-state";
import { type LoadedRun, loadRun } from "./load";
import { RelatedRuns } from "./related-runs";

/** A run with all that deciding about it needs. */
export interface OpenRun extends LoadedRun {
  authority: Authority;
  scope: AgentScope;
  related: RelatedRuns;
}

/** The numbers that a run's row and its workspace's held when last read. */
export interface Versions {
  seq: number;
  authorityVersion: number;
}

/** Brings a run up to these versions, reading only what `held` and the caches lack. */
export async function openRun(
  workspaceId: string,
  runId: string,
  versions: Versions,
  held?: OpenRun,
): Promise<OpenRun> {
  const [loaded, authority] = await Promise.all([
    loadRun(workspaceId, runId, versions.seq, held),
    authorityAt(workspaceId, versions.authorityVersion),
  ]);
  const related = await (held?.related ?? new RelatedRuns(workspaceId)).load(loaded.state);
  if (held?.authority.version === authority.version) return { ...held, ...loaded };
  return { ...loaded, related, ...(await standingOf(loaded.state, authority)) };
}

async function standingOf(state: RunState, live: Authority): Promise<Pick<OpenRun, "authority" | "scope">> {
  const { origin, lineage } = state.created;
  const trial = "trial" in origin ? origin.trial : undefined;
  const authority = trial ? trialAuthority(live, agentOf(state), trial) : live;
  const ancestors = await Promise.all(
    lineage.map(async (level) => ({
      ...level,
      version: trial ? trialVersion(level.agent, trial) : await agentVersion(level.agent.versionId),
    })),
  );
  const { continuable, rehearsal } = originRules(state);
  return { authority, scope: scopeOf(ancestors, authority, continuable || rehearsal) };
}

/** The draft that a regression run tries, in the form of a version. */
function trialVersion(agent: AgentRef, { hash, config, exposed }: Trial): AgentVersion {
  return { ...agent, versionId: `draft:${hash}`, config: config as AgentConfig, exposed: new Set(exposed) };
}

/** The authority as it would be with the draft published. */
function trialAuthority(authority: Authority, agent: AgentRef, trial: Trial): Authority {
  const { stopped = false, archived = false } = authority.agents.get(agent.id) ?? {};
  const drafts = trial.policies.map(
    (policy) => [policy.name, { ...policy, version: 0, versionId: `draft:${policy.name}` }] as const,
  );
  return {
    ...authority,
    agents: new Map([...authority.agents, [agent.id, { ...trialVersion(agent, trial), stopped, archived }]]),
    policies: new Map([...authority.policies, ...drafts]),
    grants: [],
  };
}
