import { createMasker } from "@/lib/base/secrets/masker";
import { workspaceSettingsSchema } from "@/lib/access/workspace-settings";
import { clock } from "@/lib/base/clock";
import { notFound } from "@/lib/base/errors";
import { takeTurn } from "@/lib/base/turns";
import { loadSkills } from "@/lib/catalog/skills/stored-skills";
import { loadWorkflows } from "@/lib/catalog/workflows/stored-workflows";
import type { Transaction } from "@/lib/db/client";
import { readStoredSecrets, type Secret } from "@/lib/db/stored-secrets";
import type { Grant } from "@/lib/journal/events/calls";
import type { PolicyDocument } from "@/lib/policy/types";
import { loadCurrentAgents } from "@/lib/catalog/agents/current-agents";
import type { Authority, LiveTool } from "@/lib/catalog/authority-types";
import { BUILTIN_TOOLS } from "@/lib/catalog/builtin-tools";
import { headersAmong } from "@/lib/catalog/connections/headers";
import type { Credentials } from "@/lib/catalog/credentials";
import { routeWithEmbedded, withEmbedded } from "@/lib/catalog/embedded-secrets";
import { tokenSourceOf } from "@/lib/catalog/oauth/token-source";
import { providerConfigOf } from "@/lib/catalog/providers/provider-config";
import { inSnapshot } from "@/lib/catalog/snapshot";
import { loadConnections, loadRunners, toolsInTurns } from "@/lib/catalog/tools/connection-tools";

export async function loadAuthority(workspaceId: string): Promise<Authority> {
  return inSnapshot(async (tx) => {
    const workspace = await tx.workspace.findUnique({ where: { id: workspaceId } });
    if (!workspace) throw notFound("The workspace");
    const stored = await readStoredSecrets(tx, { workspaceId });
    const secrets = byOwner(stored);
    return {
      workspaceId,
      version: workspace.authorityVersion,
      journalSeq: workspace.journalSeq,
      stopped: workspace.stopped,
      settings: workspaceSettingsSchema.parse(workspace.settings),
      agents: new Map((await loadCurrentAgents(tx, workspaceId)).map((agent) => [agent.id, agent])),
      workflows: await loadWorkflows(tx, workspaceId),
      tools: await loadTools(tx, workspaceId, secrets),
      providers: await loadProviders(tx, workspaceId, secrets),
      policies: await loadPolicies(tx, workspaceId),
      skills: new Map((await loadSkills(tx, workspaceId)).map((skill) => [skill.name, skill])),
      members: await loadMembers(tx, workspaceId),
      grants: await loadGrants(tx, workspaceId),
      announcesCompletions: (await tx.channel.count({ where: { workspaceId, config: LISTS_COMPLETIONS } })) > 0,
      mask: createMasker(stored),
    };
  });
}

const LISTS_COMPLETIONS = { path: ["events"], array_contains: ["run.completed"] };

type CredentialsByOwner = ReadonlyMap<string, Credentials>;

function byOwner(secrets: Secret[]): CredentialsByOwner {
  const groups = [...Map.groupBy(secrets, (secret) => secret.ownerId)];
  return new Map(groups.map(([id, owned]) => [id, Object.fromEntries(owned.map(({ name, value }) => [name, value]))]));
}

async function loadTools(
  tx: Transaction,
  workspaceId: string,
  secrets: CredentialsByOwner,
): Promise<Authority["tools"]> {
  const runners = await loadRunners(tx, workspaceId);
  const live: LiveTool[] = [];
  for (const row of await loadConnections(tx, workspaceId)) {
    const tokens = tokenSourceOf({ workspaceId, ownerId: row.id }, secrets.get(row.id));
    for (const { name, tool, status } of await toolsInTurns(row, runners, headersAmong(secrets.get(row.id)))) {
      if (status !== "live") continue;
      await takeTurn();
      const route = tool.route && routeWithEmbedded(name, tool.route, secrets.get(row.id));
      live.push({ ...tool, route: tokens && route?.kind === "mcp" ? { ...route, tokens } : route });
    }
  }
  return new Map([...live, ...BUILTIN_TOOLS].map((tool) => [tool.id, tool]));
}

async function loadProviders(
  tx: Transaction,
  workspaceId: string,
  secrets: CredentialsByOwner,
): Promise<Authority["providers"]> {
  const rows = await tx.provider.findMany({ where: { workspaceId }, orderBy: { name: "asc" } });
  return new Map(
    rows.map((row) => {
      const credentials = secrets.get(row.id) ?? {};
      return [row.name, { ...withEmbedded(providerConfigOf(row), credentials), credentials }];
    }),
  );
}

export async function loadPolicies(tx: Transaction, workspaceId: string): Promise<Authority["policies"]> {
  const rows = await tx.$queryRaw<{ name: string; versionId: string; version: number; document: string }[]>`
    SELECT p.name, v.id AS "versionId", v.version, v.document
    FROM "Policy" p JOIN "PolicyVersion" v ON v."policyId" = p.id AND v.version = p.version
    WHERE p."workspaceId" = ${workspaceId} ORDER BY p.name`;
  return new Map(
    rows.map(({ document, ...row }) => [row.name, { ...(JSON.parse(document) as PolicyDocument), ...row }]),
  );
}

async function loadMembers(tx: Transaction, workspaceId: string): Promise<Authority["members"]> {
  const rows = await tx.member.findMany({
    where: { workspaceId, removedAt: null },
    select: { id: true, roles: true, groups: true, user: { select: { email: true, verified: true } } },
  });
  return new Map(
    rows.map(({ id, roles, groups, user }) => [
      id,
      { memberId: id, email: user.email, ...(!user.verified && { unproved: true as const }), roles, groups },
    ]),
  );
}

async function loadGrants(tx: Transaction, workspaceId: string): Promise<Grant[]> {
  const rows = await tx.grant.findMany({
    where: {
      workspaceId,
      revokedAt: null,
      expiresAt: { gt: clock.date() },
      OR: [{ usesLeft: null }, { usesLeft: { gt: 0 } }],
    },
    orderBy: { id: "asc" },
  });
  return rows.map(({ document }) => JSON.parse(document) as Grant);
}
