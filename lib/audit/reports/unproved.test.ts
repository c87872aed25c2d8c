import { text } from "node:stream/consumers";
import { expect, test } from "vitest";
import { call } from "@/testing/model-server";
import { uniqueEmail } from "@/testing/people";
import { useWorld } from "@/testing/world";
import type { Actor } from "@/lib/access/actor";
import { authenticateToken } from "@/lib/access/authenticate";
import { inviteMember } from "@/lib/access/invitations";
import { joinAsNewcomer, joinWorkspace } from "@/lib/access/join";
import { signInWithPassword } from "@/lib/access/sign-ins";
import { createToken } from "@/lib/access/tokens";
import { findViewer } from "@/lib/access/viewer";
import { currentAuthority } from "@/lib/authority/authority";
import { db } from "@/lib/db/client";
import { createGrant } from "@/lib/inbox/actions/grants";
import { listAuditLog } from "./audit-log";
import { listChanges } from "./changes";
import { changesCsv } from "./changes-csv";

const scene = useWorld();

async function invited(owner: Actor, withMailServer: boolean) {
  const [email, password] = [uniqueEmail(), "a long password"];
  let mailed = "";
  const sendMail = withMailServer ? async (mail: { text: string }) => (mailed = mail.text) : undefined;
  const { link } = await inviteMember(owner, { email, roles: ["approver"], groups: [], send: false }, sendMail);
  expect(link === null).toBe(withMailServer);
  await joinAsNewcomer({ token: /token=(\S+)/.exec(link ?? mailed)?.[1] ?? "", name: "The CFO", password });
  return (await findViewer(await signInWithPassword({ email, password }, "192.0.2.1")))?.actor ?? expect.unreachable();
}

test("an address is marked as unproved wherever it approves, unless only its mail had the invitation", async () => {
  const w = await scene();
  const [proved, claimed] = [await invited(w.owner, true), await invited(w.owner, false)];
  const run = await w.play(...["a", "b", "c", "d"].map((order) => call("shop.refund", { order })));
  const byToken = await authenticateToken((await createToken(claimed, { kind: "person" })).token);
  for (const voter of [proved, byToken]) {
    await w.approve(await w.card(run), voter);
    await w.settle(run);
  }
  const { id: approvalId, inputHash } = await w.card(run);
  await createGrant(claimed, { approvalId, inputHash, scope: "run", seconds: 600, sameArguments: [] });
  await w.settle(run);

  const { data: changes } = await listChanges(w.owner, { limit: 9 });
  expect(changes.map(({ allowedBy, unprovedApprovers }) => [allowedBy, unprovedApprovers])).toEqual([
    ["grant", [claimed.email]],
    ["approval", [claimed.email]],
    ["approval", [claimed.email]],
    ["approval", []],
  ]);
  expect(await text(changesCsv(w.owner, {}))).toContain("Unproved approvers");
  const log = (await listAuditLog(w.owner, { limit: 99 })).data.map(({ sentence }) => sentence).join("\n");
  expect(log).toContain(`${claimed.email} (unproved address) approved shop.refund`);
  expect(log).toContain(`${proved.email} approved shop.refund`);
  // An export is these payloads, byte for byte.
  const votes = await db().event.findMany({
    where: { workspaceId: w.owner.workspaceId, type: "approval.voted" },
    orderBy: { seq: "asc" },
  });
  expect(votes.map(({ payload }) => JSON.parse(payload ?? "").by.unproved)).toEqual([undefined, true, true]);
});

test("an address that is proved by joining one workspace counts at once in the others", async () => {
  const [first, second] = [await scene(), await scene()];
  const { email, memberId } = await invited(first.owner, false);
  const isUnproved = async () => (await currentAuthority(first.owner.workspaceId)).members.get(memberId)?.unproved;
  expect(await isUnproved()).toBe(true);
  let mailed = "";
  await inviteMember(second.owner, { email, roles: ["approver"], groups: [], send: false }, async ({ text: body }) => {
    mailed = body;
  });
  const viewer = await findViewer(await signInWithPassword({ email, password: "a long password" }, "192.0.2.1"));
  await joinWorkspace(viewer!, { token: /token=(\S+)/.exec(mailed)?.[1] ?? "" });
  expect(await isUnproved()).toBeUndefined();
});
