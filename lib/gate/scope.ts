import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { AgentVersion, Authority, LiveTool } from "@/lib/catalog/authority-types";
import { DELEGATE, READ_RESULT, SEARCH_TOOLS } from "@/lib/catalog/builtin-tools";
import { policiesOf } from "@/lib/catalog/policies/agent-policies";
import type { Lineage } from "@/lib/journal/events/run";
import { matchesAny } from "@/lib/policy/patterns";
import type { Level } from "@/lib/policy/types";

/** A run of the lineage, with the agent version that it started on. */
export type Ancestor = Lineage & { version: AgentVersion };

interface Exposure {
  /** By id. */
  tools: ReadonlyMap<string, LiveTool>;
  byAlias: ReadonlyMap<string, LiveTool>;
  /** Names of the agents that it may delegate to. */
  delegates: readonly string[];
}

/** What one run may do under one authority: never more than its own version, the current one and each ancestor allow. */
export interface Scope extends Exposure {
  agent: AgentVersion;
  levels: Level[];
  /** Why nothing may be dispatched, if a stop switch is on. */
  stopped?: string;
  /** Whether it must stay away from managed harnesses. */
  localOnly: boolean;
}

const exposures = new WeakMap<Authority, Map<string, Exposure>>();

export function scopeOf(lineage: readonly Ancestor[], authority: Authority): Scope {
  const own = lineage.at(-1);
  if (!own) throw new Error("A run's lineage ends with the run itself.");
  const known = exposures.get(authority) ?? new Map<string, Exposure>();
  const key = JSON.stringify(lineage.map(({ version, tools }) => [version.versionId, tools]));
  const exposure = known.get(key) ?? exposureOf(lineage, own, authority);
  exposures.set(authority, known.set(key, exposure));
  return {
    ...exposure,
    agent: own.version,
    levels: lineage.map((ancestor) => levelOf(ancestor, authority)),
    stopped: whyStopped(lineage, authority),
    localOnly: lineage.some(
      ({ version }) => version.config.localOnly || authority.agents.get(version.id)?.config.localOnly,
    ),
  };
}

function levelOf({ runId, agent }: Ancestor, authority: Authority): Level {
  return { runId, agent: { id: agent.id, name: agent.name }, policies: policiesOf(authority, agent.id) };
}

function whyStopped(lineage: readonly Ancestor[], authority: Authority): string | undefined {
  if (authority.stopped) return "The workspace's stop switch is on.";
  const stopped = lineage.find(({ agent }) => authority.agents.get(agent.id)?.stopped);
  return stopped && `The stop switch of the agent ${stopped.agent.name} is on.`;
}

function exposureOf(lineage: readonly Ancestor[], own: Ancestor, authority: Authority): Exposure {
  const exposedToAll = (id: string): boolean =>
    lineage.every(
      ({ version, tools }) =>
        version.exposed.has(id) &&
        authority.agents.get(version.id)?.exposed.has(id) &&
        (!tools || matchesAny(tools, id)),
    );
  const delegates = delegatesOf(own.version, lineage.length, authority);
  const tools = [
    ...[...own.version.exposed].filter(exposedToAll).flatMap((id) => authority.tools.get(id) ?? []),
    ...(delegates.length > 0 ? [delegateTool(delegates)] : []),
    SEARCH_TOOLS,
    READ_RESULT,
  ];
  return {
    tools: new Map(tools.map((tool) => [tool.id, tool])),
    byAlias: new Map(tools.map((tool) => [tool.alias, tool])),
    delegates: delegates.map(({ name }) => name),
  };
}

function delegatesOf(version: AgentVersion, childDepth: number, authority: Authority): AgentVersion[] {
  if (childDepth > RUN_LIMITS.delegationDepth) return [];
  const stillListed = authority.agents.get(version.id)?.config.delegates ?? [];
  return [...authority.agents.values()].filter(
    ({ name }) => version.config.delegates.includes(name) && stillListed.includes(name),
  );
}

function delegateTool(delegates: readonly AgentVersion[]): LiveTool {
  const agent = {
    type: "string",
    enum: delegates.map(({ name }) => name),
    description: delegates
      .map(({ name, config }) => (config.description ? `${name}: ${config.description}` : name))
      .join("\n"),
  };
  return { ...DELEGATE, input: { ...DELEGATE.input, properties: { ...(DELEGATE.input.properties as object), agent } } };
}
