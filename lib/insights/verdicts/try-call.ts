import type { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { clock } from "@/lib/base/clock";
import { invalidInput } from "@/lib/base/errors";
import { nameSchema } from "@/lib/base/name-schemas";
import { currentAuthority } from "@/lib/authority/authority";
import type { Authority } from "@/lib/catalog/authority-types";
import { policiesOf } from "@/lib/catalog/policies/agent-policies";
import { readTotals } from "@/lib/engine/limits/totals";
import { chargesFor, usagesOf } from "@/lib/policy/charges";
import { addDecimals } from "@/lib/policy/decimal";
import { subjectOfExample } from "@/lib/policy/examples";
import { explain } from "@/lib/policy/explain";
import type { Explanation } from "@/lib/policy/explanation";
import { exampleCallSchema, policySchema } from "@/lib/policy/schema";
import type { Level, PolicyDocument, Subject, Totals } from "@/lib/policy/types";
import { agentVersionsUnder, countEarlierCalls } from "@/lib/engine/limits/count-earlier-calls";
import { earlierCharges } from "@/lib/engine/limits/earlier-charges";
import { withDraft } from "../backtest/draft";

export const tryCallSchema = exampleCallSchema.extend({
  agent: nameSchema.optional().describe("Judges it under this agent's policies. By default, the workspace's alone."),
  policy: policySchema.optional().describe("A draft, put in place of the policy of that name or beside the others."),
});

/** A draft's limits have no stored charges yet, so the calls that they would count are added up here. */
async function presentTotals(
  authority: Authority,
  levels: Level[],
  subject: Subject,
  draft?: PolicyDocument,
): Promise<Totals> {
  const { workspaceId } = authority;
  await countEarlierCalls(authority, levels);
  const totals = await readTotals(workspaceId, chargesFor(levels, subject), subject.now);
  for (const { level, policy, limit, bucket, counter } of usagesOf(levels, subject)) {
    if (policy !== draft?.name || limit.per === "run" || limit.per === "session") continue;
    const agentIds = [level.agent.id, ...agentVersionsUnder(authority, policy).map(({ id }) => id)];
    for await (const charges of earlierCharges({ workspaceId, policy, limit, agentIds }, subject.now)) {
      const amounts = charges
        .filter((charge) => charge.counts && charge.counter === counter)
        .map(({ amount }) => amount);
      totals[bucket] = amounts.reduce(addDecimals, totals[bucket] ?? 0);
    }
  }
  return totals;
}

/** Judges a made-up call as the first of a new run, against the limits as they stand. Nothing is sent or recorded. */
export async function tryCall(actor: Actor, input: z.output<typeof tryCallSchema>): Promise<Explanation> {
  requirePermission(actor, "read");
  const { policy } = input;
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
    ...subjectOfExample(input, tool, actor.email, clock.now()),
    inFolder: tool.route?.kind === "folder",
    instructions: "config" in agent ? [agent.config.instructions] : [],
  };
  return explain(levels, subject, await presentTotals(authority, levels, subject, policy));
}
