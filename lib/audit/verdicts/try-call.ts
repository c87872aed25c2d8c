import type { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { invalidInput } from "@/lib/base/errors";
import { nameSchema } from "@/lib/base/name-schemas";
import { currentAuthority } from "@/lib/catalog/authority";
import { policiesOf } from "@/lib/catalog/policies/agent-policies";
import { db } from "@/lib/db/client";
import { chargesFor } from "@/lib/policy/charges";
import { explain } from "@/lib/policy/explain";
import type { Explanation } from "@/lib/policy/explanation";
import { exampleCallSchema, policySchema } from "@/lib/policy/schema";
import type { Charge, Subject, Totals } from "@/lib/policy/types";
import { withDraft } from "../backtest/draft";

export const tryCallSchema = exampleCallSchema.extend({
  agent: nameSchema.optional().describe("Judges it under this agent's policies. By default, the workspace's alone."),
  policy: policySchema.optional().describe("A draft, put in place of the policy of that name or beside the others."),
});

async function presentTotals(workspaceId: string, charges: readonly Charge[]): Promise<Totals> {
  const totals: Totals = {};
  for (const { bucket, windowSeconds } of charges) {
    const at = windowSeconds ? { gt: new Date(clock.now() - windowSeconds * 1000) } : undefined;
    const { _sum } = await db().charge.aggregate({ where: { workspaceId, bucket, at }, _sum: { amount: true } });
    totals[bucket] = _sum.amount?.toNumber() ?? 0;
  }
  return totals;
}

/** Judges a made-up call as the first of a new run, against the limits as they stand. Nothing is sent or recorded. */
export async function tryCall(actor: Actor, input: z.output<typeof tryCallSchema>): Promise<Explanation> {
  requirePermission(actor, "read");
  const { args, labels = [], history = [], policy } = input;
  const authority = await currentAuthority(actor.workspaceId);
  const tool = authority.tools.get(input.tool);
  if (!tool) throw invalidInput([{ path: "tool", message: "There is no such tool, or it is held back." }]);
  const agent =
    input.agent === undefined
      ? { id: "", name: "" }
      : [...authority.agents.values()].find(({ name }) => name === input.agent);
  if (!agent) throw invalidInput([{ path: "agent", message: "There is no published agent of this name." }]);
  const published = policiesOf(authority, agent.id);
  const levels = [{ runId: "", agent, policies: policy ? withDraft(published, policy) : published }];
  const subject: Subject = {
    args,
    tool,
    run: { depth: 0, requester: actor.email },
    now: clock.now(),
    labels,
    history,
    unsettled: [],
  };
  return explain(levels, subject, await presentTotals(actor.workspaceId, chargesFor(levels, subject)));
}
