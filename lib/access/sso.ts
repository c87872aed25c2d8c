import { clock } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/db/client";
import type { User, Workspace } from "@/lib/db/generated/client";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { type SsoSettings, accessSettings } from "./access-settings";
import { displayNameSchema, emailSchema } from "./fields";
import { endMembership, findMembership, isLastOwner, putMember } from "./membership";
import { needsSetUp } from "./registration";
import { openSignIn } from "./sign-ins";
import { recordProvedAddress } from "./proved-address";
import { endPersonalTokens } from "./tokens";
import { workspaceSettingsSchema } from "./workspace-settings";

export const SSO_REFUSALS = {
  email: "The provider gave no verified email address for you.",
  taken: "Your email address belongs to another single sign-on identity here.",
  uninvited: "You are in no workspace here yet. Ask an owner to invite you, or to map one of your groups to a role.",
  groups:
    "You are in more groups than the provider can list, so your roles are unknown. Ask its administrator to send only the groups that are assigned to Reins.",
} as const;

export type SsoRefusal = keyof typeof SSO_REFUSALS;

type Claims = Record<string, unknown>;

function subjectOf({ issuer }: SsoSettings, { sub }: Claims): string {
  return JSON.stringify([issuer, sub]);
}

function groupsOf({ groupsClaim }: SsoSettings, claims: Claims): string[] {
  return [claims[groupsClaim]].flat().filter((group) => typeof group === "string");
}

/** Past 200 groups, Entra sends a pointer to its own API in their place. That does not mean that there are none. */
function omitsGroups({ groupsClaim }: SsoSettings, claims: Claims): boolean {
  if (claims[groupsClaim] !== undefined) return false;
  return (
    Object.hasOwn(claims["_claim_names"] ?? {}, groupsClaim) || (groupsClaim === "groups" && Boolean(claims.hasgroups))
  );
}

function grantOf(stored: unknown, groups: string[]): { roles: string[]; groups: string[] } {
  const matching = (workspaceSettingsSchema.parse(stored).ssoRoles ?? []).filter(({ group }) => groups.includes(group));
  return {
    roles: [...new Set(matching.map(({ role }) => role))],
    groups: [...new Set(matching.map(({ group }) => group))],
  };
}

async function workspacesWithMappings(): Promise<Workspace[]> {
  const found = await db().workspace.findMany({ where: { settings: { path: ["ssoRoles"], array_contains: [] } } });
  return found.filter(({ settings }) => workspaceSettingsSchema.parse(settings).ssoRoles?.length);
}

async function findOrLinkUser(sso: SsoSettings, claims: Claims, mapped: boolean): Promise<User | SsoRefusal> {
  const ssoSubject = subjectOf(sso, claims);
  const known = await db().user.findUnique({ where: { ssoSubject } });
  if (known) return known;
  const { data: email } = emailSchema.safeParse(claims.email);
  // Some providers send the claim as a string.
  if (!email || !(sso.trustEmails || claims.email_verified === true || claims.email_verified === "true"))
    return "email";

  const existing = await db().user.findUnique({ where: { email } });
  if (existing) {
    if (existing.ssoSubject && (JSON.parse(existing.ssoSubject) as string[])[0] === sso.issuer) return "taken";
    // Whoever registered the address without proving it may not be this person.
    if (!existing.verified) await endPersonalTokens(email);
    const evict = existing.verified ? {} : { passwordHash: null, signIns: { deleteMany: {} } };
    const user = await db().user.update({ where: { email }, data: { ssoSubject, verified: true, ...evict } });
    if (!existing.verified) await recordProvedAddress(email);
    return user;
  }
  const invited = (await db().invitation.count({ where: { email, expiresAt: { gt: clock.date() } } })) > 0;
  if (!mapped && !invited && (!accessSettings().openSignUp || (await needsSetUp()))) return "uninvited";
  const name = displayNameSchema.safeParse(claims.name).data;
  return db().user.create({ data: { id: newId("usr"), email, name, ssoSubject, verified: true } });
}

/** Leaves alone whoever an owner has added, edited or removed, and a workspace's last owner. */
async function syncMember(workspaceId: string, user: User, groups: string[]): Promise<void> {
  await changeWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    const member = await findMembership(tx, workspaceId, user.id);
    const grant = grantOf((await tx.workspace.findUniqueOrThrow({ where: { id: workspaceId } })).settings, groups);
    if (member && (!member.synced || (!grant.roles.includes("owner") && (await isLastOwner(tx, member))))) return;
    if (grant.roles.length > 0) await putMember(change, "reins", { workspaceId, user, ...grant, synced: true });
    else if (member && !member.removedAt) await endMembership(change, "reins", { ...member, user });
  });
}

/** Takes the claims that the provider vouched for, and brings the person's account and memberships in line with them. */
export async function admitSsoUser(sso: SsoSettings, claims: Claims): Promise<SsoRefusal | undefined> {
  const mapping = await workspacesWithMappings();
  if (mapping.length > 0 && omitsGroups(sso, claims)) return "groups";
  const groups = groupsOf(sso, claims);
  const mapped = mapping.filter(({ settings }) => grantOf(settings, groups).roles.length > 0).map(({ id }) => id);
  const user = await findOrLinkUser(sso, claims, mapped.length > 0);
  if (typeof user === "string") return user;
  const synced = await db().member.findMany({ where: { userId: user.id, synced: true, removedAt: null } });
  for (const id of new Set([...mapped, ...synced.map(({ workspaceId }) => workspaceId)]))
    await syncMember(id, user, groups);
  return undefined;
}

export async function openSsoSignIn(sso: SsoSettings, claims: Claims): Promise<string> {
  const { id } = await db().user.update({
    where: { ssoSubject: subjectOf(sso, claims) },
    data: { ssoSignedInAt: clock.date() },
  });
  return openSignIn(id, "sso");
}
