import type { RunnerChoice } from "@/components/connections/connection-kinds";
import type { Actor } from "@/lib/access/actor";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { firstItems } from "@/lib/base/page";
import { listRunners } from "@/lib/runners/runner-view";

export async function runnerChoices(actor: Actor): Promise<RunnerChoice[]> {
  const data = await Array.fromAsync(
    firstItems({ limit: FIELD_LIMITS.pageItems }, (query) => listRunners(actor, query)),
  );
  return data
    .filter(({ status }) => status !== "revoked")
    .map(({ name, offer }) => ({ name, servers: offer?.servers.map((server) => server.name) ?? [] }));
}
