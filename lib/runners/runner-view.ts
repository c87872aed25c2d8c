import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { notFound } from "@/lib/base/errors";
import { type Page, type PageQuery, toPage } from "@/lib/base/page";
import { db } from "@/lib/db/client";
import type { Runner } from "@/lib/db/generated/client";
import { type Offer, offerSchema } from "@/lib/environments/runner/offer";
import { connectionConfigOf } from "@/lib/catalog/connections/connection-config";
import { isFinishing, isOnline } from "@/lib/catalog/runners/presence";

export const runnerViewSchema = z.object({
  id: z.string(),
  name: z.string(),
  status: z.enum(["online", "offline", "new", "revoked"]).describe("A new runner has never connected."),
  finishing: z.boolean().optional().describe("Set on an offline runner that is stopping, and still has calls."),
  local: z.boolean().describe("Started by `reins start`, on the server's own machine."),
  lastSeenAt: z.string().nullable(),
  pairingExpiresAt: z.string().nullable().describe("Set while its pairing code has not been used."),
  offer: offerSchema.nullable().describe("What its command line allows, as it last announced."),
  connections: z.array(z.object({ name: z.string(), kind: z.string(), server: z.string().optional() })),
});
export type RunnerView = z.output<typeof runnerViewSchema>;

export function offerOf({ offer }: Pick<Runner, "offer">): Offer | null {
  return offer === null ? null : offerSchema.parse(JSON.parse(offer));
}

async function viewsOf(workspaceId: string, runners: Runner[]): Promise<RunnerView[]> {
  const rows = await db().connection.findMany({ where: { workspaceId }, orderBy: { name: "asc" } });
  const connections = Map.groupBy(rows.map(connectionConfigOf), (config) => config.runner);
  return runners.map((runner) => ({
    id: runner.id,
    name: runner.name,
    status: runner.revokedAt ? "revoked" : isOnline(runner) ? "online" : runner.offer ? "offline" : "new",
    ...(isFinishing(runner) && { finishing: true }),
    local: runner.local,
    lastSeenAt: (runner.lastSeenAt ?? runner.leftAt)?.toISOString() ?? null,
    pairingExpiresAt: runner.pairingExpiresAt?.toISOString() ?? null,
    offer: offerOf(runner),
    connections: (connections.get(runner.name) ?? []).map((config) => ({
      name: config.name,
      kind: config.kind,
      ...("server" in config && { server: config.server }),
    })),
  }));
}

export async function listRunners(actor: Actor, { limit, cursor }: PageQuery): Promise<Page<RunnerView>> {
  requirePermission(actor, "read");
  const { workspaceId } = actor;
  const runners = await db().runner.findMany({
    where: { workspaceId, ...(cursor && { id: { gt: cursor } }) },
    orderBy: { id: "asc" },
    take: limit + 1,
  });
  return toPage(await viewsOf(workspaceId, runners), limit, ({ id }) => id);
}

export async function getRunner(actor: Actor, { name }: { name: string }): Promise<RunnerView> {
  requirePermission(actor, "read");
  const { workspaceId } = actor;
  const [view] = await viewsOf(workspaceId, await db().runner.findMany({ where: { workspaceId, name } }));
  if (!view) throw notFound("The runner");
  return view;
}
