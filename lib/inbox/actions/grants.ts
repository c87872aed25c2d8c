import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { currentAuthority } from "@/lib/authority/authority";
import { clock } from "@/lib/base/clock";
import { AppError, invalidInput, notFound } from "@/lib/base/errors";
import { hashJson } from "@/lib/base/hash";
import { idSchema } from "@/lib/base/id-schemas";
import { newId } from "@/lib/base/ids";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { db } from "@/lib/db/client";
import type { Waker } from "@/lib/engine/wake";
import { grantUseOf, reviewApproval } from "@/lib/gate/approval";
import { changeWorkspace, type WorkspaceChange } from "@/lib/journal/change-workspace";
import type { Grant } from "@/lib/journal/events/calls";
import { boundsOf, covers, likenessOf } from "@/lib/state/grants";
import { type GrantView, grantView } from "../queries/grants";
import { addVote, inputHashSchema, onApproval } from "./on-approval";

export const grantRequestSchema = z.strictObject({
  inputHash: inputHashSchema,
  scope: z.enum(["run", "agent"]).describe("This run alone, or every run of its agent."),
  seconds: z.number().int().min(1).max(RUN_LIMITS.grantSeconds).default(86_400),
  sameArguments: z
    .array(z.string())
    .max(FIELD_LIMITS.grantArguments)
    .default([])
    .describe("Names of arguments that must have the values they have on this card."),
  noNewArguments: z
    .boolean()
    .optional()
    .describe("Covers no call with an argument, at any depth, that this card lacks."),
  releases: z
    .array(idSchema)
    .max(DASHBOARD_LIMITS.inboxShown)
    .optional()
    .describe("Of the approvals that already wait, it releases only these. By default, all that it covers."),
  maxUses: z
    .number()
    .int()
    .min(1)
    .max(FIELD_LIMITS.grantUses)
    .optional()
    .describe("This card's own call is one of them."),
});

export const createGrantSchema = grantRequestSchema.extend({ approvalId: idSchema });

async function storeGrant(
  { tx, record }: WorkspaceChange,
  actor: Actor,
  sessionId: string,
  grant: Grant,
): Promise<void> {
  const { id, tool, agentId, runId = null, expiresAt, maxUses = null, args = {} } = grant;
  await tx.grant.create({
    data: {
      id,
      workspaceId: actor.workspaceId,
      sessionId,
      document: JSON.stringify(grant),
      usesLeft: maxUses === null ? null : maxUses - 1,
      expiresAt: new Date(expiresAt),
      createdAt: clock.date(),
    },
  });
  // The arguments' values belong to a session, which can be erased. Its hash lets an export show that they are the granted ones.
  const after = { tool, agentId, runId, expiresAt, maxUses, sameArguments: Object.keys(args), hash: hashJson(grant) };
  record({ type: "grant.created", data: { by: authorOf(actor), target: { kind: "grant", id, name: tool }, after } });
}

/**
 * Votes for the call on a card and makes a grant for others like it, in one commit. The loop applies the grant to calls
 * that already wait.
 */
export async function createGrant(actor: Actor & Waker, input: z.output<typeof createGrantSchema>): Promise<GrantView> {
  requirePermission(actor, "decide");
  const id = newId("grt");
  await onApproval(actor, input, (unit, { call, approval, voter }) => {
    const { arguments: args } = call.frozen;
    const missing = input.sameArguments.find((name) => !Object.hasOwn(args, name));
    if (missing !== undefined)
      throw invalidInput([{ path: "sameArguments", message: `The call has no argument named ${missing}.` }]);
    const grant: Grant = {
      id,
      ...likenessOf(call, unit.scope.agent.id),
      ...boundsOf(args, input.sameArguments, input.noNewArguments),
      runId: input.scope === "run" ? unit.state.id : undefined,
      approvalId: approval.id,
      terms: approval.terms,
      grantedBy: voter.memberId,
      expiresAt: unit.now + input.seconds * 1000,
      maxUses: input.maxUses,
    };
    if (!call.judgement || !covers(grant, voter, call, call.judgement, grantUseOf(unit))) {
      throw new AppError(
        "conflict",
        "A grant stands for one vote. It cannot cover a call that needs more, is over a limit, was edited, or whose rule could not be evaluated.",
      );
    }
    if (!approval.votes.some(({ by }) => by.memberId === voter.memberId)) addVote(unit, actor, call, "approve");
    reviewApproval(unit, call, approval.terms);
    const waiting = input.releases && { at: unit.now, approvalIds: input.releases };
    unit.workspaceChange = (change): Promise<void> =>
      storeGrant(change, actor, unit.state.created.sessionId, { ...grant, waiting });
  });
  const rows = await db().grant.findMany({ where: { id } });
  return (await grantView(db(), await currentAuthority(actor.workspaceId), rows))[0] as GrantView;
}

export const revokeGrantSchema = z.strictObject({ grantId: idSchema });

/** Anyone who can stop the workspace can take a grant back. */
export async function revokeGrant(actor: Actor, { grantId: id }: z.output<typeof revokeGrantSchema>): Promise<void> {
  requirePermission(actor, "stop");
  await changeWorkspace(actor.workspaceId, async ({ tx, record }) => {
    const row = await tx.grant.findFirst({ where: { id, workspaceId: actor.workspaceId } });
    if (!row) throw notFound("That grant");
    if (row.revokedAt) return;
    await tx.grant.update({ where: { id }, data: { revokedAt: clock.date() } });
    const { tool } = JSON.parse(row.document) as Grant;
    record({ type: "grant.revoked", data: { by: authorOf(actor), target: { kind: "grant", id, name: tool } } });
  });
}
