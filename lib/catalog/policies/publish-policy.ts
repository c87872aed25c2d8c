import { type Actor, requirePermission } from "@/lib/access/actor";
import { newId } from "@/lib/base/ids";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import type { PolicyDocument } from "@/lib/policy/types";
import { type Change, recordChange, sameJson } from "../change";
import { WORKSPACE_POLICY } from "../names";

/** Publishes a checked policy as a new version, unless it is the current one. */
export async function putPolicy(change: WorkspaceChange, actor: Actor, document: PolicyDocument): Promise<Change> {
  const { workspaceId } = actor;
  const { name } = document;
  const row = await change.tx.policy.findUnique({
    where: { workspaceId_name: { workspaceId, name } },
    include: { versions: { orderBy: { version: "desc" }, take: 1 } },
  });
  const current = row?.versions[0];
  const before = current && (JSON.parse(current.document) as PolicyDocument);
  if (row && sameJson(before, document)) return { kind: "policy", name, action: "unchanged", version: row.version };
  if (name === WORKSPACE_POLICY) requirePermission(actor, "loosen");

  const id = row?.id ?? newId("pol");
  const versionId = newId("polv");
  const version = (row?.version ?? 0) + 1;
  await change.tx.policy.upsert({ where: { id }, create: { id, workspaceId, name, version }, update: { version } });
  await change.tx.policyVersion.create({
    data: { id: versionId, policyId: id, version, document: JSON.stringify(document), createdBy: actor.email },
  });
  return recordChange(change, actor, { kind: "policy", id, name, version, versionId, before, after: document });
}
