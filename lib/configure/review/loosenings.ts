import { newlySharedWith } from "@/lib/access/sharing";
import { RATES } from "@/lib/base/limits/access";
import { flatMapInTurns, takeTurn } from "@/lib/base/turns";
import { looseningsOf } from "@/lib/policy/loosens";
import { entriesOf } from "@/lib/policy/resolve";
import type { Rule } from "@/lib/policy/types";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import type { LiveTool, Price } from "@/lib/catalog/authority-types";
import { sameJson } from "@/lib/catalog/change";
import { OTHER_TOOL } from "@/lib/catalog/connections/kinds/client";
import { own } from "@/lib/catalog/fields";
import { WORKSPACE_POLICY } from "@/lib/catalog/names";
import { splitModel } from "@/lib/catalog/planner-config";
import { reachOf, unboundIn } from "@/lib/catalog/tools/operation";
import { boundsLost } from "./bounds-lost";
import { callLoosenings } from "./call-loosenings";
import { compositionLoosenings } from "./composition-loosenings";
import type { Permitted } from "./permitted";

/** A policy that binds no agent lets nothing through, and binding it is compared in its turn. */
function policyLoosenings(before: Permitted, after: Permitted): Promise<string[]> {
  const bound = new Set([WORKSPACE_POLICY, ...[...before.agents.values()].flatMap(({ config }) => config.policies)]);
  const changed = [...after.policies.values()]
    .filter((policy) => before.settings.reviewLoosening || bound.has(policy.name))
    .filter((policy) => !sameJson(before.policies.get(policy.name), policy));
  return flatMapInTurns(changed, (policy) =>
    looseningsOf(before.policies.get(policy.name), policy).map((it) => `${policy.name}: ${it}`),
  );
}

function safeguardsLost(was: LiveTool, tool: LiveTool): string[] {
  return [
    ...was.labels.filter((label) => !tool.labels.includes(label)).map((label) => `loses the label ${label}`),
    ...(tool.idempotent && !was.idempotent && tool.effect !== "read" ? ["may be sent twice"] : []),
    ...(was.precheck && !sameJson(was.precheck, tool.precheck) ? ["loses its precheck, or gets another"] : []),
    ...unboundIn(was, tool).map((name) => `no longer has its ${name} set by Reins as it was`),
  ].map((loss) => `${tool.id} ${loss}.`);
}

/** Also while a tool is hidden, since exposing it later is compared with what it is by then. */
async function toolLoosenings(before: Permitted, after: Permitted): Promise<string[]> {
  const rules = [...before.policies.values()]
    .flatMap((policy) => entriesOf(policy).rules)
    .filter(({ shadow }) => !shadow);
  const mentioning = (text: string): Rule[] => rules.filter(({ when }) => when?.includes(text));
  const prechecks = new Set([...before.tools.values()].map(({ precheck }) => precheck?.tool));
  const factReads = new Set([...before.policies.values()].flatMap(({ facts = [] }) => facts.map(({ read }) => read)));
  const found: string[] = [];
  for (const tool of after.tools.values()) {
    await takeTurn();
    const was = before.tools.get(tool.id);
    if (was?.definitionHash === tool.definitionHash && sameJson([was.target, was.runner], [tool.target, tool.runner]))
      continue;
    if (was) found.push(...safeguardsLost(was, tool));
    if (
      (!was || reachOf(was) !== reachOf(tool)) &&
      (prechecks.has(tool.id) || factReads.has(tool.id) || mentioning(tool.id).length > 0)
    )
      found.push(`A rule or a precheck trusts ${tool.id}, which now answers from elsewhere or to other arguments.`);
    for (const label of tool.labels.filter((it) => !was?.labels.includes(it))) {
      // One more label loosens a rule that allows on it, or that guards against its absence.
      const reading = [`"${label}"`, `'${label}'`].flatMap(mentioning);
      if (reading.some(({ then, when = "" }) => (then === "allow") !== /!(?!=)/.test(when)))
        found.push(`${tool.id} gives the label ${label}, by which a rule may let calls through.`);
    }
  }
  for (const { id, inClient, connection } of before.tools.values()) {
    const other = `${connection}.${OTHER_TOOL.name}`;
    if (inClient && !after.tools.has(id) && [...after.agents.values()].some(({ exposed }) => exposed.has(other)))
      found.push(`Calls to ${id} would be judged as ${other}.`);
  }
  return found;
}

function agentLoosenings(before: AgentConfig, after: AgentConfig): string[] {
  const origins = after.chat?.origins.filter((origin) => !before.chat?.origins.includes(origin)) ?? [];
  const rateOf = ({ chat }: AgentConfig): number => chat?.messagesPerMinute ?? RATES.endUserMessages.max;
  return [
    ...origins.map((origin) => `may chat with end users at ${origin}`),
    ...(rateOf(after) > rateOf(before) ? [`takes more than ${rateOf(before)} messages a minute from an end user`] : []),
    ...boundsLost(before, after),
    ...(after.hostedTools ?? [])
      .filter((name) => !before.hostedTools?.includes(name))
      .map((name) => `lets its clients have ${name} run at the provider, where no rule holds it`),
    ...(before.localOnly && !after.localOnly ? ["is no longer local only"] : []),
    ...(before.requirePass && !after.requirePass ? ["no longer has to pass its tests"] : []),
  ].map((gain) => `${after.name} ${gain}.`);
}

/** Whoever chooses the server behind a rule's judge chooses its answers. */
function judgeLoosenings(before: Permitted, after: Permitted): string[] {
  return [...before.policies.values()].flatMap(({ name, rules }) =>
    rules.flatMap(({ id, judge, shadow }) => {
      const provider = judge && !shadow ? splitModel(judge.model).providerName : "";
      const moved =
        after.endpoints.has(provider) && !sameJson(before.endpoints.get(provider), after.endpoints.get(provider));
      return moved ? [`The judge of the rule "${id}" of the policy ${name} would answer from elsewhere.`] : [];
    }),
  );
}

/** A budget is only as tight as the prices that it is counted in. */
function priceLoosenings(before: Permitted, after: Permitted): string[] {
  const budgets = [
    before.settings.monthlyBudgetUsd,
    ...[...before.agents.values()].flatMap(({ config: { limits, budget } }) => [
      limits.usd,
      budget?.monthlyUsd,
      budget?.endUserDailyUsd,
    ]),
    ...[...before.workflows.values()].map(({ config }) => config.limits?.usd),
  ];
  if (budgets.every((budget) => budget === undefined)) return [];
  const rates = (price: Price | undefined): Map<string, number> => new Map(Object.entries(price ?? {}));
  return [...before.prices].flatMap(([provider, had]) => {
    const has = after.prices.get(provider) ?? had;
    return Object.keys({ ...had, ...has })
      .filter((model) => {
        const [was, is] = [rates(own(had, model)), rates(own(has, model))];
        return was.size !== is.size || [...was].some(([rate, usd]) => (is.get(rate) ?? -1) < usd);
      })
      .map((model) => `${provider}/${model} may count for less against budgets.`);
  });
}

/** Each way in which `after` might let more through than `before`, as a sentence. It errs towards finding one. */
export async function looseningsBetween(before: Permitted, after: Permitted): Promise<string[]> {
  const agents = [...after.agents.values()].flatMap(({ name, config, archived }) => {
    const had = before.agents.get(name);
    const restored = had?.archived && !archived ? [`${name} is archived, and would start runs again.`] : [];
    const shared = newlySharedWith(had?.config.sharedWith, config.sharedWith).map(
      (who) => `${name} would be shared with ${who}.`,
    );
    return [...restored, ...shared, ...(had ? agentLoosenings(had.config, config) : [])];
  });
  const lists = [
    await callLoosenings(before, after),
    await policyLoosenings(before, after),
    await toolLoosenings(before, after),
    judgeLoosenings(before, after),
    agents,
    await compositionLoosenings(before, after),
    priceLoosenings(before, after),
  ];
  const distinct = new Set<string>();
  for (const list of lists) {
    for (const sentence of list) {
      await takeTurn();
      distinct.add(sentence);
    }
  }
  return [...distinct];
}
