import { z } from "zod";
import { type Actor, authorOf, can, requirePermission, type Role } from "@/lib/access/actor";
import { AppError, notFound } from "@/lib/base/errors";
import { db } from "@/lib/db/client";
import type { Proposal as ProposalRow } from "@/lib/db/generated/client";
import { changeWorkspace, type WorkspaceChange } from "@/lib/journal/change-workspace";
import { looseningsOf } from "@/lib/policy/loosens";
import { policySchema } from "@/lib/policy/schema";
import type { PolicyDocument } from "@/lib/policy/types";
import { currentAuthority } from "@/lib/authority/authority";
import type { Authority } from "@/lib/catalog/authority-types";
import { type Change, changeSchema, sameJson } from "@/lib/catalog/change";
import { writeEdit } from "./write/edit";
import { documentOf } from "./policies/read-policies";
import { hashOfLoosenings } from "./review/list-loosenings";
import { looseningsBetween } from "./review/loosenings";
import { loadPermitted } from "./review/permitted";
import { deleteProposal, editOf, hashOfReplaced, isOwnersAlone, madeAmong } from "./review/stored-proposal";

export const proposalSchema = z.object({
  id: z.string(),
  subject: z.string().describe("What it changes, in words."),
  changes: z.array(changeSchema),
  proposedBy: z.string(),
  createdAt: z.iso.datetime(),
  loosenings: z.array(z.string()),
  cannotApprove: z.string().nullable().describe("Why the caller cannot approve it, if so."),
});
export type Proposal = z.output<typeof proposalSchema>;

export const policyProposalSchema = proposalSchema.extend({ policy: policySchema, baseVersion: z.number() });
export type PolicyProposal = z.output<typeof policyProposalSchema>;

type Listed = Omit<ProposalRow, "edit">;

const changesOf = (row: Listed): Change[] => JSON.parse(row.changes) as Change[];

/** What approving would do is no longer what the proposal shows. */
const outdated = (): AppError =>
  new AppError("conflict", "The configuration has changed since this was proposed, so it must be proposed again.");

function objection(actor: Actor, row: Listed, reviewLoosening = false): AppError | undefined {
  const refusal = (message: string): AppError => new AppError("forbidden", message);
  if (actor.kind !== "person") return refusal("Only a person can approve a proposal.");
  if (!can(actor, "configure")) return refusal("Only a builder or an owner can approve a proposal.");
  // An owner who could make the change alone needs nobody, such as when it came from their narrowed token.
  if (row.proposerId === actor.memberId && (reviewLoosening || !can(actor, "loosen")))
    return refusal("Someone else must approve your proposal.");
  if (isOwnersAlone(changesOf(row)) && !can(actor, "loosen"))
    return refusal("Only an owner can approve a change to the workspace policy.");
  return undefined;
}

/** Enough for a list. Approving compares everything. */
function hasMoved({ kind, name, action, before }: Change, { policies, agents }: Authority): boolean {
  const policy = policies.get(name);
  if (kind === "policy") return !sameJson(before ?? null, policy ? documentOf(policy) : null);
  if (kind !== "agent") return false;
  const agent = [...agents.values()].find((it) => it.name === name);
  if (action === "restored") return !agent?.archived;
  return !sameJson(before ?? null, agent ? { ...agent.config, exposed: [...agent.exposed] } : null);
}

/** Oldest first. */
export async function listProposals(actor: Actor): Promise<Proposal[]> {
  requirePermission(actor, "read");
  const { workspaceId } = actor;
  const authority = await currentAuthority(workspaceId);
  const rows = await db().proposal.findMany({ where: { workspaceId }, omit: { edit: true }, orderBy: { id: "asc" } });
  return rows.map((row) => {
    const { id, subject, proposedBy, loosenings } = row;
    const changes = changesOf(row);
    const moved = changes.some((change) => hasMoved(change, authority));
    const refusal = moved ? outdated() : objection(actor, row, authority.settings.reviewLoosening);
    const createdAt = row.createdAt.toISOString();
    return { id, subject, changes, proposedBy, createdAt, loosenings, cannotApprove: refusal?.message ?? null };
  });
}

/** Those that change one policy and nothing else. */
export async function listPolicyProposals(actor: Actor): Promise<PolicyProposal[]> {
  return (await listProposals(actor)).flatMap((proposal) => {
    const [change, ...others] = proposal.changes;
    if (change?.kind !== "policy" || others.length > 0) return [];
    const [before, policy] = [change.before, change.after] as unknown as [PolicyDocument | undefined, PolicyDocument];
    const loosenings = proposal.loosenings.length > 0 ? proposal.loosenings : looseningsOf(before, policy);
    return { ...proposal, loosenings, policy, baseVersion: before ? (change.version ?? 1) - 1 : 0 };
  });
}

export const decideProposalSchema = z.strictObject({
  id: z.string().regex(/^\w{1,100}$/),
  decision: z.enum(["approve", "reject"]),
});

/** The change stays its proposer's, so that a trigger in it starts runs in their name and not the approver's. */
async function proposerOf(
  { tx }: WorkspaceChange,
  { workspaceId, proposerId, proposedBy }: ProposalRow,
): Promise<Actor> {
  const member = await tx.member.findFirst({ where: { id: proposerId, workspaceId, removedAt: null } });
  const [roles, groups] = [(member?.roles ?? []) as Role[], member?.groups ?? []];
  const proposer: Actor = { kind: "person", workspaceId, memberId: proposerId, email: proposedBy, roles, groups };
  if (can(proposer, "configure")) return proposer;
  throw new AppError("conflict", `${proposedBy} can no longer change the configuration, so this cannot be approved.`);
}

async function approve(change: WorkspaceChange, actor: Actor, row: ProposalRow): Promise<void> {
  const { tx } = change;
  const before = await loadPermitted(tx, row.workspaceId);
  const refusal = objection(actor, row, before.settings.reviewLoosening);
  if (refusal) throw refusal;
  const { replaced, loosened, ...edit } = await editOf(tx, row);
  if (replaced && replaced !== (await hashOfReplaced(tx, row.workspaceId, changesOf(row)))) throw outdated();
  const made = madeAmong(await writeEdit(change, await proposerOf(change, row), edit));
  const difference = (changes: Change[]): object[] => changes.map(({ version: _version, ...rest }) => rest);
  const shown = new Set(row.loosenings);
  const loosenings = shown.size > 0 ? await looseningsBetween(before, await loadPermitted(tx, row.workspaceId)) : [];
  const asProposed = loosenings.every((it) => shown.has(it)) || loosened === (await hashOfLoosenings(loosenings));
  if (!sameJson(difference(made), difference(changesOf(row))) || !asProposed) throw outdated();
}

/** Approving applies exactly the difference that the proposal shows, or nothing. Its proposer may only reject it. */
export async function decideProposal(
  actor: Actor,
  { id, decision }: z.output<typeof decideProposalSchema>,
): Promise<void> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  await changeWorkspace(workspaceId, async (change) => {
    const row = await change.tx.proposal.findFirst({ where: { id, workspaceId } });
    if (!row) throw notFound("That proposal");
    change.record({
      type: decision === "approve" ? "proposal.approved" : "proposal.rejected",
      data: {
        by: authorOf(actor),
        target: { kind: "proposal", id, name: row.subject },
        before: { proposedBy: row.proposedBy },
      },
    });
    if (decision === "approve") await approve(change, actor, row);
    await deleteProposal(change.tx, row);
  });
}
