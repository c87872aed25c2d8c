import { randomBytes } from "node:crypto";
import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { createMasker } from "@/lib/base/secrets/masker";
import { readSecrets } from "@/lib/access/secrets";
import { decryptSecret, encryptSecret } from "@/lib/base/secrets/cipher";
import { clock } from "@/lib/base/clock";
import { AppError, invalidInput, isAppError, notFound } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import { readKey } from "@/lib/base/keys";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { OAUTH_LIMITS } from "@/lib/base/limits/oauth";
import { settings } from "@/lib/base/settings";
import { shorten } from "@/lib/base/text";
import { db, type Transaction } from "@/lib/db/client";
import type { Connection } from "@/lib/db/generated/client";
import { listMcpTools } from "@/lib/environments/mcp/list-tools";
import { beginSignIn, type PendingSignIn, redeemCode } from "@/lib/environments/mcp/oauth";
import { clientMetadataOf } from "@/lib/environments/mcp/oauth-client";
import { changeWorkspace, type WorkspaceChange } from "@/lib/journal/change-workspace";
import { putOne } from "../apply";
import { connectionConfigOf } from "@/lib/catalog/connections/connection-config";
import { checkListing, type Listings } from "@/lib/catalog/connections/discover";
import { headersAmong } from "@/lib/catalog/connections/headers";
import { mcpConnectionSchema } from "@/lib/catalog/connections/kinds/mcp";
import { connectionFields } from "@/lib/catalog/connections/kinds/shared-fields";
import { type Credentials, type GivenCredentials, putCredentials } from "@/lib/catalog/credentials";
import { withEmbedded } from "@/lib/catalog/embedded-secrets";
import { secretSchema, urlSchema } from "@/lib/catalog/fields";
import { mcpListing } from "@/lib/catalog/connections/kinds/listings";
import { grantAmong, secretsOfGrant } from "@/lib/catalog/oauth/grant";

export const startSignInSchema = z.strictObject({
  name: connectionFields.name.describe("The MCP connection to create, or to sign in to again."),
  url: urlSchema.optional().describe("The server of a new connection."),
  clientId: z
    .string()
    .trim()
    .min(1)
    .max(FIELD_LIMITS.oauthClientIdChars)
    .optional()
    .describe("Without it, Reins registers itself, or is the client that it was before."),
  clientSecret: secretSchema.optional(),
  scope: z
    .string()
    .trim()
    .min(1)
    .max(FIELD_LIMITS.oauthScopeChars)
    .optional()
    .describe("Separated by spaces. By default, what the server asks for."),
});

export const finishSignInSchema = z.object({
  state: z.string().max(FIELD_LIMITS.oauthStateChars),
  code: z.string().optional(),
  iss: z.string().optional(),
  error: z.string().optional(),
  error_description: z.string().optional(),
});

type Pending = PendingSignIn & { name: string; url: string };

export function redirectUri(): string {
  return `${settings().url}/connections/oauth/callback`;
}

const documentUrl = (): string => `${settings().url}/api/oauth/client`;

/** Reins' client id metadata document, whose own address is the client's id. It is public. */
export function clientDocument(): object {
  return { client_id: documentUrl(), ...clientMetadataOf(redirectUri(), "none") };
}

/** The connection of that name, if there is one. It must be one that Reins itself reaches, at `url` if that is given. */
async function findRemote(
  store: Transaction,
  workspaceId: string,
  name: string,
  url?: string,
): Promise<{ row?: Connection; url?: string; secrets: Credentials }> {
  const row = await store.connection.findUnique({ where: { workspaceId_name: { workspaceId, name } } });
  if (!row) return { url, secrets: {} };
  const secrets = await readSecrets(store, { workspaceId, ownerId: row.id });
  const config = withEmbedded(connectionConfigOf(row), secrets);
  if (config.kind !== "mcp" || config.runner || (url && config.url !== withEmbedded({ url }, secrets).url)) {
    const message = config.runner
      ? "OAuth cannot go through a runner."
      : "A connection to another server has this name.";
    throw invalidInput([{ path: "name", message }]);
  }
  return { row, url: config.url, secrets };
}

/** Gives the address at which this member signs in. Nothing changes until they come back. */
export async function startSignIn(
  actor: Actor,
  input: z.output<typeof startSignInSchema>,
): Promise<{ authorizationUrl: string }> {
  requirePermission(actor, "configure");
  const { workspaceId, memberId } = actor;
  const { name, scope, clientId } = input;
  const { url, secrets } = await findRemote(db(), workspaceId, name, input.url);
  if (!url) throw invalidInput([{ path: "url", message: "Give the server's address." }]);
  const state = randomBytes(32).toString("base64url");
  const given = clientId ? { id: clientId, secret: input.clientSecret ?? undefined } : undefined;
  const { authorizationUrl, ...started } = await beginSignIn({
    url,
    redirectUri: redirectUri(),
    documentUrl: documentUrl(),
    state,
    scope,
    given,
    earlier: grantAmong(secrets)?.client,
  });

  const hash = sha256Hex(state);
  const pending: Pending = { ...started, name, url };
  const sealed = encryptSecret(
    readKey("secrets"),
    { workspaceId, ownerId: memberId, name: hash },
    JSON.stringify(pending),
  );
  await db().mcpSignIn.deleteMany({ where: { expiresAt: { lt: clock.date() } } });
  await db().mcpSignIn.create({
    data: { hash, workspaceId, memberId, ...sealed, expiresAt: new Date(clock.now() + OAUTH_LIMITS.signInMs) },
  });
  return { authorizationUrl };
}

/** A state works once, and only for the member who began with it. */
async function takePending({ workspaceId, memberId }: Actor, state: string): Promise<Pending> {
  const where = { hash: sha256Hex(state), workspaceId, memberId, expiresAt: { gt: clock.date() } };
  const row = await db().mcpSignIn.findFirst({ where });
  if (!row || (await db().mcpSignIn.deleteMany({ where })).count === 0) {
    throw new AppError(
      "conflict",
      "This sign-in was already used, has expired, or was begun by someone else. Start again.",
    );
  }
  return JSON.parse(decryptSecret(readKey("secrets"), { ...row, ownerId: memberId, name: row.hash })) as Pending;
}

/** A person has supplied another credential, so calls frozen under the old one are withdrawn. */
async function replaceGrant(
  { tx, record }: WorkspaceChange,
  actor: Actor,
  name: string,
  verb: "signed_in" | "signed_out",
  given: GivenCredentials,
): Promise<void> {
  const { workspaceId } = actor;
  const { id } = await tx.connection.update({
    where: { workspaceId_name: { workspaceId, name } },
    data: { credentialVersion: { increment: 1 } },
  });
  const { before, after } = await putCredentials(tx, workspaceId, id, { given, discard: false });
  record({
    type: `connection.${verb}`,
    data: { by: authorOf(actor), target: { kind: "connection", id, name }, before, after },
  });
}

/** Takes the query that the authorization server sent the person back with, and creates the connection if it is new. */
export async function finishSignIn(
  actor: Actor,
  callback: z.output<typeof finishSignInSchema>,
): Promise<{ name: string }> {
  requirePermission(actor, "configure");
  const { workspaceId } = actor;
  const pending = await takePending(actor, callback.state);
  const { name, url, client } = pending;
  if (!callback.code) {
    throw new AppError(
      "invalid",
      `The server did not sign you in: ${shorten(callback.error_description ?? callback.error ?? "it sent no code", 300)}`,
    );
  }
  const tokens = await redeemCode(pending, callback.code, callback.iss);
  const mask = createMasker([tokens.access, url]);
  const { secrets } = await findRemote(db(), workspaceId, name, url);
  const tools = await listMcpTools({
    url,
    headers: { ...headersAmong(secrets), authorization: `Bearer ${tokens.access}` },
  }).catch((error: unknown) => {
    throw isAppError(error) ? new AppError(error.code, mask(error.message)) : error;
  });

  await changeWorkspace(workspaceId, async (change) => {
    // Signing in again accepts no changed tools.
    if (!(await findRemote(change.tx, workspaceId, name, url)).row) {
      const listings: Listings = [[name, tools.map((tool) => checkListing(mcpListing(tool), mask))]];
      await putOne(change, actor, { connections: [mcpConnectionSchema.parse({ kind: "mcp", name, url })], listings });
    }
    const given = { ...secretsOfGrant({ id: newId("oauth"), client, tokens }), "header:authorization": null };
    await replaceGrant(change, actor, name, "signed_in", given);
  });
  return { name };
}

/** Forgets a connection's tokens. It does not revoke them at the server. */
export async function signOut(actor: Actor, { name }: { name: string }): Promise<void> {
  requirePermission(actor, "configure");
  await changeWorkspace(actor.workspaceId, async (change) => {
    const { secrets } = await findRemote(change.tx, actor.workspaceId, name);
    if (!grantAmong(secrets)) throw notFound("The connection's sign-in");
    await replaceGrant(change, actor, name, "signed_out", secretsOfGrant(undefined));
  });
}

/** The host at which someone signed in for a connection, if anyone has. */
export async function signInHost(actor: Actor, { name }: { name: string }): Promise<string | undefined> {
  requirePermission(actor, "read");
  const grant = grantAmong((await findRemote(db(), actor.workspaceId, name)).secrets);
  return grant && new URL(grant.client.server).host;
}
