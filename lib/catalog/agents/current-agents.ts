import type { Transaction } from "@/lib/db/client";
import type { AgentVersion } from "../authority-types";
import { splitModel } from "../planner-config";
import { type AgentVersionRow, toAgentVersion } from "./agent-version";

export type CurrentAgent = AgentVersion & { stopped: boolean };

/** The current version of each published agent, in order of name. */
export async function loadCurrentAgents(tx: Transaction, workspaceId: string): Promise<CurrentAgent[]> {
  const rows = await tx.$queryRaw<(AgentVersionRow & { stopped: boolean })[]>`
    SELECT v.id, v."agentId", v.version, v.config, v.exposed, a.stopped
    FROM "Agent" a JOIN "AgentVersion" v ON v."agentId" = a.id AND v.version = a.version
    WHERE a."workspaceId" = ${workspaceId} ORDER BY a.name`;
  return rows.map((row) => ({ ...toAgentVersion(row), stopped: row.stopped }));
}

export function usersOfProvider(agents: AgentVersion[], provider: string): string[] {
  const uses = (model: string | undefined): boolean =>
    model !== undefined && splitModel(model).providerName === provider;
  return agents
    .filter(({ config }) => [config.model, ...(config.fallbackModels ?? [])].some(uses))
    .map(({ name }) => name);
}

export function usersOfConnection(agents: AgentVersion[], connection: string): string[] {
  const uses = (id: string): boolean => id.startsWith(`${connection}.`);
  return agents.filter(({ config, exposed }) => [...config.tools, ...exposed].some(uses)).map(({ name }) => name);
}
