import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { notFound } from "@/lib/base/errors";
import { type Page, type PageQuery, readUntilFull, toPage } from "@/lib/base/page";
import { db, type Transaction } from "@/lib/db/client";
import type { Agent, AgentVersion } from "@/lib/db/generated/client";
import { type AgentConfig, agentConfigSchema } from "../agent-config";
import type { ByName } from "../names";
import { inSnapshot } from "../snapshot";
import { loadCurrentAgents } from "./current-agents";

export const agentSummarySchema = z.object({
  name: z.string(),
  description: z.string(),
  version: z.number().describe("0 until it is first published."),
  planner: z.enum(["model", "playbook", "outside"]),
  model: z.string().nullable(),
  tools: z.number().describe("How many the current version exposes."),
  policies: z.array(z.string()),
  stopped: z.boolean(),
  archived: z.boolean(),
  hasDraft: z.boolean(),
});

export const agentVersionViewSchema = z.object({
  id: z.string(),
  version: z.number(),
  config: agentConfigSchema,
  exposed: z.array(z.string()).describe("The tools that its patterns covered when it was published."),
  createdBy: z.string(),
  createdAt: z.string(),
});

export const agentViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  stopped: z.boolean(),
  archived: z.boolean(),
  current: agentVersionViewSchema.nullable(),
  draft: agentConfigSchema.nullable().describe("One from the editor may be incomplete."),
});

export type AgentSummary = z.output<typeof agentSummarySchema>;
export type AgentVersionView = z.output<typeof agentVersionViewSchema>;
export type AgentView = z.output<typeof agentViewSchema>;

function toVersionView({ id, version, config, exposed, createdBy, createdAt }: AgentVersion): AgentVersionView {
  return {
    id,
    version,
    config: JSON.parse(config) as AgentConfig,
    exposed,
    createdBy,
    createdAt: createdAt.toISOString(),
  };
}

const draftOf = ({ draft }: Agent): AgentConfig | null => (draft === null ? null : (JSON.parse(draft) as AgentConfig));

export async function listAgents(actor: Actor): Promise<AgentSummary[]> {
  requirePermission(actor, "read");
  const { workspaceId } = actor;
  return inSnapshot(async (tx) => {
    const published = new Map((await loadCurrentAgents(tx, workspaceId)).map((agent) => [agent.id, agent]));
    const rows = await tx.agent.findMany({ where: { workspaceId }, orderBy: { name: "asc" } });
    return rows.map((row) => {
      const current = published.get(row.id);
      const config = current?.config ?? draftOf(row);
      return {
        name: row.name,
        description: config?.description ?? "",
        version: row.version,
        planner: config?.model ? "model" : config?.playbook ? "playbook" : "outside",
        model: config?.model ?? null,
        tools: current?.exposed.size ?? 0,
        policies: config?.policies ?? [],
        stopped: row.stopped,
        archived: row.archived,
        hasDraft: row.draft !== null,
      };
    });
  });
}

export async function findAgent(tx: Transaction, workspaceId: string, name: string): Promise<AgentView> {
  const row = await tx.agent.findUnique({
    where: { workspaceId_name: { workspaceId, name } },
    include: { versions: { orderBy: { version: "desc" }, take: 1 } },
  });
  if (!row) throw notFound("The agent");
  const [current] = row.versions;
  return {
    id: row.id,
    name,
    stopped: row.stopped,
    archived: row.archived,
    current: current ? toVersionView(current) : null,
    draft: draftOf(row),
  };
}

/** Holds the agent's row, so that its draft stays as it was read until the transaction ends. */
export async function lockAgent(tx: Transaction, workspaceId: string, name: string): Promise<void> {
  await tx.$executeRaw`SELECT FROM "Agent" WHERE "workspaceId" = ${workspaceId} AND name = ${name} FOR NO KEY UPDATE`;
}

export async function getAgent(actor: Actor, { name }: ByName): Promise<AgentView> {
  requirePermission(actor, "read");
  return findAgent(db(), actor.workspaceId, name);
}

export async function findAgentVersion(tx: Transaction, agentId: string, version: number): Promise<AgentVersionView> {
  const row = await tx.agentVersion.findUnique({ where: { agentId_version: { agentId, version } } });
  if (!row) throw notFound("That version");
  return toVersionView(row);
}

/** Newest first. */
export async function listAgentVersions(
  actor: Actor,
  { name, limit, cursor }: ByName & PageQuery,
): Promise<Page<AgentVersionView>> {
  const { id: agentId } = await getAgent(actor, { name });
  const before = z.coerce.number().pipe(z.int32()).safeParse(cursor).data;
  const views = await readUntilFull<AgentVersionView>(limit, async (take, last) => {
    const lt = last?.version ?? (cursor === undefined ? undefined : (before ?? 0));
    const where = { agentId, version: { lt } };
    return (await db().agentVersion.findMany({ where, orderBy: { version: "desc" }, take })).map(toVersionView);
  });
  return toPage(views, limit, (last) => String(last.version));
}
