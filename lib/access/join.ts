import { z } from "zod";
import { clock } from "@/lib/base/clock";
import { AppError } from "@/lib/base/errors";
import { sha256Hex } from "@/lib/base/hash";
import { newId } from "@/lib/base/ids";
import { type Transaction, db } from "@/lib/db/client";
import type { Invitation, Workspace } from "@/lib/db/generated/client";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import type { Author } from "@/lib/journal/events/people";
import { accessSettings } from "./access-settings";
import { displayNameSchema, linkTokenSchema, passwordSchema } from "./fields";
import { findMembership, putMember } from "./membership";
import { hashPassword } from "./passwords";
import { recordProvedAddress } from "./proved-address";
import { createUser } from "./registration";
import { switchWorkspace } from "./sign-ins";
import type { Viewer } from "./viewer";
import { workspaceSettingsSchema } from "./workspace-settings";

export const joinSchema = z.strictObject({ token: linkTokenSchema });
export const joinAsNewcomerSchema = joinSchema.extend({ name: displayNameSchema, password: passwordSchema });

export interface InvitationPreview {
  workspace: string;
  email: string;
  roles: string[];
  hasAccount: boolean;
  needsSso: boolean;
}

type OpenInvitation = Invitation & { workspace: Workspace };

function findOpen(tx: Transaction, token: string): Promise<OpenInvitation | null> {
  return tx.invitation.findFirst({
    where: { hash: sha256Hex(token), expiresAt: { gt: clock.date() } },
    include: { workspace: true },
  });
}

async function requireOpen(tx: Transaction, token: string): Promise<OpenInvitation> {
  const invitation = await findOpen(tx, token);
  if (!invitation)
    throw new AppError("not_found", "This invitation has expired, or was used or revoked. Ask for a new one.");
  return invitation;
}

/** Opening a link changes nothing, because mail scanners open links too. */
export async function previewInvitation(token: string): Promise<InvitationPreview | undefined> {
  const invitation = await findOpen(db(), token);
  if (!invitation) return undefined;
  const { workspace, email, roles } = invitation;
  const hasAccount = (await db().user.count({ where: { email } })) > 0;
  const needsSso = Boolean(accessSettings().sso && workspaceSettingsSchema.parse(workspace.settings).ssoRequired);
  return { workspace: workspace.name, email, roles, hasAccount, needsSso };
}

async function accept(
  { workspaceId, email, onlyMailed }: Invitation,
  token: string,
  findUser: (tx: Transaction) => Promise<{ id: string; email: string }>,
): Promise<void> {
  const unproved = { email, verified: false };
  const provesAddress = onlyMailed && (await db().user.count({ where: unproved })) > 0;
  await changeWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    const { id, roles, groups } = await requireOpen(tx, token);
    await tx.invitation.delete({ where: { id } });
    const user = await findUser(tx);
    if (onlyMailed) await tx.user.update({ where: { id: user.id }, data: { verified: true } });
    const { verified } = await tx.user.findUniqueOrThrow({ where: { id: user.id } });
    const existing = await findMembership(tx, workspaceId, user.id);
    const held = existing && !existing.removedAt ? existing : { roles: [], groups: [] };
    const by: Author = {
      memberId: existing?.id ?? newId("mem"),
      email: user.email,
      ...(!verified && { unproved: true }),
    };
    change.record({ type: "invitation.accepted", data: { by, target: { kind: "invitation", id, name: user.email } } });
    await putMember(change, by, {
      workspaceId,
      user,
      roles: [...new Set([...held.roles, ...roles])],
      groups: [...new Set([...held.groups, ...groups])],
      newId: by.memberId,
    });
  });
  if (provesAddress) await recordProvedAddress(email);
}

export async function joinWorkspace(viewer: Viewer, { token }: z.output<typeof joinSchema>): Promise<void> {
  const invitation = await requireOpen(db(), token);
  if (invitation.email !== viewer.email) throw new AppError("forbidden", `This invitation is for ${invitation.email}.`);
  await accept(invitation, token, async () => ({ id: viewer.userId, email: viewer.email }));
  await switchWorkspace(viewer, { id: invitation.workspaceId });
}

/** The link never sets an existing account's password: the owner who made it may have seen it too. */
export async function joinAsNewcomer({
  token,
  name,
  password,
}: z.output<typeof joinAsNewcomerSchema>): Promise<{ email: string }> {
  const invitation = await requireOpen(db(), token);
  const { email } = invitation;
  const passwordHash = await hashPassword(password);
  await accept(invitation, token, (tx) => createUser(tx, { email, name, passwordHash }));
  return { email };
}
