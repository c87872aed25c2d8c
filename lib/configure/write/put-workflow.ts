import type { Actor } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import type { FieldIssue } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { loadCurrentAgents } from "@/lib/catalog/agents/current-agents";
import { type Change, recordChange, refuseIssues, sameJson, under } from "@/lib/catalog/change";
import { toWorkflowVersion } from "@/lib/catalog/workflows/stored-workflows";
import type { WorkflowConfig } from "@/lib/catalog/workflow-config";
import type { Transaction } from "@/lib/db/client";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";

async function checkWorkflow(tx: Transaction, workspaceId: string, config: WorkflowConfig): Promise<FieldIssue[]> {
  const agents = new Map((await loadCurrentAgents(tx, workspaceId)).map((agent) => [agent.name, agent]));
  function faultOf(name: string): string | undefined {
    const agent = agents.get(name);
    if (!agent) return `There is no published agent named "${name}".`;
    if (agent.archived) return `The agent ${name} is archived.`;
    return agent.config.model || agent.config.playbook ? undefined : `${name} has no model or playbook.`;
  }
  return [
    // Lists of runs and channels know both by name alone.
    ...(agents.has(config.name) ? [{ path: "name", message: "An agent has this name." }] : []),
    ...config.stages.flatMap(({ agent }, i) => {
      const message = faultOf(agent);
      return message ? [{ path: `stages[${i}].agent`, message }] : [];
    }),
  ];
}

/** Publishes a workflow as a new version, unless it is the current one. */
export async function putWorkflow(
  change: WorkspaceChange,
  actor: Actor,
  config: WorkflowConfig,
  path: string,
): Promise<Change> {
  const { tx } = change;
  const { workspaceId } = actor;
  const { name } = config;
  refuseIssues(under(path, await checkWorkflow(tx, workspaceId, config)));
  const last = await tx.workflowVersion.findFirst({ where: { workspaceId, name }, orderBy: { version: "desc" } });
  const before = last?.current ? toWorkflowVersion(last).config : undefined;
  if (before && sameJson(before, config))
    return { kind: "workflow", name, action: "unchanged", version: last?.version };

  const [id, versionId, version] = [last?.workflowId ?? newId("wfl"), newId("wflv"), (last?.version ?? 0) + 1];
  if (last) await tx.workflowVersion.update({ where: { id: last.id }, data: { current: false } });
  await tx.workflowVersion.create({
    data: {
      id: versionId,
      workspaceId,
      workflowId: id,
      name,
      version,
      config: JSON.stringify(config),
      current: true,
      createdBy: actor.email,
      createdAt: clock.date(),
    },
  });
  return recordChange(change, actor, { kind: "workflow", id, name, version, versionId, before, after: config });
}
