import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { AppError, invalidInput, notFound } from "@/lib/base/errors";
import { hashJson } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { askingRules, covers, grantUseOf } from "@/lib/gate/grants";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import type { Grant } from "@/lib/journal/events/calls";
import { type GrantView, grantView } from "../queries/grants";
import { idSchema } from "../queries/ids";
import { inputHashSchema, onCard } from "./on-card";

export const grantRequestSchema = z.strictObject({
  inputHash: inputHashSchema,
  scope: z.enum(["run", "agent"]).describe("This run alone, or every run of its agent."),
  seconds: z.number().int().min(1).max(RUN_LIMITS.grantSeconds).default(86_400),
  sameArguments: z
    .array(z.string())
    .max(FIELD_LIMITS.grantArguments)
    .default([])
    .describe("Names of arguments that must have the values they have on this card."),
  maxUses: z
    .number()
    .int()
    .min(1)
    .max(FIELD_LIMITS.grantUses)
    .optional()
    .describe("This card's own call is one of them."),
});

export const createGrantSchema = grantRequestSchema.extend({ approvalId: idSchema });

/** Says yes to the call on a card and to others like it. The loop applies the grant to calls that already wait. */
export async function createGrant(actor: Actor, input: z.output<typeof createGrantSchema>): Promise<GrantView> {
  const { workspaceId } = actor;
  const { grant, sessionId } = await onCard(
    actor,
    input,
    (draft, { call, voter }): { grant: Grant; sessionId: string } => {
      const { arguments: args, definition, target, runner, folder } = call.frozen;
      const missing = input.sameArguments.find((name) => !Object.hasOwn(args, name));
      if (missing !== undefined)
        throw invalidInput([{ path: "sameArguments", message: `The call has no argument named ${missing}.` }]);
      const made = {
        id: newId("grt"),
        tool: call.tool,
        definition,
        target,
        runner,
        folder,
        agentId: draft.scope.agent.id,
        runId: input.scope === "run" ? draft.state.id : undefined,
        args: Object.fromEntries(Object.entries(args).filter(([name]) => input.sameArguments.includes(name))),
        rules: call.judgement ? askingRules(call.judgement) : [],
        grantedBy: voter.memberId,
        expiresAt: draft.now + input.seconds * 1000,
        maxUses: input.maxUses,
      };
      if (call.judgement && covers(made, voter, call, call.judgement, grantUseOf(draft)))
        return { grant: made, sessionId: draft.state.created.sessionId };
      throw new AppError(
        "conflict",
        "A grant stands for one vote. It cannot cover a call that needs more, is over a limit, was edited, or whose rule could not be evaluated.",
      );
    },
  );
  return changeWorkspace(workspaceId, async ({ tx, record }) => {
    const { id, tool, agentId, runId = null, expiresAt, maxUses = null, args = {} } = grant;
    const row = await tx.grant.create({
      data: {
        id,
        workspaceId,
        sessionId,
        document: JSON.stringify(grant),
        usesLeft: maxUses,
        expiresAt: new Date(expiresAt),
      },
    });
    // The arguments' values belong to a session, which can be erased. Its hash lets an export show that they are the granted ones.
    const after = { tool, agentId, runId, expiresAt, maxUses, sameArguments: Object.keys(args), hash: hashJson(grant) };
    record({ type: "grant.created", data: { by: authorOf(actor), target: { kind: "grant", id, name: tool }, after } });
    return (await grantView(tx, [row]))[0] as GrantView;
  });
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
