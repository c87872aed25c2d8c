import { randomUUID } from "node:crypto";
import { expect, test } from "vitest";
import { useDatabase } from "@/e2e/support/database";
import { newPerson, uniqueEmail } from "@/e2e/support/people";
import { db } from "@/lib/db/client";
import { loadAccessSettings } from "./access-settings";
import { inviteMember } from "./invitations";
import { removeMember, updateMember } from "./members";
import { admitSsoUser, openSsoSignIn } from "./sso";
import { findViewer } from "./viewer";
import { updateWorkspace } from "./workspaces";

useDatabase();

const env = {
  REINS_OIDC_ISSUER: "https://id.example.com",
  REINS_OIDC_CLIENT_ID: "id",
  REINS_OIDC_CLIENT_SECRET: "secret",
};
const sso = loadAccessSettings(env).sso ?? expect.unreachable();
const identity = (email = uniqueEmail()) => ({ sub: randomUUID(), email, email_verified: true });

async function enter(claims: Record<string, unknown>) {
  expect(await admitSsoUser(sso, claims)).toBeUndefined();
  return (await findViewer(await openSsoSignIn(sso, claims)))?.actor;
}

async function mappedWorkspace() {
  const { actor } = await newPerson();
  const [builders, approvers] = [randomUUID(), randomUUID()];
  const ssoRoles = [
    { group: builders, role: "builder" as const },
    { group: approvers, role: "approver" as const },
  ];
  await updateWorkspace(actor, { settings: { ssoRoles } });
  return { owner: actor, builders, approvers };
}

test("roles follow groups at each sign-in, down to removal and back", async () => {
  const { builders, approvers } = await mappedWorkspace();
  const person = identity();
  const roles = [];
  for (const groups of [[builders, approvers, "other"], approvers, [], [builders]])
    roles.push((await enter({ ...person, groups }))?.roles);
  expect(roles).toEqual([["approver", "builder"], ["approver"], undefined, ["builder"]]);
});

test("an owner's edit or removal outlasts the next sign-in", async () => {
  const { owner, builders } = await mappedWorkspace();
  const [edited, removed] = [
    { ...identity(), groups: [builders] },
    { ...identity(), groups: [builders] },
  ];
  await updateMember(owner, { id: (await enter(edited))?.memberId ?? "", roles: ["auditor"] });
  await removeMember(owner, { id: (await enter(removed))?.memberId ?? "" });
  expect([(await enter(edited))?.roles, await enter(removed)]).toEqual([["auditor"], undefined]);
});

test("an account is linked only by a verified address, and only once", async () => {
  const { email, actor } = await newPerson();
  expect(await admitSsoUser(sso, { ...identity(email), email_verified: undefined })).toBe("email");
  expect((await enter(identity(email.toUpperCase())))?.memberId).toBe(actor.memberId);
  expect(await admitSsoUser(sso, identity(email))).toBe("taken");
});

test("linking locks out whoever registered the address without proof", async () => {
  const { email, viewer } = await newPerson({ password: "the squatter's" });
  await db().user.update({ where: { email }, data: { verified: false } });
  await enter(identity(email));
  expect([await findViewer(viewer.signInId), (await db().user.findUnique({ where: { email } }))?.passwordHash]).toEqual(
    [undefined, null],
  );
});

test("a stranger gets an account only once invited", async () => {
  const person = identity();
  expect(await admitSsoUser(sso, person)).toBe("uninvited");
  await inviteMember((await newPerson()).actor, { email: person.email, roles: ["auditor"], groups: [], send: false });
  expect(await admitSsoUser(sso, person)).toBeUndefined();
});

test("an owner cannot require single sign-on before it has worked for them", async () => {
  const { actor, email, viewer } = await newPerson();
  await expect(updateWorkspace(actor, { settings: { ssoRequired: true } })).rejects.toThrow(/lock you out/);
  const claims = identity(email);
  await enter(claims);
  await updateWorkspace(actor, { settings: { ssoRequired: true } });
  expect([(await findViewer(viewer.signInId))?.actor, (await enter(claims))?.roles]).toEqual([undefined, ["owner"]]);
});
