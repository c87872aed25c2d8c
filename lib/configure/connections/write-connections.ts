import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { deleteSecrets } from "@/lib/access/secrets";
import { applyEdit, editSchema } from "@/lib/base/edit";
import { AppError, notFound } from "@/lib/base/errors";
import { nameSchema } from "@/lib/base/name-schemas";
import { loadPolicies } from "@/lib/authority/load-authority";
import { db, type Transaction } from "@/lib/db/client";
import type { Connection } from "@/lib/db/generated/client";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { loadCurrentAgents, usersOfConnection } from "@/lib/catalog/agents/current-agents";
import { putOne } from "../apply";
import { type Change, nameTaken, recordChange, refuseIfUsed, refuseIssues } from "@/lib/catalog/change";
import { jsonObjectSchema } from "@/lib/catalog/fields";
import { leftBehind } from "@/lib/catalog/left-behind";
import { parseConfig } from "@/lib/manifest/manifest";
import { type ByName } from "@/lib/catalog/names";
import { loadKnownTools } from "@/lib/catalog/tools/connection-tools";
import {
  type ConnectionConfig,
  connectionConfigOf,
  connectionSchema,
  originOf,
  serverOf,
} from "@/lib/catalog/connections/connection-config";
import { discoverListings } from "@/lib/catalog/connections/discover";
import { givenHeaders } from "@/lib/catalog/connections/headers";

export async function findConnection(tx: Transaction, workspaceId: string, name: string): Promise<Connection> {
  const row = await tx.connection.findUnique({ where: { workspaceId_name: { workspaceId, name } } });
  if (!row) throw notFound("The connection");
  return row;
}

export async function createConnection(actor: Actor, input: ConnectionConfig): Promise<Change> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  const config = parseConfig(connectionSchema, input);
  const listings = await discoverListings(workspaceId, config);
  return changeWorkspace(workspaceId, async (change) => {
    if (await change.tx.connection.count({ where: { workspaceId, name: config.name } })) throw nameTaken("connection");
    return putOne(change, actor, { connections: [config], listings });
  });
}

/**
 * Changes part of a connection. Unlike a manifest it accepts no changed tool, and asks the server for its tools only
 * when it is another server. `edit` runs twice, the second time under the workspace's lock. With `keepSecrets`,
 * a move that would discard a secret is refused.
 */
export async function editConnection(
  actor: Actor,
  name: string,
  edit: (config: ConnectionConfig) => object,
  { keepSecrets = false } = {},
): Promise<Change> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  async function edited(tx: Transaction): Promise<{ before: ConnectionConfig; after: ConnectionConfig }> {
    const row = await findConnection(tx, workspaceId, name);
    const before = connectionConfigOf(row);
    const after: ConnectionConfig = parseConfig(connectionSchema, { ...edit(before), name });
    if (keepSecrets && originOf(before) !== originOf(after)) {
      refuseIssues(await leftBehind(tx, workspaceId, row.id, givenHeaders(after)));
    }
    return { before, after };
  }
  const planned = await edited(db());
  const moves = serverOf(planned.before) !== serverOf(planned.after);
  const listings = moves ? await discoverListings(workspaceId, planned.after) : [];
  return changeWorkspace(workspaceId, async (change) => {
    const { before, after } = await edited(change.tx);
    if (serverOf(before) !== serverOf(planned.before)) {
      throw new AppError("conflict", "Someone has just pointed this connection elsewhere. Look at it again.");
    }
    return putOne(change, actor, { connections: [after], listings });
  });
}

export const connectionChangesSchema = jsonObjectSchema.describe(
  "Keys of a connection in a manifest. Each replaces the stored one, and null removes it.",
);
export const updateConnectionSchema = z.strictObject({
  name: nameSchema,
  changes: connectionChangesSchema,
  edit: editSchema,
});

export async function updateConnection(
  actor: Actor,
  { name, changes, edit }: z.output<typeof updateConnectionSchema>,
): Promise<Change> {
  // A header is typed for the address that the form showed.
  const address = Object.values(changes.headers ?? {}).some(Boolean) ? ["baseUrl", "url", "runner"] : [];
  function edited(stored: ConnectionConfig): object {
    const sent = Object.entries({ ...(edit?.base ?? stored), ...changes }).filter(([, value]) => value !== null);
    return applyEdit(edit, Object.fromEntries(sent), stored, address);
  }
  return editConnection(actor, name, edited, { keepSecrets: edit !== undefined });
}

export async function deleteConnection(actor: Actor, { name }: ByName): Promise<void> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  await changeWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    const row = await findConnection(tx, workspaceId, name);
    const prechecked = [...(await loadKnownTools(tx, workspaceId)).values()]
      .filter(({ tool }) => tool.connection !== name && tool.precheck?.tool.startsWith(`${name}.`))
      .map(({ tool }) => `the precheck of ${tool.id}`);
    const reading = [...(await loadPolicies(tx, workspaceId)).values()]
      .filter(({ facts }) => facts?.some(({ read }) => read.startsWith(`${name}.`)))
      .map((policy) => `a fact of the policy ${policy.name}`);
    refuseIfUsed(name, [
      ...usersOfConnection(await loadCurrentAgents(tx, workspaceId), name),
      ...prechecked,
      ...reading,
    ]);
    await tx.connection.delete({ where: { id: row.id } });
    await tx.importedTool.deleteMany({ where: { connectionId: row.id } });
    await deleteSecrets(tx, { workspaceId, ownerId: row.id });
    recordChange(change, actor, { kind: "connection", id: row.id, name, before: connectionConfigOf(row) });
  });
}
