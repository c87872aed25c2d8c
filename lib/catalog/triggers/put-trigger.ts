import type { Actor } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import { type Change, recordChange, refuseIssues, sameJson } from "../change";
import { putCredentials } from "../credentials";
import { nextFiring, type TriggerConfig, type TriggerInput, triggerConfigOf } from "./trigger-config";

/** Whoever changes a trigger becomes its owner, so that nobody's name stands for what someone else set up. */
export async function putTrigger(
  change: WorkspaceChange,
  actor: Actor,
  input: TriggerInput,
  path: string,
): Promise<Change> {
  const { tx } = change;
  const { workspaceId } = actor;
  const {
    secret = input.kind === "webhook" ? undefined : null,
    ...config
  }: TriggerConfig & { secret?: string | null } = input;
  const { name, agent } = config;
  const row = await tx.trigger.findUnique({ where: { workspaceId_name: { workspaceId, name } } });
  const id = row?.id ?? newId("trg");
  const before = row ? triggerConfigOf(row) : undefined;
  const secrets = await putCredentials(tx, workspaceId, id, { given: { secret }, discard: false });
  const published = await tx.agent.count({ where: { workspaceId, name: agent, version: { gt: 0 } } });
  refuseIssues([
    ...(published ? [] : [{ path: `${path}.agent`, message: `There is no published agent named "${agent}".` }]),
    ...(config.kind === "webhook" && !secrets.after.secrets
      ? [{ path: `${path}.secret`, message: "A webhook needs a secret." }]
      : []),
  ]);
  // An error may be that its owner has left, which saving it again mends.
  if (sameJson(before, config) && secrets.changed.length === 0 && (!row?.lastError || row.ownerId === actor.memberId)) {
    return { kind: "trigger", name, action: "unchanged" };
  }

  const nextAt = config.kind === "schedule" && !config.paused ? nextFiring(config, clock.date()) : null;
  const data = { config: JSON.stringify(config), ownerId: actor.memberId, nextAt, lastError: null };
  await tx.trigger.upsert({ where: { id }, create: { id, workspaceId, name, ...data }, update: data });
  return recordChange(change, actor, {
    kind: "trigger",
    id,
    name,
    before: before && { ...before, ...secrets.before },
    after: { ...config, ...secrets.after },
  });
}
