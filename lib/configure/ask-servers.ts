// What an apply asks of its connections' servers. It needs the answer only of one that it changes.
import pLimit from "p-limit";
import { readSecrets } from "@/lib/access/secrets";
import { AppError, type FieldIssue, invalidInput, isAppError } from "@/lib/base/errors";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { RECHECK_TOOLS_MS } from "@/lib/base/limits/operations";
import { LINK_LIMITS } from "@/lib/base/limits/runners";
import { log } from "@/lib/base/log";
import {
  type ConnectionConfig,
  connectionConfigOf,
  kindOf,
  serverOf,
} from "@/lib/catalog/connections/connection-config";
import { discoverListings, discoverTools, type Listings } from "@/lib/catalog/connections/discover";
import { givenHeaders } from "@/lib/catalog/connections/headers";
import { changedPins } from "@/lib/catalog/connections/pins";
import { separateEmbedded } from "@/lib/catalog/embedded-secrets";
import { db, type Transaction } from "@/lib/db/client";
import type { Connection } from "@/lib/db/generated/client";
import type { Manifest } from "@/lib/manifest/manifest";

export interface Unchecked {
  connection: string;
  reason: string;
}

async function isSameServer(row: Connection, given: ConnectionConfig): Promise<boolean> {
  const stored = await readSecrets(db(), { workspaceId: row.workspaceId, ownerId: row.id });
  const embedded = separateEmbedded(given, stored);
  const secrets = Object.entries({ ...givenHeaders(given), ...embedded.given });
  return (
    serverOf(embedded.config) === serverOf(connectionConfigOf(row)) &&
    // Taking a credential away must work whatever the server says to that.
    secrets.every(([name, value]) => !value || value === stored[name])
  );
}

/** The stored connections that a manifest leaves at their server, with no new credential. */
export async function findSettled(workspaceId: string, { connections }: Manifest): Promise<Connection[]> {
  const asked = new Map(connections.filter((config) => kindOf(config).discover).map((it) => [it.name, it]));
  if (asked.size === 0) return [];
  const where = { workspaceId, name: { in: [...asked.keys()] } };
  const settled: Connection[] = [];
  for (const row of await db().connection.findMany({ where, orderBy: { name: "asc" } })) {
    const given = asked.get(row.name);
    if (given && (await isSameServer(row, given))) settled.push(row);
  }
  return settled;
}

/** Under the workspace's lock. Otherwise a connection could be saved with the pins of another server. */
export async function requireStillSettled(tx: Transaction, settled: Connection[]): Promise<void> {
  if (settled.length === 0) return;
  const rows = await tx.connection.findMany({ where: { id: { in: settled.map(({ id }) => id) } } });
  const servers = new Map(rows.map((row) => [row.id, serverOf(connectionConfigOf(row))]));
  const moved = settled.find((row) => servers.get(row.id) !== serverOf(connectionConfigOf(row)));
  if (moved) throw new AppError("conflict", `Someone has just changed the connection ${moved.name}. Apply again.`);
}

/** What the servers of the other connections list. If one does not say, nothing can be applied. */
export async function discoverChanged(
  workspaceId: string,
  manifest: Manifest,
  settled: Connection[],
): Promise<Listings> {
  const skipped = new Set(settled.map(({ name }) => name));
  const issues: FieldIssue[] = [];
  const listings = await pLimit(CATALOG_LIMITS.parallelDiscoveries).map(manifest.connections, async (config, index) => {
    if (issues.length > 0 || skipped.has(config.name)) return [];
    return discoverListings(workspaceId, config).catch((error: unknown) => {
      if (!isAppError(error)) throw error;
      issues.push({ path: `connections[${index}]`, message: error.message + leftUndone(manifest, config.name) });
      return [];
    });
  });
  if (issues.length > 0) throw invalidInput(issues);
  return listings.flat();
}

function leftUndone({ policies, agents, connections }: Manifest, name: string): string {
  if (policies.length + agents.length + connections.length === 1) return "";
  return ` Nothing was applied, so whatever this manifest tightens is not in force. To apply the rest now, leave out its change to ${name}.`;
}

/** Asks all at once, and waits only a moment. An `ask` that takes longer goes on, and its answer is left out. */
export async function askBriefly<Answer>(
  settled: Connection[],
  ask: (row: Connection) => Promise<Answer[]>,
  patienceMs = RECHECK_TOOLS_MS,
): Promise<{ answers: Answer[]; unchecked: Unchecked[] }> {
  const answers: Answer[] = [];
  const silent = `Its server did not answer within ${patienceMs / 1000} s.`;
  const reasons = new Map(settled.map(({ name }) => [name, silent]));
  const asking = pLimit(CATALOG_LIMITS.parallelDiscoveries).map(settled, async (row) => {
    try {
      answers.push(...(await ask(row)));
      reasons.delete(row.name);
    } catch (err) {
      if (!isAppError(err)) log.warn({ err, connection: row.id }, "Tools could not be refreshed");
      reasons.set(row.name, isAppError(err) ? err.message : "Reins could not check it.");
    }
  });
  const patience = Promise.withResolvers<void>();
  const timer = setTimeout(patience.resolve, patienceMs);
  await Promise.race([asking, patience.promise]);
  clearTimeout(timer);
  return { answers: [...answers], unchecked: [...reasons].map(([connection, reason]) => ({ connection, reason })) };
}

/**
 * For a manifest that was refused, and may name a tool that a server has begun to list. It cannot be applied without
 * the servers that its faults name, so those get the time of a new connection.
 */
export async function askAboutFaults(settled: Connection[], { message, issues }: AppError): Promise<Listings> {
  const faults = [message, ...issues.map((issue) => issue.message)].join("\n");
  const isNamed = ({ name }: Connection): boolean => faults.includes(`${name}.`) || faults.includes(`"${name}"`);
  const list = (row: Connection): Promise<Listings> => discoverListings(row.workspaceId, connectionConfigOf(row));
  const others = settled.filter((row) => !isNamed(row));
  const asked = [askBriefly(settled.filter(isNamed), list, LINK_LIMITS.lookupMs), askBriefly(others, list)];
  return (await Promise.all(asked)).flatMap(({ answers }) => answers);
}

/** The tools that a check of this connection would newly hold back. It writes nothing. */
export async function wouldHold(row: Connection): Promise<string[]> {
  const listings = await discoverTools(row.workspaceId, connectionConfigOf(row));
  if (!listings) return [];
  const pins = await db().toolPin.findMany({ where: { connectionId: row.id } });
  const held = changedPins(row.id, pins, listings, { accept: false }).filter((pin) => pin.offered && !pin.missing);
  return held.map(({ name }) => `${row.name}.${name}`);
}
