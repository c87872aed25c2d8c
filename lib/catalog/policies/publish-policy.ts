import { type Actor, requirePermission } from "@/lib/access/actor";
import { workspaceSettingsSchema } from "@/lib/access/workspace-settings";
import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import type { Transaction } from "@/lib/db/client";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import { looseningsOf } from "@/lib/policy/loosens";
import type { PolicyDocument } from "@/lib/policy/types";
import { type Change, recordChange, sameJson } from "../change";
import { WORKSPACE_POLICY } from "../names";

/** Where a policy's name stands. A deleted policy has version 0 and no document, and keeps its past versions. */
export interface StoredPolicy {
  id?: string;
  version: number;
  lastVersion: number;
  document?: PolicyDocument;
}

export async function readStoredPolicy(tx: Transaction, workspaceId: string, name: string): Promise<StoredPolicy> {
  const row = await tx.policy.findUnique({
    where: { workspaceId_name: { workspaceId, name } },
    include: { versions: { orderBy: { version: "desc" }, take: 1 } },
  });
  const last = row?.versions[0];
  if (!row || !last) return { version: 0, lastVersion: 0 };
  const document = row.version > 0 ? (JSON.parse(last.document) as PolicyDocument) : undefined;
  return { id: row.id, version: row.version, lastVersion: last.version, document };
}

export async function reviewsLoosening(tx: Transaction, workspaceId: string): Promise<boolean> {
  const { settings } = await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId }, select: { settings: true } });
  return workspaceSettingsSchema.parse(settings).reviewLoosening ?? false;
}

/** Why a change needs a second person. Empty if it does not. */
export async function reasonsForReview(
  tx: Transaction,
  workspaceId: string,
  stored: StoredPolicy,
  document: PolicyDocument,
): Promise<string[]> {
  return (await reviewsLoosening(tx, workspaceId)) ? looseningsOf(stored.document, document) : [];
}

/** Writes the next version. Only `putPolicy`, and the approval of a proposal, may call this. */
export async function writeVersion(
  change: WorkspaceChange,
  actor: Actor,
  stored: StoredPolicy,
  document: PolicyDocument,
): Promise<Change> {
  const { workspaceId } = actor;
  const { name } = document;
  if (name === WORKSPACE_POLICY) requirePermission(actor, "loosen");
  const id = stored.id ?? newId("pol");
  const versionId = newId("polv");
  const version = stored.lastVersion + 1;
  await change.tx.policy.upsert({ where: { id }, create: { id, workspaceId, name, version }, update: { version } });
  await change.tx.policyVersion.create({
    data: {
      id: versionId,
      policyId: id,
      version,
      document: JSON.stringify(document),
      createdBy: actor.email,
      createdAt: clock.date(),
    },
  });
  return recordChange(change, actor, {
    kind: "policy",
    id,
    name,
    version,
    versionId,
    before: stored.document,
    after: document,
  });
}

/** Publishes a checked policy as a new version, unless it is the current one or needs a second person. */
export async function putPolicy(change: WorkspaceChange, actor: Actor, document: PolicyDocument): Promise<Change> {
  const { name } = document;
  const stored = await readStoredPolicy(change.tx, actor.workspaceId, name);
  if (sameJson(stored.document, document))
    return { kind: "policy", name, action: "unchanged", version: stored.version };
  const [reason] = await reasonsForReview(change.tx, actor.workspaceId, stored, document);
  if (reason) {
    throw new AppError(
      "conflict",
      `This change to the policy "${name}" needs a second person. ${reason} Propose it on the Policies page or with PUT /api/v1/policies/${name}, and try again once it is approved.`,
    );
  }
  return writeVersion(change, actor, stored, document);
}
