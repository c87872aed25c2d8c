import { z } from "zod";
import { AppError } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { db } from "@/lib/db/client";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { accessSettings } from "./access-settings";
import { displayNameSchema, emailSchema, groupsSchema, passwordSchema, roleSchema, rolesSchema } from "./fields";
import { foundWorkspace } from "./found-workspace";
import { findMembership, putMember } from "./membership";
import { hashPassword } from "./passwords";
import { recordProvedAddress } from "./proved-address";
import { endPersonalTokens, issueToken } from "./tokens";

export const enrolMemberSchema = z.strictObject({
  workspace: displayNameSchema,
  email: emailSchema,
  role: z.union([roleSchema, rolesSchema]).describe("Added to the roles that the member already has."),
  groups: groupsSchema.optional().describe("Added to the groups that the member is already in."),
  password: passwordSchema.optional().describe("Replaces the person's password, and ends their sign-ins."),
});

export const enrolmentSchema = z.object({ token: z.string(), workspaceId: z.string(), memberId: z.string() });

async function ensureWorkspace(name: string): Promise<string> {
  const find = async (): Promise<string | undefined> => (await db().workspace.findUnique({ where: { name } }))?.id;
  const existing = await find();
  if (existing) return existing;
  const id = newId("ws");
  try {
    await changeWorkspace(id, (change) => foundWorkspace(change, "operator", { id, name }));
    return id;
  } catch (error) {
    const madeMeanwhile = await find();
    if (!madeMeanwhile) throw error;
    return madeMeanwhile;
  }
}

/** The operator's way in: creates whatever is missing, and gives a new personal token. */
export async function enrolMember(
  input: z.output<typeof enrolMemberSchema>,
): Promise<z.output<typeof enrolmentSchema>> {
  const { email, role, groups = [], password } = input;
  const credentials =
    password === undefined ? undefined : { passwordHash: await hashPassword(password), verified: true };
  const workspaceId = await ensureWorkspace(input.workspace);
  const takesOver = credentials && (await db().user.count({ where: { email, verified: false } })) > 0;
  if (takesOver) await endPersonalTokens(email);
  const enrolment = await changeWorkspace(workspaceId, async (change) => {
    const { tx } = change;
    await tx.user.createMany({ data: { id: newId("usr"), email, verified: true }, skipDuplicates: true });
    const user = await tx.user.findUniqueOrThrow({ where: { email } });
    const existing = await findMembership(tx, workspaceId, user.id);
    const member = existing && !existing.removedAt ? existing : undefined;
    // Any owner can make an account for any address, by opening their own invitation.
    if (!credentials && !user.verified && (!member || accessSettings().openSignUp)) {
      throw new AppError(
        "conflict",
        "Someone registered this address without proving that it is theirs. Give a password to take it over.",
      );
    }
    if (credentials) await tx.user.update({ where: { email }, data: { ...credentials, signIns: { deleteMany: {} } } });
    const held = member ?? { roles: [], groups: [] };
    const memberId = await putMember(change, "operator", {
      workspaceId,
      user,
      roles: [...new Set([...held.roles, ...[role].flat()])],
      groups: [...new Set([...held.groups, ...groups])],
    });
    const { token } = await issueToken(change, "operator", {
      workspaceId,
      memberId,
      kind: "person",
      name: "From the operator",
    });
    return { token, workspaceId, memberId };
  });
  if (takesOver) await recordProvedAddress(email);
  return enrolment;
}
