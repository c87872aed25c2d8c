import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { auditWorkspace } from "@/testing/audit";
import { call } from "@/testing/model-server";
import { drain, rule, useWorld, type World } from "@/testing/world";
import type { Actor } from "@/lib/access/actor";
import { enrolMember } from "@/lib/access/enrol";
import { removeMember, updateMember } from "@/lib/access/members";
import { db } from "@/lib/db/client";
import type { ApprovalView } from "../queries/approvals";
import { listGrants } from "../queries/grants";
import { listSimilarRequests } from "../queries/similar-requests";
import { createGrant, createGrantSchema } from "./grants";

const scene = useWorld();
const refund = (order: string, more = {}) => call("shop.refund", { order, amount: 5, ...more });
const grant = (actor: Actor, { id, inputHash }: ApprovalView, more = {}) =>
  createGrant(actor, createGrantSchema.parse({ approvalId: id, inputHash, scope: "agent", ...more }));
const cardOf = async (w: World, order: string, more = {}) => w.card(await w.play(refund(order, more)));
const orders = (w: World) => w.bodies().map((body) => (body as { order: string }).order);

describe("what is allowed is what was meant", () => {
  test("a grant's first use is its own card's call", async () => {
    const w = await scene();
    for (const order of "ABC") await cardOf(w, order);
    expect(await grant(w.owner, await cardOf(w, "D"), { maxUses: 1 })).toMatchObject({ status: "used_up" });
    await drain();
    expect(orders(w)).toEqual(["D"]);
  });

  test("of the requests that wait, a grant releases only those that its maker was shown", async () => {
    const w = await scene({ rules: [rule("ask", "shop.refund", "args.amount > 1000", { approval: { quorum: 2 } })] });
    const [own, shown] = [await cardOf(w, "A"), await cardOf(w, "B")];
    await cardOf(w, "large", { amount: 5000 });
    const similar = await listSimilarRequests(w.owner, { approvalId: own.id });
    expect(similar).toMatchObject([{ id: shown.id, differs: ["order"] }]);
    await cardOf(w, "unseen");
    await grant(w.owner, own, { releases: [shown.id] });
    await drain();
    await w.play(refund("later"));
    expect(orders(w).toSorted()).toEqual(["A", "B", "later"]);
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true, dispatches: { approval: 1, grant: 2 } });
  });

  test("a grant covers no argument that its card lacked, at any depth", async () => {
    const input = { type: "object", properties: { order: {}, amount: {}, bcc: {}, items: {} } };
    const w = await scene({ tools: { refund: { input } } });
    const card = await cardOf(w, "A", { items: [{ sku: 1 }] });
    const made = await grant(w.owner, card, { sameArguments: ["amount"], noNewArguments: true });
    expect(made.freeArguments?.toSorted()).toEqual(["items", "items.sku", "order"]);
    await drain();
    await w.play(refund("added", { bcc: "x" }));
    await w.play(refund("nested", { items: [{ sku: 1 }, { sku: 1, to: "x" }] }));
    await w.play(refund("B", { items: [{ sku: 2 }, { sku: 3 }] }));
    expect(orders(w)).toEqual(["A", "B"]);
  });

  test("a grant and a rejection of its card never both stand", async () => {
    const w = await scene();
    const colleague = await w.member("approver");
    for (const order of "ABCDEF") {
      const card = await cardOf(w, order);
      const acts = [() => grant(w.owner, card, { sameArguments: ["order"] }), () => w.reject(card, colleague)];
      const results = await Promise.allSettled((order < "D" ? acts : acts.toReversed()).map((act) => act()));
      expect(results.filter(({ status }) => status === "fulfilled")).toHaveLength(1);
      await drain();
    }
    expect(await db().grant.count({ where: { workspaceId: w.owner.workspaceId } })).toBe(orders(w).length);
  });

  test("a card is decided by its grant at once, and not at all if the grant cannot be stored", async () => {
    const w = await scene();
    const card = await cardOf(w, "A");
    await db().$executeRaw`ALTER TABLE "Grant" ADD CONSTRAINT refuse CHECK (false) NOT VALID`;
    await expect(grant(w.owner, card)).rejects.toThrow("refuse");
    await db().$executeRaw`ALTER TABLE "Grant" DROP CONSTRAINT refuse`;
    expect(await w.card({ id: card.runId })).toMatchObject({ votes: [] });
    await grant(w.owner, card);
    await expect(w.reject(card, await w.member("approver"))).rejects.toThrow("this request was approved");
  });
});

test("a grant is outdated for as long as its tool is not the one that it was made for", async () => {
  const w = await scene();
  await grant(w.owner, await cardOf(w, "A"));
  await drain();
  const { tools, baseUrl } = w.connection;
  const changes = {
    definition: { tools: tools.map((tool) => ({ ...tool, description: "Something else." })) },
    address: { baseUrl: `${baseUrl}/v2` },
    restored: {},
  };
  for (const [order, change] of Object.entries(changes)) {
    await w.apply({ connections: [{ ...w.connection, ...change }] });
    await w.play(refund(order));
    const [all, active] = [
      await listGrants(w.owner, { limit: 9 }),
      await listGrants(w.owner, { status: "active", limit: 9 }),
    ];
    expect([all.data[0]?.status, active.data.length]).toEqual(order === "restored" ? ["active", 1] : ["outdated", 0]);
  }
  expect(orders(w)).toEqual(["A", "restored"]);
});

describe("a grant ends with its maker's right to vote", () => {
  const rules = [rule("ask", "shop.refund", undefined, { approval: { from: ["group:finance"] } })];
  const statuses = async (w: World) => (await listGrants(w.owner, { limit: 9 })).data.map(({ status }) => status);
  const CHANGES: Record<string, (owner: Actor, id: string) => Promise<unknown>> = {
    removed: (owner, id) => removeMember(owner, { id }),
    demoted: (owner, id) => updateMember(owner, { id, roles: ["builder"] }),
    "taken out of the group": (owner, id) => updateMember(owner, { id, groups: [] }),
    promoted: (owner, id) => updateMember(owner, { id, roles: ["owner"] }),
  };

  /** A grant whose maker meets this change, and is then put back as they were. */
  async function grantThrough(change: string) {
    const w = await scene({ rules });
    const maker = await w.member("approver", ["finance"]);
    await grant(maker, await cardOf(w, "A"));
    await drain();
    await CHANGES[change]!(w.owner, maker.memberId);
    const { name } = await db().workspace.findUniqueOrThrow({ where: { id: maker.workspaceId } });
    await enrolMember({ workspace: name, email: maker.email, role: "approver", groups: ["finance"] });
    return w;
  }

  test.each(Object.keys(CHANGES))("for good, if they are %s and that ends it", async (change) => {
    const w = await grantThrough(change);
    await w.play(refund("B"));
    expect([await statuses(w), orders(w)]).toEqual(
      change === "promoted" ? [["active"], ["A", "B"]] : [["revoked"], ["A"]],
    );
    expect(await auditWorkspace(w.owner)).toMatchObject({ holds: true });
  });

  test("an upgrade ends the grants that outlived it", async () => {
    const worlds = [await grantThrough("removed"), await grantThrough("demoted"), await grantThrough("promoted")];
    await db().grant.updateMany({ data: { revokedAt: null } });
    await db().$executeRawUnsafe(
      readFileSync("prisma/migrations/20261231000500_end_lapsed_grants/migration.sql", "utf8"),
    );
    expect(await Promise.all(worlds.map(statuses))).toEqual([["revoked"], ["revoked"], ["active"]]);
  });
});
