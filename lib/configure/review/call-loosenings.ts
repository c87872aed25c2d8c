import { flatMapInTurns, takeTurn } from "@/lib/base/turns";
import type { CurrentAgent } from "@/lib/catalog/agents/current-agents";
import { entriesOf } from "@/lib/policy/resolve";
import { deniesAll, type Standing, standingOf, waysPast } from "@/lib/policy/standing";
import type { PolicyDocument } from "@/lib/policy/types";
import type { AgentVersion, LiveTool } from "@/lib/catalog/authority-types";
import { BUILTIN_TOOLS, LISTED_BUILTINS } from "@/lib/catalog/builtin-tools";
import { sameJson } from "@/lib/catalog/change";
import { WORKSPACE_POLICY } from "@/lib/catalog/names";
import { mayStandFor, reachOf, unboundIn } from "@/lib/catalog/tools/operation";
import { APPLY_CHANGES } from "@/lib/environments/working-copy/definitions";
import type { Permitted } from "./permitted";

const ALWAYS_OFFERED = BUILTIN_TOOLS.filter((tool) => !LISTED_BUILTINS.includes(tool)).map(({ id }) => id);

const applyIdOf = (id: string): string => `${id.slice(0, id.indexOf("."))}.${APPLY_CHANGES}`;

/** Reins proposes to apply a working copy for any agent that has a tool of its connection. */
function applies({ exposed }: AgentVersion, { id, kind }: LiveTool): boolean {
  return kind === "changes" && exposed.values().some((other) => applyIdOf(other) === id);
}

const offers = (agent: AgentVersion, tool: LiveTool): boolean =>
  agent.exposed.has(tool.id) || ALWAYS_OFFERED.includes(tool.id) || applies(agent, tool);

function policiesOf({ policies }: Permitted, agent: AgentVersion | undefined): PolicyDocument[] {
  return [...new Set([WORKSPACE_POLICY, ...(agent?.config.policies ?? [])])].flatMap((it) => policies.get(it) ?? []);
}

export function standingIn(permitted: Permitted, agent: AgentVersion, tool: LiveTool): Standing {
  return standingOf(policiesOf(permitted, agent), tool, agent.name);
}

/** A command's effect is its runner's word, and a builder can start a runner. */
export const changesNothing = ({ kind, effect, route }: LiveTool): boolean =>
  kind === "builtin" || (effect === "read" && route?.kind !== "command");

/** For a read that no agent has: the policies that the agent had, and whatever any policy holds against it by name. */
function unusedStanding(before: Permitted, agent: string, tool: LiveTool): Standing {
  const own = policiesOf(before, before.agents.get(agent));
  const others = [...before.policies.values()]
    .filter((policy) => !own.includes(policy) && tool.kind !== "builtin")
    .map((policy) => ({
      ...policy,
      rules: policy.rules.filter(({ tools, then }) => then !== "allow" && tools?.includes(tool.id)),
      limits: policy.limits.filter(({ tools }) => tools?.includes(tool.id)),
    }));
  return standingOf([...own, ...others], tool, agent);
}

/** Compares with the agent itself if it had the tool, and otherwise with whichever agent has it on the nearest terms. */
function waysPastToday(before: Permitted, was: LiveTool, standing: Standing): string[] | undefined {
  const self = before.agents.get(standing.agent);
  // A copy of a stopped agent would get round a stop that only an owner lifts, and one of an archived agent its review.
  const canCall = (agent: CurrentAgent): boolean =>
    (agent.exposed.has(was.id) || applies(agent, was)) && (changesNothing(was) || !(agent.stopped || agent.archived));
  const users = self && offers(self, was) ? [self] : [...before.agents.values()].filter(canCall);
  let nearest: string[] | undefined;
  for (const user of users) {
    const ways = waysPast(standingIn(before, user, was), standing);
    if (ways.length === 0) return ways;
    if (!nearest || ways.length < nearest.length) nearest = ways;
  }
  return nearest ?? (changesNothing(was) ? waysPast(unusedStanding(before, standing.agent, was), standing) : undefined);
}

function loosenedCalls(before: Permitted, tool: LiveTool, standing: Standing): string[] {
  const { agent } = standing;
  const was = before.tools.get(tool.id);
  const ways = waysPastToday(before, was ?? tool, standing);
  if (!ways || (!was && !changesNothing(tool))) return [`${agent} may call ${tool.id}, which no agent can call today.`];
  return ways.map((way) => `${agent} may call ${tool.id} ${way}.`);
}

/** A second name for a read must keep the guards and labels of the first. `others` are the tools that it may stand for. */
function loosenedByAlias(before: Permitted, tool: LiveTool, others: LiveTool[], standing: Standing): string[] {
  const isWatched = ({ id }: LiveTool): boolean =>
    [...before.policies.values()]
      .map(entriesOf)
      .some(({ rules }) => rules.some((it) => it.then !== "allow" && it.when?.includes(id)));
  return others
    .filter(
      (other) =>
        other.effect !== "read" ||
        other.labels.some((label) => !tool.labels.includes(label)) ||
        unboundIn(other, tool).length > 0 ||
        (other.id !== tool.id && isWatched(other)) ||
        waysPastToday(before, other, standing)?.length !== 0,
    )
    .map((other) => `${standing.agent} may reach what ${other.id} does through ${tool.id}, without its guards.`);
}

/** Exposing a tool is compared with what it is by then, so its tags cannot be changed unseen while it is hidden. */
function loosenedWhileHidden(before: Permitted, tool: LiveTool): string[] {
  const was = before.tools.get(tool.id);
  if (!was || sameJson([was.tags, was.effect], [tool.tags, tool.effect])) return [];
  return [...before.policies.values()]
    .flatMap((policy) => waysPast(standingOf([policy], was, ""), standingOf([policy], tool, "")))
    .map((way) => `Once exposed, ${tool.id} may be called ${way}.`);
}

function exposedIn({ agents, tools }: Permitted): (id: string) => boolean {
  const all = [...agents.values()];
  return remembering((id) => tools.has(id) && all.some(({ exposed }) => exposed.has(id)));
}

/** For what is asked of a tool once for each agent that has it. */
function remembering<Key, Value extends object | boolean>(find: (key: Key) => Value): (key: Key) => Value {
  const found = new Map<Key, Value>();
  return (key) => {
    const value = found.get(key) ?? find(key);
    found.set(key, value);
    return value;
  };
}

/** Calls that some agent could make afterwards, and that would get further than any can today. */
export async function callLoosenings(before: Permitted, after: Permitted): Promise<string[]> {
  const same = (a: LiveTool | undefined, b: LiveTool): boolean =>
    a?.definitionHash === b.definitionHash && sameJson([a.tags, a.target, a.runner], [b.tags, b.target, b.runner]);
  const changed = new Set(
    await flatMapInTurns(after.tools.values(), (tool) => (same(before.tools.get(tool.id), tool) ? [] : [tool])),
  );
  const [wasExposed, isExposed] = [exposedIn(before), exposedIn(after)];
  const known = [...before.tools.values(), ...before.retired];
  const standsFor = remembering((tool: LiveTool) =>
    known.filter((other) => mayStandFor(tool, other) && other !== before.tools.get(tool.id)),
  );

  function loosenedFor(agent: AgentVersion, policies: PolicyDocument[], tool: LiveTool): string[] {
    const standing = standingOf(policies, tool, agent.name);
    if (deniesAll(standing)) return [];
    const found = loosenedCalls(before, tool, standing);
    const was = before.tools.get(tool.id);
    const isNew = !was || reachOf(was) !== reachOf(tool) || !wasExposed(tool.id);
    if (isNew && tool.kind !== "builtin" && changesNothing(tool))
      found.push(...loosenedByAlias(before, tool, standsFor(tool), standing));
    if (was && !changesNothing(tool) && reachOf(was) !== reachOf(tool))
      found.push(`${tool.id} sends something else, or sends it elsewhere.`);
    return found;
  }

  const found = await flatMapInTurns(changed, (tool) => (isExposed(tool.id) ? [] : loosenedWhileHidden(before, tool)));
  const applying = [...after.tools.values()].filter(({ kind }) => kind === "changes");
  for (const agent of after.agents.values()) {
    await takeTurn();
    const had = before.agents.get(agent.name);
    const named = [...agent.exposed, ...ALWAYS_OFFERED].flatMap((id) => after.tools.get(id) ?? []);
    const policies = policiesOf(after, agent);
    const samePolicies = had && sameJson(policiesOf(before, had), policies);
    const tools = [...new Set([...named, ...applying.filter((each) => applies(agent, each))])].filter(
      (tool) => !(samePolicies && offers(had, tool) && !changed.has(tool)),
    );
    for (const sentence of await flatMapInTurns(tools, (tool) => loosenedFor(agent, policies, tool)))
      found.push(sentence);
  }
  return found;
}
