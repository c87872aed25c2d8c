import { type Actor, can } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import type { EditContext } from "@/lib/catalog/mask-config";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import type { LiveTool } from "@/lib/catalog/authority-types";
import { type Change, recordChange, refuseIssues, sameJson, under } from "@/lib/catalog/change";
import { putSecrets } from "./put-secrets";
import { type ConnectionRow, loadConnections, loadRunners, toolsInTurns } from "@/lib/catalog/tools/connection-tools";
import { guardEffects, guardMethod, recordEffects } from "@/lib/catalog/tools/effect-floors";
import { checkOverrides } from "./check-overrides";
import { type ConnectionConfig, connectionConfigOf, originOf } from "@/lib/catalog/connections/connection-config";
import { givenHeaders } from "@/lib/catalog/connections/headers";
import type { ToolListing } from "@/lib/catalog/connections/kinds/kind";
import { changedPins, describePins, withPins, writePins } from "@/lib/catalog/connections/pins";

interface ConnectionToPut extends Required<EditContext> {
  input: ConnectionConfig;
  /** What its server lists now. Without it the pins stay as they are. */
  listings: ToolListing[] | undefined;
}

export async function putConnection(
  change: WorkspaceChange,
  actor: Actor,
  { input, listings, path, incoming }: ConnectionToPut,
): Promise<Change> {
  const { tx } = change;
  const { workspaceId } = actor;
  const { headers: _secret, ...written } = input;
  const { name, kind, runner } = written;
  const runners = await loadRunners(tx, workspaceId);
  if (runner !== undefined && !runners.has(runner)) {
    refuseIssues(under(path, [{ path: "runner", message: `There is no runner named "${runner}".` }]));
  }

  const [row] = await loadConnections(tx, workspaceId, name);
  const id = row?.id ?? newId("con");
  const before = row && connectionConfigOf(row);
  const { config, secrets } = await putSecrets(tx, { workspaceId, ownerId: id }, written, {
    given: givenHeaders(input),
    discard: before !== undefined && originOf(before) !== originOf(written),
    path,
    incoming,
  });
  // Pins describe one kind of server, and mean nothing to another.
  const pins = row?.kind === kind ? row.pins : [];
  const isKnown = before?.kind === kind && originOf(before) === originOf(config);
  const repinned = listings ? changedPins(id, pins, listings, { accept: !isKnown }) : [];
  if (row && listings)
    await tx.connection.update({ where: { id }, data: { checkedAt: clock.date(), checkFault: null } });
  if (sameJson(before, config) && secrets.changed.length === 0 && repinned.length === 0) {
    return { kind: "connection", name, action: "unchanged" };
  }

  const credentialVersion = row
    ? row.credentialVersion + Math.min(secrets.changed.length, 1)
    : await firstCredentialVersion(change, workspaceId);
  const data = {
    kind,
    config: JSON.stringify(config),
    credentialVersion,
    ...(listings && { checkedAt: clock.date(), checkedCredential: credentialVersion }),
  };
  const saved = await tx.connection.upsert({ where: { id }, create: { id, workspaceId, name, ...data }, update: data });
  if (row && row.kind !== kind) await tx.toolPin.deleteMany({ where: { connectionId: id } });
  await writePins(tx, id, repinned);

  const toolsOf = async (of: ConnectionRow): Promise<LiveTool[]> =>
    (await toolsInTurns(of, runners)).map(({ tool }) => tool);
  const pinned = { ...saved, pins: withPins(pins, repinned) };
  const tools = await toolsOf(pinned);
  refuseIssues(under(path, checkOverrides(config, before, tools)));
  // What its kind gives it, before the configuration has a say.
  const bare = { ...pinned, config: JSON.stringify({ ...config, tools: [], effects: {} }) };
  await guardEffects(tx, actor, { before: row ? await toolsOf(row) : [], after: tools, given: await toolsOf(bare) });
  guardMethod(actor, secrets.changed);
  await recordEffects(tx, workspaceId, tools, { lower: can(actor, "loosen") });

  const listed = describePins(pins, repinned);
  return recordChange(change, actor, {
    kind: "connection",
    id,
    name,
    before: before && { ...before, ...secrets.before, ...listed.before },
    after: { ...config, ...secrets.after, ...listed.after },
  });
}

/** Above any that a deleted connection of the same name had, so that no approval carries over to a new credential. */
async function firstCredentialVersion({ tx }: WorkspaceChange, id: string): Promise<number> {
  return (await tx.workspace.findUniqueOrThrow({ where: { id } })).authorityVersion + 1;
}
