import type { Actor } from "@/lib/access/actor";
import type { FieldIssue } from "@/lib/base/errors";
import type { NamedSecret } from "@/lib/base/secrets/secret-forms";
import { flatMapInTurns } from "@/lib/base/turns";
import { channelsOf, givenSecretsOf } from "@/lib/catalog/channels/channel-config";
import type { Listings } from "@/lib/catalog/connections/discover";
import { givenHeaders } from "@/lib/catalog/connections/headers";
import { separateEmbedded } from "@/lib/catalog/embedded-secrets";
import { credentialsOf } from "@/lib/catalog/providers/provider-config";
import type { WorkspaceChange } from "@/lib/journal/change-workspace";
import { checkExamples } from "@/lib/policy/examples";
import type { AgentConfig } from "@/lib/catalog/agent-config";
import { checkAgent, loadReferences } from "@/lib/catalog/agents/check-agent";
import { coveredTools } from "@/lib/catalog/agents/exposure";
import { putAgent } from "./put-agent";
import { type Change, refuseIssues, under } from "@/lib/catalog/change";
import { type Acceptance, putAcceptance } from "./put-acceptance";
import { type Archiving, putArchived } from "./put-archived";
import { putChannel } from "./put-channel";
import { putConnection } from "./put-connection";
import type { Manifest } from "@/lib/manifest/manifest";
import { maskConfig } from "@/lib/catalog/mask-config";
import { type ImportRecord, recordImport } from "@/lib/openapi/plan-import";
import { putPolicy } from "./put-policy";
import { putProvider } from "./put-provider";
import { putSkill } from "./put-skill";
import { checkPolicy } from "@/lib/catalog/policies/check-policy";
import { checkPrechecks } from "@/lib/catalog/tools/check-prechecks";
import { withBuiltins } from "@/lib/catalog/tools/connection-tools";
import { retireReads } from "@/lib/catalog/tools/retired-reads";
import { putTrigger } from "./put-trigger";
import { putWorkflow } from "./put-workflow";

/** A change of configuration as plain JSON, so that it can wait for a second person and be written then. */
export interface ConfigEdit extends Partial<Manifest> {
  listings?: Listings;
  /** For a lone agent, the tools that its plan showed. By default, those that its patterns cover. */
  exposed?: string[];
  /** Each agent exposes the tools that it did, whatever its patterns have come to cover. */
  keepTools?: true;
  /** For a lone agent, the hash of a draft to discard. One that has been edited since stays. */
  discardDraft?: string;
  acceptance?: Acceptance;
  archiving?: Archiving;
  imported?: ImportRecord;
}

/** A secret may also stand in a part of the edit that is written before the secret's owner. */
function secretsIn({ providers = [], connections = [], triggers = [], channels = [] }: ConfigEdit): NamedSecret[] {
  const given = [
    ...providers.map(credentialsOf),
    ...connections.map(givenHeaders),
    ...[...providers, ...connections].map((config) => separateEmbedded(config, {}).given),
    ...triggers.map((trigger) => ({ secret: trigger.kind === "webhook" ? trigger.secret : null })),
    ...channels.map(givenSecretsOf),
  ];
  return given.flatMap((each) => Object.entries(each)).flatMap(([name, value]) => (value ? { name, value } : []));
}

/** Writes without review. Use cases call `putEdit`. */
export async function writeEdit(change: WorkspaceChange, actor: Actor, edit: ConfigEdit): Promise<Change[]> {
  const { providers = [], connections = [] } = edit;
  const listings = new Map(edit.listings);
  const incoming = secretsIn(edit);
  const changes: Change[] = [];
  for (const [i, provider] of providers.entries())
    changes.push(await putProvider(change, actor, provider, { path: `providers[${i}]`, incoming }));
  for (const [i, input] of connections.entries()) {
    await retireReads(change.tx, actor.workspaceId, input);
    const path = `connections[${i}]`;
    changes.push(await putConnection(change, actor, { input, listings: listings.get(input.name), path, incoming }));
  }
  if (edit.imported) await recordImport(change.tx, actor.workspaceId, edit.imported);
  if (edit.acceptance) changes.push(await putAcceptance(change, actor, edit.acceptance));
  if (edit.archiving) changes.push(await putArchived(change, actor, edit.archiving));

  const texts = {
    policies: edit.policies ?? [],
    agents: edit.agents ?? [],
    workflows: edit.workflows ?? [],
    triggers: edit.triggers ?? [],
  };
  const { policies, agents, workflows, triggers } = await maskConfig(change.tx, actor.workspaceId, texts, { incoming });
  for (const skill of edit.skills ?? []) changes.push(await putSkill(change, actor, skill, incoming));

  const references = await loadReferences(change.tx, actor.workspaceId);
  for (const { name } of policies) references.policies.add(name);
  for (const { name } of agents) references.agents.add(name);
  const tools = withBuiltins(references.tools);
  // A plan has weighed its probes already, and lets a rollback go on without a probe's tool.
  const faultsOf = (agent: AgentConfig): FieldIssue[] =>
    checkAgent(agent, references).filter(({ path }) => !(edit.exposed && path.endsWith(".probe.tool")));
  refuseIssues([
    ...(connections.length > 0 ? checkPrechecks(references.tools, connections) : []),
    ...(await flatMapInTurns(policies, (policy, i) =>
      under(`policies[${i}]`, [...checkPolicy(policy, references), ...checkExamples(policy, tools)]),
    )),
    ...(await flatMapInTurns(agents, (agent, i) => under(`agents[${i}]`, faultsOf(agent)))),
  ]);

  for (const policy of policies) changes.push(await putPolicy(change, actor, policy));
  for (const agent of agents) {
    const cover = (had: string[]): string[] =>
      edit.keepTools ? had : (edit.exposed ?? coveredTools(agent.tools, references.tools, had));
    changes.push(await putAgent(change, actor, agent, cover, edit.discardDraft));
  }
  for (const [i, workflow] of workflows.entries())
    changes.push(await putWorkflow(change, actor, workflow, `workflows[${i}]`));
  for (const [i, trigger] of triggers.entries())
    changes.push(await putTrigger(change, actor, trigger, `triggers[${i}]`));
  for (const [i, channel] of (edit.channels ?? []).entries()) {
    const existing = (await channelsOf(change.tx, actor.workspaceId)).find(({ name }) => name === channel.name);
    changes.push((await putChannel(change, actor, channel, { existing, path: `channels[${i}]` })).change);
  }
  return changes;
}
