import { z } from "zod";
import { type Actor, authorOf, can, requirePermission } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { AppError, notFound } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { db } from "@/lib/db/client";
import { changeWorkspace, type WorkspaceChange } from "@/lib/journal/change-workspace";
import { looseningsOf } from "@/lib/policy/loosens";
import { policySchema } from "@/lib/policy/schema";
import type { PolicyDocument } from "@/lib/policy/types";
import { currentAuthority } from "../authority";
import { asJson } from "../change";
import { WORKSPACE_POLICY } from "../names";
import { readStoredPolicy, type StoredPolicy, writeVersion } from "./publish-policy";

export const proposalSchema = z.object({
  id: z.string(),
  policy: policySchema,
  baseVersion: z.number(),
  proposedBy: z.string(),
  createdAt: z.iso.datetime(),
  loosenings: z.array(z.string()),
  cannotApprove: z.string().nullable().describe("Why the caller cannot approve it, if so."),
});

export type Proposal = z.output<typeof proposalSchema>;

/** Replaces this member's earlier proposal for the policy with a new id, so that nobody approves text they never saw. */
export async function propose(
  { tx, record }: WorkspaceChange,
  actor: Actor,
  stored: StoredPolicy,
  document: PolicyDocument,
): Promise<string> {
  const { workspaceId, memberId: proposerId } = actor;
  const { name } = document;
  await tx.policyProposal.deleteMany({ where: { workspaceId, name, proposerId } });
  if ((await tx.policyProposal.count({ where: { workspaceId } })) >= POLICY_LIMITS.proposals) {
    throw new AppError(
      "conflict",
      `${POLICY_LIMITS.proposals} proposals are waiting already. Decide some of them first.`,
    );
  }
  const id = newId("prop");
  await tx.policyProposal.create({
    data: {
      id,
      workspaceId,
      name,
      proposerId,
      proposedBy: actor.email,
      document: JSON.stringify(document),
      baseVersion: stored.version,
      createdAt: clock.date(),
    },
  });
  const before = stored.document && asJson(stored.document);
  record({
    type: "proposal.made",
    data: {
      by: authorOf(actor),
      target: { kind: "proposal", id, name },
      ...(before && { before }),
      after: asJson(document),
    },
  });
  return id;
}

function objection(
  actor: Actor,
  row: { name: string; proposerId: string; baseVersion: number },
  version: number,
): AppError | undefined {
  if (actor.kind !== "person") return new AppError("forbidden", "Only a person can approve a proposal.");
  if (row.proposerId === actor.memberId) return new AppError("forbidden", "Someone else must approve your proposal.");
  if (row.name === WORKSPACE_POLICY && !can(actor, "loosen")) {
    return new AppError("forbidden", "Only an owner can approve a change to the workspace policy.");
  }
  if (!can(actor, "configure")) return new AppError("forbidden", "Only a builder or an owner can approve a proposal.");
  if (row.baseVersion === version) return undefined;
  return new AppError("conflict", "The policy has changed since this was proposed, so it must be proposed again.");
}

/** Oldest first. */
export async function listProposals(actor: Actor): Promise<Proposal[]> {
  requirePermission(actor, "read");
  const { policies } = await currentAuthority(actor.workspaceId);
  const rows = await db().policyProposal.findMany({
    where: { workspaceId: actor.workspaceId },
    orderBy: { id: "asc" },
  });
  return rows.map((row) => {
    const policy = JSON.parse(row.document) as PolicyDocument;
    const current = policies.get(row.name);
    return {
      id: row.id,
      policy,
      baseVersion: row.baseVersion,
      proposedBy: row.proposedBy,
      createdAt: row.createdAt.toISOString(),
      loosenings: looseningsOf(current, policy),
      cannotApprove: objection(actor, row, current?.version ?? 0)?.message ?? null,
    };
  });
}

export const decideProposalSchema = z.strictObject({
  id: z.string().regex(/^\w{1,100}$/),
  decision: z.enum(["approve", "reject"]),
});

/** Approving publishes it. The proposer may only reject it. */
export async function decideProposal(
  actor: Actor,
  { id, decision }: z.output<typeof decideProposalSchema>,
): Promise<void> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  await changeWorkspace(workspaceId, async (change) => {
    const row = await change.tx.policyProposal.findFirst({ where: { id, workspaceId } });
    if (!row) throw notFound("That proposal");
    const stored = await readStoredPolicy(change.tx, workspaceId, row.name);
    const refusal = decision === "approve" && objection(actor, row, stored.version);
    if (refusal) throw refusal;
    await change.tx.policyProposal.delete({ where: { id } });
    change.record({
      type: decision === "approve" ? "proposal.approved" : "proposal.rejected",
      data: {
        by: authorOf(actor),
        target: { kind: "proposal", id, name: row.name },
        before: { proposedBy: row.proposedBy },
      },
    });
    if (decision === "approve") await writeVersion(change, actor, stored, JSON.parse(row.document) as PolicyDocument);
  });
}
