import { hashJson } from "@/lib/base/hash";
import type { Transaction } from "@/lib/db/client";
import type { LiveTool } from "../authority-types";
import type { ConnectionConfig } from "../connections/connection-config";
import { loadConnections, toolsInTurns } from "./connection-tools";

const withoutQuery = (path: string): string => path.replace(/\?.*/s, "");

/** Remembers the HTTP reads that `next` is about to remove, or to point elsewhere. */
export async function retireReads(tx: Transaction, workspaceId: string, next: ConnectionConfig): Promise<void> {
  const [row] = await loadConnections(tx, workspaceId, next.name);
  if (row?.kind !== "http") return;
  const kept = new Map(
    next.kind === "http" ? next.tools.map(({ name, path }) => [name, next.baseUrl + withoutQuery(path)]) : [],
  );
  for (const { name, tool } of await toolsInTurns(row, new Map())) {
    if (tool.effect !== "read" || tool.route?.kind !== "http") continue;
    const route = { ...tool.route, path: withoutQuery(tool.route.path), fixed: {} };
    const address = route.baseUrl + route.path;
    if (kept.get(name) === address) continue;
    const id = { workspaceId, toolId: tool.id, key: hashJson(address) };
    const data = { tool: JSON.stringify({ ...tool, description: "", input: {}, route } satisfies LiveTool) };
    await tx.retiredRead.upsert({ where: { workspaceId_toolId_key: id }, create: { ...id, ...data }, update: data });
  }
}

export async function loadRetiredReads(tx: Transaction, workspaceId: string): Promise<LiveTool[]> {
  const rows = await tx.retiredRead.findMany({ where: { workspaceId }, orderBy: { key: "asc" } });
  return rows.map(({ tool }) => JSON.parse(tool) as LiveTool);
}
