import { z } from "zod";
import { type Actor, can } from "@/lib/access/actor";
import { currentAuthority } from "@/lib/authority/authority";
import { type AgentConfig, agentConfigSchema } from "@/lib/catalog/agent-config";
import { type AgentView, getAgent } from "@/lib/catalog/agents/read-agents";
import type { Authority } from "@/lib/catalog/authority-types";
import { splitModel } from "@/lib/catalog/planner-config";
import {
  type AgentPlan,
  agentPlanSchema,
  planAgent,
  type publishAgentSchema,
} from "@/lib/configure/agents/publish-agent";
import { listLoosenings } from "@/lib/configure/review/list-loosenings";
import { looseningsBetween } from "@/lib/configure/review/loosenings";
import { loadPermitted } from "@/lib/configure/review/permitted";
import { latestEvaluationOf } from "@/lib/configure/write/require-pass";
import { db } from "@/lib/db/client";
import { costOf } from "@/lib/planners/prices";
import { evaluationLineSchema, getEvaluation } from "./regression/evaluations";

export const releaseReviewSchema = agentPlanSchema.extend({
  tests: z.object({
    cases: z.number(),
    required: z.boolean().describe("Whether it must pass them to be published."),
    latest: evaluationLineSchema
      .extend({ passed: z.number() })
      .nullable()
      .describe("The latest test of this very configuration, under the present policies."),
  }),
  unpriced: z.array(z.string()).describe("Models with no known price, for which runs would wait to keep a budget."),
  loosenings: z.array(z.string()).describe("Why the caller's publishing would wait for a second person."),
});

export type ReleaseReview = z.output<typeof releaseReviewSchema>;

function unpricedModels({ providers, settings }: Authority, config: AgentConfig): string[] {
  if (config.limits.usd === undefined && settings.monthlyBudgetUsd === undefined) return [];
  const judges = config.criteria.map(({ judge }) => judge?.model);
  const models = [config.model, ...(config.fallbackModels ?? []), ...judges].filter((model) => model !== undefined);
  return [...new Set(models)].filter((model) => {
    const { providerName, modelId } = splitModel(model);
    const provider = providers.get(providerName);
    return provider && costOf({ model, modelId, provider }, { input: 1, output: 1 }) === null;
  });
}

async function looseningsOf(
  actor: Actor,
  { settings }: Authority,
  agent: AgentView,
  config: AgentConfig,
  plan: AgentPlan,
): Promise<string[]> {
  if (can(actor, "loosen") && !settings.reviewLoosening) return [];
  const before = await loadPermitted(db(), actor.workspaceId);
  const { id, name, stopped, archived } = agent;
  const next = {
    id,
    name,
    stopped,
    archived,
    version: plan.version,
    versionId: "",
    config,
    exposed: new Set(plan.exposed),
  };
  return listLoosenings(await looseningsBetween(before, { ...before, agents: new Map(before.agents).set(name, next) }));
}

/** What someone should know before they publish an agent: its plan, its tests, and what would hold it up. */
export async function reviewRelease(actor: Actor, input: z.output<typeof publishAgentSchema>): Promise<ReleaseReview> {
  const plan = await planAgent(actor, input);
  const agent = await getAgent(actor, input);
  const config = agentConfigSchema.parse(plan.after);
  const authority = await currentAuthority(actor.workspaceId);
  const { cases, latest } = await latestEvaluationOf(db(), actor.workspaceId, agent.id, config);
  const result = latest && (await getEvaluation(actor, latest));
  return {
    ...plan,
    tests: {
      cases,
      required: input.version === undefined && Boolean(config.requirePass || agent.current?.config.requirePass),
      latest: result && {
        ...evaluationLineSchema.parse(result),
        passed: result.cases.filter(({ status }) => status === "passed").length,
      },
    },
    unpriced: unpricedModels(authority, config),
    loosenings: await looseningsOf(actor, authority, agent, config, plan),
  };
}
