import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { deleteSecrets } from "@/lib/access/secrets";
import { notFound } from "@/lib/base/errors";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { loadCurrentAgents, usersOfProvider } from "../agents/current-agents";
import { putOne } from "../apply";
import { type Change, nameTaken, recordChange, refuseIfUsed } from "../change";
import { secretNamesByOwner } from "../credentials";
import { parseConfig } from "../manifest";
import type { ByName } from "../names";
import { inSnapshot } from "../snapshot";
import { providerConfigOf, type ProviderInput, providerSchema } from "./provider-config";

const { name, kind, baseUrl, region, prices } = providerSchema.shape;

export const providerViewSchema = z.object({
  name,
  kind,
  baseUrl,
  region,
  prices,
  secrets: z.array(z.string()).describe("The names of those that are stored."),
  usedBy: z.array(z.string()).describe("Published agents."),
});

export type ProviderView = z.output<typeof providerViewSchema>;

export async function listProviders(actor: Actor): Promise<ProviderView[]> {
  requirePermission(actor, "read");
  const { workspaceId } = actor;
  return inSnapshot(async (tx) => {
    const rows = await tx.provider.findMany({ where: { workspaceId }, orderBy: { name: "asc" } });
    const secrets = await secretNamesByOwner(tx, workspaceId);
    const agents = await loadCurrentAgents(tx, workspaceId);
    return rows.map((row) => ({
      ...providerConfigOf(row),
      secrets: secrets.get(row.id) ?? [],
      usedBy: usersOfProvider(agents, row.name),
    }));
  });
}

async function writeProvider(actor: Actor, input: ProviderInput, exists: boolean): Promise<Change> {
  requirePermission(actor, "configure");
  const provider = parseConfig(providerSchema, input);
  const { workspaceId } = actor;
  return changeWorkspace(workspaceId, async (change) => {
    const found = await change.tx.provider.count({ where: { workspaceId, name: provider.name } });
    if (found && !exists) throw nameTaken("provider");
    if (!found && exists) throw notFound("The provider");
    return putOne(change, actor, { providers: [provider] });
  });
}

export async function createProvider(actor: Actor, input: ProviderInput): Promise<Change> {
  return writeProvider(actor, input, false);
}

export async function replaceProvider(actor: Actor, input: ProviderInput): Promise<Change> {
  return writeProvider(actor, input, true);
}

export async function deleteProvider(actor: Actor, input: ByName): Promise<void> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  await changeWorkspace(workspaceId, async (change) => {
    const row = await change.tx.provider.findFirst({ where: { workspaceId, name: input.name } });
    if (!row) throw notFound("The provider");
    refuseIfUsed(row.name, usersOfProvider(await loadCurrentAgents(change.tx, workspaceId), row.name));
    await change.tx.provider.delete({ where: { id: row.id } });
    await deleteSecrets(change.tx, { workspaceId, ownerId: row.id });
    recordChange(change, actor, { kind: "provider", id: row.id, name: row.name, before: providerConfigOf(row) });
  });
}
