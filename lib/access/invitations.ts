import { z } from "zod";
import { clock } from "@/lib/base/clock";
import { AppError, invalidInput, notFound } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { ACCESS_LIMITS } from "@/lib/base/limits/access";
import { log } from "@/lib/base/log";
import { type Page, type PageQuery, toPage } from "@/lib/base/page";
import { settings } from "@/lib/base/settings";
import { db } from "@/lib/db/client";
import { recordInWorkspace } from "@/lib/journal/change-workspace";
import { addressOf } from "@/lib/journal/events/people";
import { type Actor, authorOf, requirePermission } from "./actor";
import { newBearer } from "./bearer";
import { emailSchema, groupsSchema, rolesSchema } from "./fields";
import type { SendMail } from "./mail";
import { requireMemberQuota } from "./quotas";
import { countAttempt } from "./rate-limit";

export const inviteSchema = z.strictObject({
  email: emailSchema,
  roles: rolesSchema,
  groups: groupsSchema.default([]),
  send: z
    .boolean()
    .default(false)
    .describe("Refuses to invite if the link cannot be mailed. With a mail server, it always is."),
});

export const newInvitationSchema = z.object({
  id: z.string(),
  link: z
    .string()
    .nullable()
    .describe("Null with a mail server, when only the mail has it. Otherwise shown only this once."),
  mailed: z.boolean(),
});
export type NewInvitation = z.output<typeof newInvitationSchema>;

export const invitationViewSchema = z.object({
  id: z.string(),
  email: z.string(),
  roles: z.array(z.string()),
  groups: z.array(z.string()),
  expiresAt: z.string(),
});
export type InvitationView = z.output<typeof invitationViewSchema>;

async function mailInvitation(
  sendMail: SendMail,
  to: string,
  from: string,
  workspace: string,
  link: string,
): Promise<boolean> {
  const text = `${from} invited you to the workspace "${workspace}" in Reins.\n\nJoin it here:\n${link}\n\nIf you did not expect this, ignore it.\n`;
  try {
    await sendMail({ to, subject: `Join ${workspace} in Reins`, text });
    return true;
  } catch (err) {
    log.warn({ err }, "An invitation could not be mailed");
    return false;
  }
}

/** Inviting an address again replaces its earlier link. With a mail server the inviter never sees it, so it proves the address. */
export async function inviteMember(
  actor: Actor,
  { email, roles, groups, send }: z.output<typeof inviteSchema>,
  sendMail?: SendMail,
): Promise<NewInvitation> {
  requirePermission(actor, "administer");
  const { workspaceId } = actor;
  if (send && !sendMail)
    throw invalidInput([{ path: "send", message: "This install has no mail server. Share the link instead." }]);
  if (sendMail) await countAttempt("invitationMails", workspaceId, "invitation mails");
  const id = newId("ivt");
  const { token, hash } = newBearer("invitation");
  const workspace = await recordInWorkspace(workspaceId, async ({ tx, record }) => {
    if (await tx.member.findFirst({ where: { workspaceId, removedAt: null, user: { email } } })) {
      throw invalidInput([{ path: "email", message: "This person is already a member." }]);
    }
    await tx.invitation.deleteMany({ where: { workspaceId, OR: [{ email }, { expiresAt: { lte: clock.date() } }] } });
    await requireMemberQuota(tx, workspaceId);
    if ((await tx.invitation.count({ where: { workspaceId } })) >= ACCESS_LIMITS.openInvitations) {
      throw new AppError("conflict", `${ACCESS_LIMITS.openInvitations} invitations are open. Revoke some first.`);
    }
    const expiresAt = new Date(clock.now() + ACCESS_LIMITS.invitationMs);
    await tx.invitation.create({
      data: {
        id,
        workspaceId,
        email,
        roles,
        groups,
        hash,
        invitedBy: actor.memberId,
        onlyMailed: Boolean(sendMail),
        expiresAt,
      },
    });
    const target = { kind: "invitation", id, name: email };
    record({ type: "invitation.created", data: { by: authorOf(actor), target, after: { roles, groups } } });
    return tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } });
  });
  const link = `${settings().url}/join?token=${token}`;
  if (!sendMail) return { id, link, mailed: false };
  return { id, link: null, mailed: await mailInvitation(sendMail, email, addressOf(actor), workspace.name, link) };
}

export async function listInvitations(actor: Actor, { limit, cursor }: PageQuery): Promise<Page<InvitationView>> {
  requirePermission(actor, "administer");
  const rows = await db().invitation.findMany({
    where: { workspaceId: actor.workspaceId, expiresAt: { gt: clock.date() }, ...(cursor && { id: { lt: cursor } }) },
    select: { id: true, email: true, roles: true, groups: true, expiresAt: true },
    orderBy: { id: "desc" },
    take: limit + 1,
  });
  const views = rows.map((row) => ({ ...row, expiresAt: row.expiresAt.toISOString() }));
  return toPage(views, limit, ({ id }) => id);
}

export async function revokeInvitation(actor: Actor, { id }: { id: string }): Promise<void> {
  requirePermission(actor, "administer");
  await recordInWorkspace(actor.workspaceId, async ({ tx, record }) => {
    const invitation = await tx.invitation.findFirst({ where: { id, workspaceId: actor.workspaceId } });
    if (!invitation) throw notFound("The invitation");
    await tx.invitation.delete({ where: { id } });
    const target = { kind: "invitation", id, name: invitation.email };
    record({ type: "invitation.revoked", data: { by: authorOf(actor), target } });
  });
}
