import { LRUCache } from "lru-cache";
import { processWide } from "@/lib/base/process-wide";
import { takeTurn } from "@/lib/base/turns";
import type { Transaction } from "@/lib/db/client";
import type { AgentVersion } from "../authority-types";
import { splitModel } from "../planner-config";
import { type AgentVersionRow, toAgentVersion } from "./agent-version";

type Switches = { stopped: boolean; archived: boolean };
export type CurrentAgent = AgentVersion & Switches;

/** The size of the published versions that a process keeps for the next load, in characters. */
const CACHED_CHARS = 20_000_000;
/** Versions read at a time. Each may name thousands of tools. */
const BATCH = 8;

// A published version never changes, and most changes of a workspace publish none.
const published = processWide(
  "publishedAgents",
  () =>
    new LRUCache<string, AgentVersion>({
      maxSize: CACHED_CHARS,
      sizeCalculation: ({ config, exposed }) => JSON.stringify(config).length + 32 * exposed.size,
    }),
);

async function readVersions(tx: Transaction, ids: string[]): Promise<Map<string, AgentVersion>> {
  const found = new Map(ids.flatMap((id) => published.get(id) ?? []).map((it) => [it.versionId, it]));
  for (const missing = ids.filter((id) => !found.has(id)); missing.length > 0; ) {
    const rows = await tx.$queryRaw<(Omit<AgentVersionRow, "exposed"> & { exposed: string })[]>`
      SELECT id, "agentId", version, config, array_to_json(coalesce(exposed, '{}'))::text AS exposed
      FROM "AgentVersion" WHERE id = ANY (${missing.splice(0, BATCH)})`;
    for (const row of rows) {
      await takeTurn();
      const version = toAgentVersion({ ...row, exposed: JSON.parse(row.exposed) as string[] });
      found.set(row.id, version);
      published.set(row.id, version);
    }
  }
  return found;
}

/** The current version of each published agent, in order of name. */
export async function loadCurrentAgents(tx: Transaction, workspaceId: string): Promise<CurrentAgent[]> {
  const rows = await tx.$queryRaw<({ id: string } & Switches)[]>`
    SELECT v.id, a.stopped, a.archived
    FROM "Agent" a JOIN "AgentVersion" v ON v."agentId" = a.id AND v.version = a.version
    WHERE a."workspaceId" = ${workspaceId} ORDER BY a.name`;
  const versions = await readVersions(
    tx,
    rows.map(({ id }) => id),
  );
  return rows.flatMap(({ id, ...switches }) => {
    const version = versions.get(id);
    return version ? { ...version, ...switches } : [];
  });
}

export function usersOfProvider(agents: CurrentAgent[], provider: string): string[] {
  const uses = (model: string | undefined): boolean =>
    model !== undefined && splitModel(model).providerName === provider;
  return agents
    .filter(({ config, archived }) => !archived && [config.model, ...(config.fallbackModels ?? [])].some(uses))
    .map(({ name }) => name);
}

export function usersOfConnection(agents: CurrentAgent[], connection: string): string[] {
  const uses = (id: string): boolean => id.startsWith(`${connection}.`);
  return agents
    .filter(({ config, exposed, archived }) => !archived && [...config.tools, ...exposed].some(uses))
    .map(({ name }) => name);
}
