import { z } from "zod";
import { type Actor, requirePermission } from "@/lib/access/actor";
import { type FieldIssue, invalidInput, isAppError } from "@/lib/base/errors";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { changeWorkspace, type WorkspaceChange } from "@/lib/journal/change-workspace";
import { checkExamples } from "@/lib/policy/examples";
import { checkAgent, loadReferences } from "./agents/check-agent";
import { coveredTools } from "./agents/exposure";
import { putAgent } from "./agents/put-agent";
import { type Change, changeSchema, refuseIssues, under } from "./change";
import { discoverTools } from "./connections/discover";
import type { ToolListing } from "./connections/kind";
import { putConnection } from "./connections/put-connection";
import { type Manifest, manifestSchema, parseConfig } from "./manifest";
import { putPolicy } from "./policies/publish-policy";
import { putProvider } from "./providers/put-provider";
import { putSkill } from "./skills/put-skill";
import { checkPrechecks } from "./tools/check-prechecks";
import { withBuiltins } from "./tools/connection-tools";
import { putTrigger } from "./triggers/put-trigger";

export const appliedSchema = z.object({
  dryRun: z.boolean(),
  changes: z.array(changeSchema).describe("One for each thing that the manifest names."),
});

export type Applied = z.output<typeof appliedSchema>;

/** What the server of each connection lists, by the connection's name. */
export type Listings = ReadonlyMap<string, ToolListing[] | undefined>;

class DryRunOver extends Error {}

/** Creates or replaces what a manifest names, all or nothing. A dry run does all the same work and rolls it back. */
export async function applyManifest(actor: Actor, input: unknown, { dryRun = false } = {}): Promise<Applied> {
  requirePermission(actor, "configure");
  const manifest = parseConfig(manifestSchema, input);
  const listings = await discoverAll(actor.workspaceId, manifest);
  let changes: Change[] = [];
  await changeWorkspace(actor.workspaceId, async (change) => {
    changes = await putManifest(change, actor, manifest, listings);
    if (dryRun) throw new DryRunOver();
  }).catch((error: unknown) => {
    if (!(error instanceof DryRunOver)) throw error;
  });
  return { dryRun, changes };
}

async function discoverAll(workspaceId: string, { connections }: Manifest): Promise<Listings> {
  const listings = new Map<string, ToolListing[] | undefined>();
  const issues: FieldIssue[] = [];
  const queue = connections.entries();
  async function work(): Promise<void> {
    for (const [index, config] of queue) {
      try {
        if (issues.length === 0) listings.set(config.name, await discoverTools(workspaceId, config));
      } catch (error) {
        if (!isAppError(error)) throw error;
        issues.push({ path: `connections[${index}]`, message: error.message });
      }
    }
  }
  await Promise.all(Array.from({ length: CATALOG_LIMITS.parallelDiscoveries }, work));
  refuseIssues(issues);
  return listings;
}

async function putManifest(
  change: WorkspaceChange,
  actor: Actor,
  { providers = [], connections = [], policies = [], skills = [], agents = [], triggers = [] }: Partial<Manifest>,
  listings: Listings,
): Promise<Change[]> {
  const changes: Change[] = [];
  for (const provider of providers) changes.push(await putProvider(change, actor, provider));
  for (const [i, input] of connections.entries()) {
    changes.push(
      await putConnection(change, actor, { input, listings: listings.get(input.name), path: `connections[${i}]` }),
    );
  }

  for (const skill of skills) changes.push(await putSkill(change, actor, skill));

  const references = await loadReferences(change.tx, actor.workspaceId);
  for (const { name } of policies) references.policies.add(name);
  for (const { name } of agents) references.agents.add(name);
  const tools = withBuiltins(references.tools);
  refuseIssues([
    ...(connections.length > 0 ? checkPrechecks(references.tools, connections) : []),
    ...policies.flatMap((policy, i) => under(`policies[${i}]`, checkExamples(policy, tools))),
    ...agents.flatMap((agent, i) => under(`agents[${i}]`, checkAgent(agent, references))),
  ]);

  for (const policy of policies) changes.push(await putPolicy(change, actor, policy));
  for (const agent of agents) {
    changes.push(await putAgent(change, actor, agent, (had) => coveredTools(agent.tools, references.tools, had)));
  }
  for (const [i, trigger] of triggers.entries())
    changes.push(await putTrigger(change, actor, trigger, `triggers[${i}]`));
  return changes;
}

/** Saves one thing from a form or a route as a manifest would, and names its faults from the thing itself. */
export async function putOne(
  change: WorkspaceChange,
  actor: Actor,
  manifest: Partial<Manifest>,
  listings: Listings = new Map(),
): Promise<Change> {
  try {
    const [saved] = await putManifest(change, actor, manifest, listings);
    if (!saved) throw new Error("The manifest named nothing.");
    return saved;
  } catch (error) {
    if (!isAppError(error) || error.issues.length === 0) throw error;
    throw invalidInput(error.issues.map(({ path, message }) => ({ path: path.replace(/^\w+\[0\]\.?/, ""), message })));
  }
}
