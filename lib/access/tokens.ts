import { z } from "zod";
import { clock, DAY_MS } from "@/lib/base/clock";
import { AppError, invalidInput, notFound } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { ACCESS_LIMITS } from "@/lib/base/limits/access";
import { type Page, pageQuerySchema, toPage } from "@/lib/base/page";
import { type Transaction, db } from "@/lib/db/client";
import { type WorkspaceChange, recordInWorkspace } from "@/lib/journal/change-workspace";
import type { WorkspaceEvent } from "@/lib/journal/events/workspace";
import { type Actor, type Permission, authorOf, can, requirePermission } from "./actor";
import { newBearer } from "./bearer";
import { displayNameSchema } from "./fields";
import { SCOPES } from "./scopes";
import { mayStartAgent } from "./shared-agent";
import { notShared } from "./sharing";

const TOKEN_KINDS = ["person", "service", "gateway"] as const;

const NEEDED_TO_MAKE = { person: "readOwn", service: "configure", gateway: "runOwn" } as const;

export const createTokenSchema = z
  .strictObject({
    kind: z.enum(TOKEN_KINDS),
    name: displayNameSchema.optional(),
    agent: displayNameSchema.optional().describe("The agent whose tools a gateway token may call."),
    sessions: z.boolean().optional().describe("Lets a gateway client name its sessions in `Reins-Session`."),
    scopes: z
      .array(z.enum(SCOPES))
      .min(1, "Choose at least one scope.")
      .optional()
      .describe("Narrows the token to these permissions. Without it, the token has all of its maker's."),
    expiresInDays: z.number().positive().max(ACCESS_LIMITS.tokenDays).optional(),
  })
  .superRefine(({ kind, agent, sessions, scopes }, context) => {
    const refuse = (field: string, message: string): void =>
      context.addIssue({ code: "custom", path: [field], message });
    if (kind === "gateway" && !agent) refuse("agent", "A gateway token needs an agent.");
    if (kind === "gateway" && scopes)
      refuse("scopes", "A gateway token has no scopes: it only calls its agent's tools.");
    if (kind !== "gateway" && agent) refuse("agent", "Only a gateway token belongs to an agent.");
    if (kind !== "gateway" && sessions) refuse("sessions", "Only a gateway token has sessions.");
    if (kind === "service" && scopes?.some((scope) => scope === "decide" || scope === "administer")) {
      refuse("scopes", "Only a personal token can decide or administer.");
    }
  });

export const newTokenSchema = z.object({ id: z.string(), token: z.string().describe("Shown only this once.") });
export type NewToken = z.output<typeof newTokenSchema>;

export const tokenViewSchema = z.object({
  id: z.string(),
  kind: z.string(),
  name: z.string(),
  owner: z.string().describe("The email address of the member who made it."),
  agent: z.string().nullable(),
  scopes: z.array(z.string()).describe("Empty when it has all of its maker's permissions."),
  createdAt: z.string(),
  expiresAt: z.string().nullable(),
  lastUsedAt: z.string().nullable(),
});
export type TokenView = z.output<typeof tokenViewSchema>;

interface TokenTerms {
  workspaceId: string;
  memberId: string;
  kind: Actor["kind"];
  name: string;
  agentId?: string;
  sessions?: boolean;
  scopes?: Permission[];
  expiresAt?: Date;
  /** Of a token that its holder made, and that stands in place of the one that is returned. */
  hash?: string;
}

/** Stores and journals a token. The caller has authorized it. */
export async function issueToken(
  { tx, record }: WorkspaceChange<"token.created">,
  by: WorkspaceEvent["data"]["by"],
  { scopes = [], ...terms }: TokenTerms,
): Promise<NewToken> {
  const id = newId("tok");
  const { token, hash } = newBearer(terms.kind);
  await tx.token.create({ data: { id, scopes, ...terms, hash: terms.hash ?? hash, createdAt: clock.date() } });
  const { kind, name, memberId, agentId = null, sessions = false, expiresAt } = terms;
  const after = { kind, memberId, agentId, sessions, scopes, expiresAt: expiresAt?.toISOString() ?? null };
  record({ type: "token.created", data: { by, target: { kind: "token", id, name }, after } });
  return { id, token };
}

/** A token that could make others could escape its own scopes. */
export function requireFullPerson(actor: Actor): void {
  if (actor.kind !== "person" || actor.token?.permissions) {
    throw new AppError("forbidden", "Only a person, or a personal token without scopes, can do this.");
  }
}

/** A token made with another token ends no later than that one. */
async function expiryOf(tx: Transaction, actor: Actor, days: number | undefined): Promise<Date | undefined> {
  const maker = actor.token && (await tx.token.findUnique({ where: { id: actor.token.id } }));
  const end = Math.min(days ? clock.now() + days * DAY_MS : Infinity, maker?.expiresAt?.getTime() ?? Infinity);
  return Number.isFinite(end) ? new Date(end) : undefined;
}

export async function createToken(
  actor: Actor,
  input: z.output<typeof createTokenSchema>,
  hash?: string,
): Promise<NewToken> {
  const { workspaceId, memberId } = actor;
  const { kind, sessions, scopes } = input;
  requirePermission(actor, NEEDED_TO_MAKE[kind]);
  requireFullPerson(actor);
  if (input.agent && !can(actor, "configure")) {
    const agent = await db().agent.findFirst({ where: { workspaceId, name: input.agent }, select: { id: true } });
    if (!agent || !(await mayStartAgent(actor, agent.id))) throw notShared(input.agent);
  }
  return recordInWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    if (
      (await tx.token.count({ where: { workspaceId, memberId, revokedAt: null } })) >= ACCESS_LIMITS.tokensPerMember
    ) {
      throw new AppError("conflict", `You have ${ACCESS_LIMITS.tokensPerMember} tokens. Revoke some first.`);
    }
    const agent = input.agent ? await tx.agent.findFirst({ where: { workspaceId, name: input.agent } }) : undefined;
    if (agent === null) throw invalidInput([{ path: "agent", message: `There is no agent named ${input.agent}.` }]);
    return issueToken(change, authorOf(actor), {
      workspaceId,
      memberId,
      kind,
      name: input.name ?? agent?.name ?? (kind === "person" ? "Personal token" : "Service token"),
      agentId: agent?.id,
      sessions,
      hash,
      scopes: scopes && [...new Set(scopes)],
      expiresAt: await expiryOf(tx, actor, input.expiresInDays),
    });
  });
}

/** Owners see and revoke everyone's tokens; other people, their own. */
function tokensOf(actor: Actor): { workspaceId: string; revokedAt: null; memberId?: string } {
  const mine = can(actor, "administer") ? {} : { memberId: actor.memberId };
  return { workspaceId: actor.workspaceId, revokedAt: null, ...mine };
}

export const listTokensSchema = pageQuerySchema.extend({ kind: z.enum(TOKEN_KINDS).optional() });

/** With `agentName`, only that agent's gateway tokens. */
export async function listTokens(
  actor: Actor,
  { limit, cursor, kind: only }: z.output<typeof listTokensSchema>,
  agentName?: string,
): Promise<Page<TokenView>> {
  requirePermission(actor, "readOwn");
  const named =
    agentName && (await db().agent.findFirst({ where: { workspaceId: actor.workspaceId, name: agentName } }));
  if (named === null) throw notFound("That agent");
  const rows = await db().token.findMany({
    where: {
      ...tokensOf(actor),
      kind: only,
      ...(named && { agentId: named.id }),
      ...(cursor && { id: { lt: cursor } }),
    },
    include: { member: { select: { user: { select: { email: true } } } } },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const agents = await db().agent.findMany({
    where: { workspaceId: actor.workspaceId, id: { in: rows.flatMap(({ agentId }) => agentId ?? []) } },
    select: { id: true, name: true },
  });
  const agentNames = new Map<string | null, string>(agents.map(({ id, name }) => [id, name]));
  const views = rows.map(({ id, kind, name, scopes, ...row }) => ({
    id,
    kind,
    name,
    owner: row.member.user.email,
    agent: agentNames.get(row.agentId) ?? null,
    scopes,
    createdAt: row.createdAt.toISOString(),
    expiresAt: row.expiresAt?.toISOString() ?? null,
    lastUsedAt: row.lastUsedAt?.toISOString() ?? null,
  }));
  return toPage(views, limit, ({ id }) => id);
}

/** Whoever had the account until now may have made these, in any of its workspaces. They are the tokens that can vote. */
export async function endPersonalTokens(email: string): Promise<void> {
  const live = { kind: "person", revokedAt: null };
  const members = await db().member.findMany({ where: { user: { email }, tokens: { some: live } } });
  for (const { id: memberId, workspaceId } of members) {
    await recordInWorkspace(workspaceId, async ({ tx, record }) => {
      const ended = await tx.token.updateManyAndReturn({
        where: { workspaceId, memberId, ...live },
        data: { revokedAt: clock.date() },
      });
      for (const { id, name } of ended)
        record({ type: "token.revoked", data: { by: "reins", target: { kind: "token", id, name } } });
    });
  }
}

export async function revokeToken(actor: Actor, { id }: { id: string }): Promise<void> {
  requirePermission(actor, "readOwn");
  if (actor.token?.id !== id) requireFullPerson(actor);
  await recordInWorkspace(actor.workspaceId, async ({ tx, record }) => {
    const token = await tx.token.findFirst({ where: { ...tokensOf(actor), id } });
    if (!token) throw notFound("The token");
    await tx.token.update({ where: { id }, data: { revokedAt: clock.date() } });
    record({ type: "token.revoked", data: { by: authorOf(actor), target: { kind: "token", id, name: token.name } } });
  });
}
