import { type Actor, requirePermission } from "@/lib/access/actor";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/db/client";
import { type AgentConfig, agentConfigSchema } from "../agent-config";
import { nameTaken, sameJson } from "../change";
import { parseConfig } from "../manifest";
import type { ByName } from "../names";
import { type AgentView, findAgent } from "./read-agents";

// A draft permits nothing, so it is not journalled and its references are checked only when it is published.

export async function createAgent(actor: Actor, input: AgentConfig): Promise<AgentView> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  const config = parseConfig(agentConfigSchema, input);
  const data = { id: newId("agt"), workspaceId, name: config.name, draft: JSON.stringify(config) };
  const { count } = await db().agent.createMany({ data, skipDuplicates: true });
  if (count === 0) throw nameTaken("agent");
  return findAgent(db(), workspaceId, config.name);
}

export async function saveDraft(actor: Actor, input: AgentConfig): Promise<AgentView> {
  requirePermission(actor, "configure");
  const config = parseConfig(agentConfigSchema, input);
  const agent = await findAgent(db(), actor.workspaceId, config.name);
  const draft = sameJson(agent.current?.config, config) ? null : config;
  await db().agent.updateMany({ where: { id: agent.id }, data: { draft: draft && JSON.stringify(draft) } });
  return { ...agent, draft };
}

/** An agent that was never published goes with its draft. */
export async function discardDraft(actor: Actor, { name }: ByName): Promise<void> {
  requirePermission(actor, "configure");
  const { id } = await findAgent(db(), actor.workspaceId, name);
  await db().agent.deleteMany({ where: { id, version: 0 } });
  await db().agent.updateMany({ where: { id }, data: { draft: null } });
}
