import { z } from "zod";
import { clock } from "@/lib/base/clock";
import { isAppError } from "@/lib/base/errors";
import { asJson } from "@/lib/catalog/change";
import { connectionConfigOf, serverOf } from "@/lib/catalog/connections/connection-config";
import { discoverTools } from "@/lib/catalog/connections/discover";
import type { ToolListing } from "@/lib/catalog/connections/kinds/kind";
import { changedPins, describePins, withPins, writePins } from "@/lib/catalog/connections/pins";
import { loadConnections, loadRunners, toolsOfConnection } from "@/lib/catalog/tools/connection-tools";
import { recordEffects } from "@/lib/catalog/tools/effect-floors";
import { db } from "@/lib/db/client";
import type { Connection } from "@/lib/db/generated/client";
import { publish } from "@/lib/db/live";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import type { WorkspaceEvent } from "@/lib/journal/events/workspace";

export const refreshedSchema = z.object({
  added: z.array(z.string()).describe("New tools, which are held back until someone accepts them."),
  held: z.array(z.string()).describe("Tools that changed since the last check, and are now held back."),
  missing: z.array(z.string()),
  restored: z.array(z.string()).describe("Tools that are back to their accepted definition."),
});

export type Refreshed = z.output<typeof refreshedSchema>;

const UNCHANGED: Refreshed = { added: [], held: [], missing: [], restored: [] };

async function check({ id, workspaceId, ...row }: Connection): Promise<ToolListing[] | undefined> {
  async function note(checkFault: string | null): Promise<void> {
    const data = { checkedAt: clock.date(), checkFault, checkedCredential: row.credentialVersion };
    await db().connection.updateMany({ where: { id }, data });
    if (checkFault !== row.checkFault) publish(`workspace:${workspaceId}`, { changed: "configuration" });
  }
  try {
    const listings = await discoverTools(workspaceId, connectionConfigOf(row));
    if (listings) await note(null);
    return listings;
  } catch (error) {
    if (isAppError(error)) await note(error.message);
    throw error;
  }
}

/** Asks a connection's server for its tools, and holds back each one that differs from its pin. */
export async function refreshPins(asked: Connection, by: WorkspaceEvent["data"]["by"]): Promise<Refreshed> {
  const { id, workspaceId, name } = asked;
  const listings = await check(asked);
  if (!listings) return UNCHANGED;
  // Most checks find nothing, and need not pause the workspace's dispatches.
  const pins = await db().toolPin.findMany({ where: { connectionId: id } });
  if (changedPins(id, pins, listings, { accept: false }).length === 0) return UNCHANGED;

  return changeWorkspace(workspaceId, async ({ tx, record }) => {
    const [row] = await loadConnections(tx, workspaceId, name);
    if (row?.id !== id || serverOf(connectionConfigOf(row)) !== serverOf(connectionConfigOf(asked))) return UNCHANGED;
    const changed = changedPins(id, row.pins, listings, { accept: false });
    if (changed.length === 0) return UNCHANGED;
    await writePins(tx, id, changed);
    const tools = toolsOfConnection({ ...row, pins: withPins(row.pins, changed) }, await loadRunners(tx, workspaceId));
    await recordEffects(
      tx,
      workspaceId,
      tools.map(({ tool }) => tool),
    );
    const { before, after } = describePins(row.pins, changed);
    record({
      type: "connection.refreshed",
      data: { by, target: { kind: "connection", id, name }, before: asJson(before), after: asJson(after) },
    });

    const known = new Set(row.pins.map((pin) => pin.name));
    const refreshed = structuredClone(UNCHANGED);
    for (const pin of changed) {
      refreshed[pin.missing ? "missing" : !known.has(pin.name) ? "added" : pin.offered ? "held" : "restored"].push(
        pin.name,
      );
    }
    return refreshed;
  });
}
