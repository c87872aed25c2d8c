import { randomBytes } from "node:crypto";
import { z } from "zod";
import { type Actor, authorOf, requirePermission } from "@/lib/access/actor";
import { actorOfToken } from "@/lib/access/authenticate";
import { issueToken, requireFullPerson } from "@/lib/access/tokens";
import { clock } from "@/lib/base/clock";
import { AppError, isAppError } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { NOTIFY_LIMITS } from "@/lib/base/limits/notify";
import { settings } from "@/lib/base/settings";
import { db, type Transaction } from "@/lib/db/client";
import type { SlackLink } from "@/lib/db/generated/client";
import { recordInWorkspace } from "@/lib/journal/change-workspace";
import { plainLine } from "@/lib/notify/message";
import type { SlackApp } from "./app";
import type { Press } from "./buttons";

export const UNKNOWN_CODE =
  "This link has been used, has expired, or is for another workspace. Press the button in Slack again for a new one.";

export const linkSlackSchema = z.strictObject({ code: z.string().min(1).max(FIELD_LIMITS.nameChars) });
export const slackLinkSchema = z.object({ slackUserId: z.string(), slackName: z.string() });
export type SlackUser = z.output<typeof slackLinkSchema>;

type Key = Pick<SlackLink, "workspaceId" | "appKey" | "slackUserId">;
const byKey = ({ workspaceId, appKey, slackUserId }: Key): { workspaceId_appKey_slackUserId: Key } => ({
  workspaceId_appKey_slackUserId: { workspaceId, appKey, slackUserId },
});

/**
 * The member whom a Slack user acts as, with their roles of this moment. A link is a personal token that nobody holds,
 * so whatever ends those ends it: revoking it, removal, a reset password, a lapsed single sign-on.
 */
export async function actorOfSlackUser(app: SlackApp, slackUserId: string): Promise<Actor | undefined> {
  const link = await db().slackLink.findUnique({ where: byKey({ ...app, slackUserId }) });
  const live = { id: link?.tokenId ?? "", revokedAt: null, member: { removedAt: null } };
  const token = await db().token.findFirst({ where: live });
  if (!token || (token.expiresAt && token.expiresAt <= clock.date())) return undefined;
  try {
    return { ...(await actorOfToken(token.hash)), via: "slack" };
  } catch (error) {
    if (!isAppError(error) || error.code !== "unauthenticated") throw error;
    throw new AppError(
      "unauthenticated",
      "Your single sign-on is more than a day old. Open Reins and sign in, then press again.",
    );
  }
}

/** Gives the address at which a member can say that they are this Slack user. An earlier one stops working. */
export async function offerLink({ workspaceId, appKey }: SlackApp, user: Press["user"]): Promise<string> {
  const code = randomBytes(24).toString("base64url");
  const key = { workspaceId, appKey, slackUserId: user.id };
  const offer = {
    slackName: plainLine(user.name, FIELD_LIMITS.nameChars),
    codeHash: sha256Hex(code),
    codeExpiresAt: new Date(clock.now() + NOTIFY_LIMITS.slackLinkMs),
  };
  await db().slackLink.upsert({ where: byKey(key), create: { ...key, ...offer }, update: offer });
  return `${settings().url}/settings/slack?code=${code}&workspace=${workspaceId}`;
}

function findOffer(
  store: Pick<Transaction, "slackLink">,
  { workspaceId }: Actor,
  code: string,
): Promise<SlackLink | null> {
  return store.slackLink.findFirst({
    where: { workspaceId, codeHash: sha256Hex(code), codeExpiresAt: { gt: clock.date() } },
  });
}

/** Whom a code would tie to the caller. */
export async function findUserOfCode(
  actor: Actor,
  { code }: z.output<typeof linkSlackSchema>,
): Promise<SlackUser | undefined> {
  requirePermission(actor, "readOwn");
  const offer = await findOffer(db(), actor, code);
  return offer ? slackLinkSchema.parse(offer) : undefined;
}

export async function linkSlackUser(actor: Actor, { code }: z.output<typeof linkSlackSchema>): Promise<SlackUser> {
  requirePermission(actor, "readOwn");
  requireFullPerson(actor);
  const { workspaceId, memberId } = actor;
  return recordInWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    const offer = await findOffer(tx, actor, code);
    if (!offer) throw new AppError("not_found", UNKNOWN_CODE);
    // As with any token that a token makes, it ends no later than its maker.
    const maker = actor.token && (await tx.token.findUnique({ where: { id: actor.token.id } }));
    const { id: tokenId } = await issueToken(change, authorOf(actor), {
      workspaceId,
      memberId,
      kind: "person",
      name: `Slack: ${offer.slackName} (${offer.slackUserId})`,
      scopes: ["decide", "run"],
      expiresAt: maker?.expiresAt ?? undefined,
    });
    await tx.slackLink.update({ where: byKey(offer), data: { tokenId, codeHash: null, codeExpiresAt: null } });
    return slackLinkSchema.parse(offer);
  });
}
