import { newlySharedWith } from "@/lib/access/sharing";
import { canonicalJson } from "@/lib/base/hash";
import { flatMapInTurns, takeTurn } from "@/lib/base/turns";
import type { AgentVersion } from "@/lib/catalog/authority-types";
import type { Stage } from "@/lib/journal/events/stages";
import { deniesAll, waysPast } from "@/lib/policy/standing";
import { stagesBefore } from "@/lib/state/stages";
import { boundsLost } from "./bounds-lost";
import { changesNothing, standingIn } from "./call-loosenings";
import type { Permitted } from "./permitted";

/** A way for one agent's words to set another to work under that other's authority. */
interface Link {
  from: string;
  to: string;
  /** Begins a sentence. */
  how: string;
  isHandOff?: boolean;
  /** What decides whether `to` is set to work, and which words reach it. A link in which that changes is a new one. */
  guards?: Pick<Stage, "when" | "input"> & Pick<AgentVersion["config"], "output">;
}

function handOffLinks({ agents }: Permitted): Link[] {
  return [...agents.values()].flatMap(({ name: from, config }) => {
    const reached = new Set(config.handoffs);
    for (const name of reached) for (const next of agents.get(name)?.config.handoffs ?? []) reached.add(next);
    return [...reached].map((to) => ({ from, to, how: `${from} may pass its session on to ${to}`, isHandOff: true }));
  });
}

function stageLinks({ workflows, agents }: Permitted): Link[] {
  return [...workflows.values()].flatMap(({ name, config: { stages } }) =>
    stages.flatMap(({ id, agent: to, when, input }) => {
      const before = stagesBefore(stages, id);
      return stages
        .filter((stage) => before.has(stage.id))
        .map(({ agent: from }) => ({
          from,
          to,
          how: `In the workflow ${name}, ${to} goes on from what ${from} says`,
          guards: { when, input, output: agents.get(from)?.config.output },
        }));
    }),
  );
}

/** What `to` may do that `from` may not. */
async function gainsOf(permitted: Permitted, from: AgentVersion, to: AgentVersion): Promise<string[]> {
  const calls = await flatMapInTurns(to.exposed, (id) => {
    const tool = permitted.tools.get(id);
    if (!tool || tool.kind === "builtin") return [];
    const standing = standingIn(permitted, to, tool);
    if (deniesAll(standing)) return [];
    if (!from.exposed.has(id) && !changesNothing(tool)) return [`may call ${id}, which ${from.name} may not`];
    return waysPast(standingIn(permitted, from, tool), standing).map((way) => `may call ${id} ${way}`);
  });
  return from.config.localOnly && !to.config.localOnly ? [...calls, "is not local only"] : calls;
}

/** Whoever may start a workflow sets each of its stages to work, just as that stage is written. */
function gainsBySharing({ workflows, agents }: Permitted): [key: string, sentence: string][] {
  return [...workflows.values()].flatMap(({ name, config: { stages, sharedWith } }) =>
    stages.flatMap((stage) =>
      newlySharedWith(agents.get(stage.agent)?.config.sharedWith, sharedWith).map((who): [string, string] => [
        canonicalJson([name, who, stage]),
        `Through the stage ${stage.id} of the workflow ${name}, ${who} may set ${stage.agent} to work.`,
      ]),
    ),
  );
}

/** Each gain's sentence, under a key that also holds its conditions. */
async function gainsIn(permitted: Permitted): Promise<Map<string, string>> {
  const gains = new Map(gainsBySharing(permitted));
  const byPair = new Map<string, string[]>();
  for (const link of [...handOffLinks(permitted), ...stageLinks(permitted)]) {
    const [from, to] = [permitted.agents.get(link.from), permitted.agents.get(link.to)];
    if (!from || !to || from === to) continue;
    await takeTurn();
    const pair = `${from.name} ${to.name}`;
    const gained = byPair.get(pair) ?? (await gainsOf(permitted, from, to));
    byPair.set(pair, gained);
    // After a hand-off, the same people talk to `to`. A stage's budget is its workflow's.
    const lost = link.isHandOff ? boundsLost(from.config, to.config) : [];
    for (const gain of [...gained, ...lost])
      gains.set(JSON.stringify([link, gain]), `${link.how}, and ${to.name} ${gain}.`);
  }
  return gains;
}

/** Hand-offs and workflows make no new call possible, but they let whoever can sway one agent sway a stronger one. */
export async function compositionLoosenings(before: Permitted, after: Permitted): Promise<string[]> {
  const had = await gainsIn(before);
  const raised = [...after.workflows.values()].flatMap(({ name, config }) => {
    const was = before.workflows.get(name)?.config.limits?.usd ?? Infinity;
    return (config.limits?.usd ?? Infinity) > was ? [`${name} may use more than ${was} USD in a run.`] : [];
  });
  return [...[...(await gainsIn(after))].flatMap(([key, sentence]) => (had.has(key) ? [] : [sentence])), ...raised];
}
