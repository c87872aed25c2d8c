import { z } from "zod";
import { type Actor, can, requirePermission } from "@/lib/access/actor";
import { notFound } from "@/lib/base/errors";
import { type Page, type PageQuery, readUntilFull, toPage } from "@/lib/base/page";
import { db } from "@/lib/db/client";
import type { DescribedTool } from "@/lib/policy/editing/lint";
import { policySchema } from "@/lib/policy/schema";
import type { PolicyDocument, PolicyVersion } from "@/lib/policy/types";
import { currentAuthority } from "@/lib/authority/authority";
import { type Authority, isManagedKind } from "@/lib/catalog/authority-types";
import { agentsUnder } from "@/lib/catalog/policies/agent-policies";

export const policyViewSchema = z.object({
  policy: policySchema,
  version: z.number(),
  agents: z.array(z.string()).describe("The published agents that are under it."),
});

export const policyVersionViewSchema = z.object({
  policy: policySchema,
  version: z.number(),
  publishedBy: z.string(),
  publishedAt: z.iso.datetime(),
});

export type PolicyView = z.output<typeof policyViewSchema>;
export type PolicyVersionView = z.output<typeof policyVersionViewSchema>;

export function documentOf({ versionId: _id, version: _version, ...document }: PolicyVersion): PolicyDocument {
  return document;
}

function viewOf(authority: Authority, current: PolicyVersion): PolicyView {
  return { policy: documentOf(current), version: current.version, agents: agentsUnder(authority, current.name) };
}

/** By name. */
export async function listPolicies(actor: Actor, { limit, cursor = "" }: PageQuery): Promise<Page<PolicyView>> {
  requirePermission(actor, "read");
  const authority = await currentAuthority(actor.workspaceId);
  const after = [...authority.policies.values()]
    .filter(({ name }) => name > cursor)
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  return toPage(
    after.slice(0, limit + 1).map((policy) => viewOf(authority, policy)),
    limit,
    ({ policy }) => policy.name,
  );
}

export async function findPolicy(actor: Actor, { name }: { name: string }): Promise<PolicyView | undefined> {
  requirePermission(actor, "read");
  const authority = await currentAuthority(actor.workspaceId);
  const current = authority.policies.get(name);
  return current && viewOf(authority, current);
}

export async function getPolicy(actor: Actor, input: { name: string }): Promise<PolicyView> {
  const view = await findPolicy(actor, input);
  if (!view) throw notFound("That policy");
  return view;
}

/** Newest first. A deleted policy still has its versions. */
export async function listPolicyVersions(
  actor: Actor,
  { name, limit, cursor }: PageQuery & { name: string },
): Promise<Page<PolicyVersionView>> {
  requirePermission(actor, "read");
  const policy = await db().policy.findUnique({
    where: { workspaceId_name: { workspaceId: actor.workspaceId, name } },
  });
  if (!policy) throw notFound("That policy");
  const before = z.coerce.number().pipe(z.int32()).optional().catch(0).parse(cursor);
  const views = await readUntilFull<PolicyVersionView>(limit, async (take, last) => {
    const rows = await db().policyVersion.findMany({
      where: { policyId: policy.id, version: { lt: last?.version ?? before } },
      orderBy: { version: "desc" },
      take,
    });
    return rows.map(({ document, version, createdBy, createdAt }) => ({
      policy: JSON.parse(document) as PolicyDocument,
      version,
      publishedBy: createdBy,
      publishedAt: createdAt.toISOString(),
    }));
  });
  return toPage(views, limit, ({ version }) => String(version));
}

export function approverNames(authority: Authority): string[] {
  const voters = [...authority.members.values()].filter(
    ({ roles }) => roles.includes("approver") || roles.includes("owner"),
  );
  const roles = voters.flatMap((voter) => voter.roles.map((role) => `role:${role}`));
  const groups = voters.flatMap((voter) => voter.groups.map((group) => `group:${group}`));
  return [...new Set([...roles, ...groups, ...voters.map(({ email }) => email.toLowerCase())])];
}

/** What the editor checks a draft against, and offers in its lists. */
export interface PolicyVocabulary {
  tools: DescribedTool[];
  agents: string[];
  labels: string[];
  /** Those whose models can be a rule's judge. */
  providers: string[];
  /** Roles, groups and email addresses that stand for at least one person who can approve. */
  approvers: string[];
  reviewLoosening: boolean;
  /** Whether the caller can loosen a policy that is in use alone, while `reviewLoosening` is off. */
  mayLoosen: boolean;
}

export async function getPolicyVocabulary(actor: Actor): Promise<PolicyVocabulary> {
  requirePermission(actor, "read");
  const authority = await currentAuthority(actor.workspaceId);
  const tools = [...authority.tools.values()];
  return {
    tools: tools.map(({ id, effect, tags, kind, input, wholeInput = input }) => ({
      id,
      effect,
      tags,
      kind,
      input: wholeInput,
    })),
    agents: [...authority.agents.values()].filter(({ archived }) => !archived).map(({ name }) => name),
    labels: [...new Set(["untrusted", "private", ...tools.flatMap(({ labels }) => labels)])],
    providers: [...authority.providers.values()].filter(({ kind }) => !isManagedKind(kind)).map(({ name }) => name),
    approvers: approverNames(authority),
    reviewLoosening: authority.settings.reviewLoosening ?? false,
    mayLoosen: can(actor, "loosen"),
  };
}
