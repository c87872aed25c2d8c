import pLimit from "p-limit";
import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { isAppError } from "@/lib/base/errors";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { log } from "@/lib/base/log";
import { db } from "@/lib/db/client";
import type { Job } from "@/lib/db/jobs";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import type { ByName } from "@/lib/catalog/names";
import { putEdit } from "../review/put-edit";
import { type Refreshed, refreshPins } from "../write/refresh-pins";
import { toolAddressSchema } from "./write-tools";
import { findConnection } from "./write-connections";

export async function refreshConnection(actor: Actor, { name }: ByName): Promise<Refreshed> {
  requirePermission(actor, "configure");
  return refreshPins(await findConnection(db(), actor.workspaceId, name), authorOf(actor));
}

export const refreshToolsJob: Job = {
  name: "refresh-tools",
  cron: "*/10 * * * *",
  retries: 0,
  async run(_data, { signal }) {
    // Those checked longest ago go first, so that a round which runs out of time leaves none behind for good.
    const due = await db().connection.findMany({
      where: { checkedAt: { not: null } },
      orderBy: { checkedAt: "asc" },
      select: { id: true },
    });
    await pLimit(CATALOG_LIMITS.parallelDiscoveries).map(due, async ({ id }) => {
      if (signal.aborted) return;
      const row = await db().connection.findUnique({ where: { id } });
      if (!row) return;
      // A server's own fault is noted on its connection, where people see it.
      await refreshPins(row, "reins").catch(
        (err: unknown) => isAppError(err) || log.warn({ err, connection: id }, "Tools could not be refreshed"),
      );
    });
  },
};

export const acceptToolSchema = toolAddressSchema.extend({
  hash: z.string().max(FIELD_LIMITS.reviewedHashChars).describe("The `offered.hash` that was reviewed."),
});

/** Pins a held tool's definition, provided that it is still the one that the person read. */
export async function acceptTool(actor: Actor, acceptance: z.output<typeof acceptToolSchema>): Promise<void> {
  requirePermission(actor, "configure");
  await changeWorkspace(actor.workspaceId, (change) => putEdit(change, actor, { acceptance }));
}
