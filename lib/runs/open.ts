import { agentVersion, authorityAt } from "@/lib/catalog/authority";
import type { Authority } from "@/lib/catalog/authority-types";
import { type Scope, scopeOf } from "@/lib/gate/scope";
import { type LoadedRun, loadHeads, loadRun } from "./load";
import { headsNamedBy } from "./related";
import type { RunState } from "./run-state";

/** A run with all that deciding about it needs. */
export interface OpenRun extends LoadedRun {
  authority: Authority;
  scope: Scope;
  related: Map<string, RunState>;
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
  const related = held?.related ?? new Map<string, RunState>();
  await loadHeads(workspaceId, headsNamedBy(loaded.state), related);
  const scope = held?.authority === authority ? held.scope : await scopeOfRun(loaded.state, authority);
  return { ...loaded, authority, scope, related };
}

export async function scopeOfRun({ created }: RunState, authority: Authority): Promise<Scope> {
  const lineage = await Promise.all(
    created.lineage.map(async (level) => ({ ...level, version: await agentVersion(level.agent.versionId) })),
  );
  return scopeOf(lineage, authority);
}
