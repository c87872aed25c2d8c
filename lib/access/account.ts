import { z } from "zod";
import { clock } from "@/lib/base/clock";
import { AppError, invalidInput, notFound } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { ACCESS_LIMITS } from "@/lib/base/limits/access";
import { settings } from "@/lib/base/settings";
import { db } from "@/lib/db/client";
import type { Actor } from "./actor";
import { newBearer } from "./bearer";
import { displayNameSchema, emailSchema, linkTokenSchema, passwordSchema } from "./fields";
import { hashPassword } from "./passwords";
import { checkPassword, credentialsSchema, forgiveGuesses } from "./sign-ins";
import { recordProvedAddress } from "./proved-address";
import { endPersonalTokens, requireFullPerson } from "./tokens";
import type { Viewer } from "./viewer";

export const renameSelfSchema = z.strictObject({ name: displayNameSchema });
export const changePasswordSchema = z.strictObject({
  current: credentialsSchema.shape.password,
  password: passwordSchema,
});
export const requestResetSchema = z.strictObject({ email: emailSchema });
export const resetPasswordSchema = z.strictObject({ token: linkTokenSchema, password: passwordSchema });

export async function renameSelf(actor: Actor, { name }: z.output<typeof renameSelfSchema>): Promise<void> {
  requireFullPerson(actor);
  await db().user.update({ where: { email: actor.email }, data: { name } });
}

export async function hasPassword({ userId }: Viewer): Promise<boolean> {
  return (await db().user.count({ where: { id: userId, passwordHash: { not: null } } })) > 0;
}

/** Ends the person's other sign-ins. */
export async function changePassword(
  { userId, email, signInId }: Viewer,
  { current, password }: z.output<typeof changePasswordSchema>,
  address: string,
): Promise<void> {
  if (!(await checkPassword({ email, password: current }, address))) {
    throw invalidInput([{ path: "current", message: "This is not your current password." }]);
  }
  const passwordHash = await hashPassword(password);
  await db().$transaction([
    db().user.update({ where: { id: userId }, data: { passwordHash } }),
    db().signIn.deleteMany({ where: { userId, id: { not: signInId } } }),
    db().passwordReset.deleteMany({ where: { userId } }),
  ]);
}

export function resetLinkOf(token: string): string {
  return `${settings().url}/reset-password?token=${token}`;
}

/** For the operator. A workspace's owner cannot do this, because the account may also belong to other workspaces. */
export async function createResetLink({ email }: z.output<typeof requestResetSchema>): Promise<{ link: string }> {
  const user = await db().user.findUnique({ where: { email } });
  if (!user) throw notFound(`An account for ${email}`);
  const { token, hash } = newBearer("reset");
  const reset = { hash, expiresAt: new Date(clock.now() + ACCESS_LIMITS.resetMs) };
  await db().passwordReset.upsert({ where: { userId: user.id }, create: { userId: user.id, ...reset }, update: reset });
  return { link: resetLinkOf(token) };
}

/** The address whose password a link resets, while the link works. */
export async function previewReset(token: string): Promise<string | undefined> {
  const where = { hash: sha256Hex(token), expiresAt: { gt: clock.date() } };
  return (await db().passwordReset.findFirst({ where, include: { user: true } }))?.user.email;
}

/** Ends all of the person's sign-ins and personal tokens, and lets them sign in from `address` at once. */
export async function resetPassword(
  { token, password }: z.output<typeof resetPasswordSchema>,
  address: string,
): Promise<{ email: string }> {
  const spent = new AppError("not_found", "This link has expired or was used. Ask for a new one.");
  const email = await previewReset(token);
  if (!email) throw spent;
  const passwordHash = await hashPassword(password);
  const unproved = (await db().user.count({ where: { email, verified: false } })) > 0;
  // Before, so that a failure leaves the link unspent; and after, for a token that an old sign-in made meanwhile.
  await endPersonalTokens(email);
  await db().$transaction(async (tx) => {
    if ((await tx.passwordReset.deleteMany({ where: { hash: sha256Hex(token) } })).count === 0) throw spent;
    await tx.user.update({ where: { email }, data: { passwordHash, verified: true, signIns: { deleteMany: {} } } });
  });
  await endPersonalTokens(email);
  if (unproved) await recordProvedAddress(email);
  await forgiveGuesses(email, address);
  return { email };
}
