import type { Actor } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { hashJson } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import { type Change, recordChange, sameJson } from "@/lib/catalog/change";
import { rebaseDraft } from "@/lib/catalog/agents/draft-config";
import { lockAgent } from "@/lib/catalog/agents/read-agents";
import { requirePass } from "./require-pass";

/** Publishes a checked agent as a new version, unless it and the tools that `cover` gives it are the current ones. */
export async function putAgent(
  change: WorkspaceChange,
  actor: Actor,
  config: AgentConfig,
  cover: (exposedBefore: string[]) => string[],
  discardDraft?: string,
): Promise<Change> {
  const { workspaceId } = actor;
  const { name } = config;
  await lockAgent(change.tx, workspaceId, name);
  const row = await change.tx.agent.findUnique({
    where: { workspaceId_name: { workspaceId, name } },
    include: { versions: { orderBy: { version: "desc" }, take: 1 } },
  });
  if (row?.draft && hashJson(JSON.parse(row.draft)) === discardDraft) {
    await change.tx.agent.update({ where: { id: row.id }, data: { draft: null } });
    row.draft = null;
  }
  const current = row?.versions[0];
  const before = current && { ...(JSON.parse(current.config) as AgentConfig), exposed: current.exposed };
  const after = { ...config, exposed: cover(current?.exposed ?? []) };
  if (row && sameJson(before, after)) return { kind: "agent", name, action: "unchanged", version: row.version };

  if (row && (before?.requirePass || config.requirePass)) await requirePass(change.tx, workspaceId, row.id, config);

  const id = row?.id ?? newId("agt");
  const versionId = newId("agtv");
  const version = (row?.version ?? 0) + 1;
  await change.tx.agent.upsert({ where: { id }, create: { id, workspaceId, name, version }, update: { version } });
  if (row?.draft && current) {
    // Left as it was, publishing the draft would undo this version.
    const draft = rebaseDraft(JSON.parse(row.draft) as AgentConfig, JSON.parse(current.config) as AgentConfig, config);
    await change.tx.agent.update({ where: { id }, data: { draft: draft && JSON.stringify(draft) } });
  }
  await change.tx.agentVersion.create({
    data: {
      id: versionId,
      agentId: id,
      version,
      config: JSON.stringify(config),
      exposed: after.exposed,
      createdBy: actor.email,
      createdAt: clock.date(),
    },
  });
  return recordChange(change, actor, { kind: "agent", id, name, version, versionId, before, after });
}
