import type { AgentConfig } from "../agent-config";
import type { AgentVersion } from "../authority-types";

export interface AgentVersionRow {
  id: string;
  agentId: string;
  version: number;
  config: string;
  exposed: string[];
}

export function toAgentVersion({ id, agentId, version, config, exposed }: AgentVersionRow): AgentVersion {
  const parsed = JSON.parse(config) as AgentConfig;
  return { id: agentId, name: parsed.name, version, versionId: id, config: parsed, exposed: new Set(exposed) };
}
