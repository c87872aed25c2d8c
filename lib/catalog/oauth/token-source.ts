import { LRUCache } from "lru-cache";
import { createMasker, type Masker } from "@/lib/base/secrets/masker";
import { readSecrets, type SecretOwner } from "@/lib/access/secrets";
import { clock } from "@/lib/base/clock";
import { AppError, isAppError } from "@/lib/base/errors";
import { processWide } from "@/lib/base/process-wide";
import { db } from "@/lib/db/client";
import { withConnection } from "@/lib/db/connect";
import { keepTrying } from "@/lib/db/lock-queue";
import { untilWritten } from "@/lib/db/outage";
import { databaseUrl } from "@/lib/db/pool";
import { statement } from "@/lib/db/sql";
import { refreshTokens, type Tokens } from "@/lib/environments/mcp/oauth";
import type { TokenSource } from "@/lib/environments/types";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { type Credentials, putCredentials } from "../credentials";
import { grantAmong, type OAuthGrant, secretsOfGrant } from "./grant";

/** Connections whose tokens one process keeps in memory. */
const CACHED_GRANTS = 2_000;

interface Held {
  tokens: Tokens;
  mask: Masker;
  renewal?: Promise<void>;
}

/** By grant id. A cached authority may hold tokens that were replaced since. */
const heldTokens = processWide("oauth", () => new LRUCache<string, Held>({ max: CACHED_GRANTS }));

const isDue = ({ refreshAt = Infinity }: Tokens): boolean => clock.now() >= refreshAt;
const maskerOf = (...all: Tokens[]): Masker =>
  createMasker(all.flatMap(({ access, refresh = "" }) => [access, refresh]));

/** The credential version stays, since no person supplied anything: calls that wait for approval are not withdrawn. */
function store({ workspaceId, ownerId }: SecretOwner, grant: OAuthGrant): Promise<void> {
  return changeWorkspace(workspaceId, async ({ tx, record }) => {
    const connection = await tx.connection.findFirst({ where: { workspaceId, id: ownerId } });
    if (!connection || grantAmong(await readSecrets(tx, { workspaceId, ownerId }))?.id !== grant.id) return;
    await putCredentials(tx, workspaceId, ownerId, { given: secretsOfGrant(grant), discard: false });
    const target = { kind: "connection", id: ownerId, name: connection.name };
    record({ type: "connection.token_refreshed", data: { by: "reins", target } });
  });
}

const tryLockGrant = statement("SELECT WHERE pg_try_advisory_lock(hashtextextended($1, 0))");

/** One process at a time, because a server may revoke the whole grant if a refresh token is used twice. */
function renew(owner: SecretOwner, grantId: string, spent: string): Promise<Tokens> {
  return withConnection(databaseUrl(), async (lock) => {
    await keepTrying(async () => (await tryLockGrant([grantId], lock))[0]);
    const grant = grantAmong(await readSecrets(db(), owner));
    if (grant?.id !== grantId) throw new AppError("unavailable", "The connection's sign-in has just changed.");
    if (grant.tokens.access !== spent && !isDue(grant.tokens)) return grant.tokens;
    const tokens = await refreshTokens(grant.client, grant.tokens).catch((error: unknown) => {
      const mask = createMasker([grant.tokens.refresh ?? "", grant.client.secret ?? ""]);
      throw isAppError(error) ? new AppError(error.code, mask(error.message)) : error;
    });
    // The old refresh token may be spent by now.
    await untilWritten(() => store(owner, { ...grant, tokens }));
    return tokens;
  });
}

/** The tokens of a connection that someone has signed in to, refreshed as needed. */
export function tokenSourceOf(owner: SecretOwner, secrets: Credentials | undefined): TokenSource | undefined {
  const grant = grantAmong(secrets);
  if (!grant) return undefined;
  const { id, tokens: loaded } = grant;

  function hold(): Held {
    const held = heldTokens.get(id) ?? { tokens: loaded, mask: maskerOf(loaded) };
    heldTokens.set(id, held);
    return held;
  }

  async function replace(held: Held): Promise<void> {
    const before = held.tokens;
    held.tokens = await renew(owner, id, before.access);
    held.mask = maskerOf(before, held.tokens);
  }

  return {
    id,
    mask: (text) => hold().mask(text),
    async get(refused) {
      const held = hold();
      if (held.tokens.access === refused || isDue(held.tokens)) {
        await (held.renewal ??= replace(held).finally(() => (held.renewal = undefined)));
      }
      return held.tokens.access;
    },
  };
}
