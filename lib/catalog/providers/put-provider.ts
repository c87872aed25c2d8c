import type { Actor } from "@/lib/access/actor";
import { newId } from "@/lib/base/ids";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import { asJson, type Change, recordChange, sameJson } from "../change";
import { putCredentials } from "../credentials";
import { type ProviderConfig, providerConfigOf, type ProviderInput } from "./provider-config";

/** Without an address, the kind and region decide where the key is sent. */
export function originOfProvider({ baseUrl, kind, region }: Omit<ProviderConfig, "name" | "prices">): string {
  return baseUrl ? new URL(baseUrl).origin : `${kind} ${region ?? ""}`;
}

export async function putProvider(change: WorkspaceChange, actor: Actor, input: ProviderInput): Promise<Change> {
  const { workspaceId } = actor;
  const { name, kind, apiKey, accessKeyId, secretAccessKey, sessionToken, ...rest } = input;
  const config: ProviderConfig = { name, kind, ...rest };
  const row = await change.tx.provider.findUnique({ where: { workspaceId_name: { workspaceId, name } } });
  const id = row?.id ?? newId("prv");
  const before = row ? providerConfigOf(row) : undefined;
  const secrets = await putCredentials(change.tx, workspaceId, id, {
    given: { apiKey, accessKeyId, secretAccessKey, sessionToken },
    discard: before !== undefined && originOfProvider(before) !== originOfProvider(config),
  });
  if (sameJson(before, config) && secrets.changed.length === 0) return { kind: "provider", name, action: "unchanged" };

  const data = { kind, config: asJson(rest) };
  await change.tx.provider.upsert({ where: { id }, create: { id, workspaceId, name, ...data }, update: data });
  return recordChange(change, actor, {
    kind: "provider",
    id,
    name,
    before: before && { ...before, ...secrets.before },
    after: { ...config, ...secrets.after },
  });
}
