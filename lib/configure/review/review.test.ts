import { readFileSync } from "node:fs";
import pg from "pg";
import { describe, expect, test } from "vitest";
import { exportManifest } from "@/lib/manifest/export-manifest";
import { createRunner } from "@/lib/runners/create-runner";
import { revokeRunner } from "@/lib/runners/link/revoke-runner";
import { agent, getOrder, newTeam, provider, refund, SHOP_KEY, shop } from "@/testing/catalog";
import { useDatabase } from "@/testing/database";
import { removeMember } from "@/lib/access/members";
import { updateWorkspace } from "@/lib/access/workspaces";
import { db } from "@/lib/db/client";
import { policySchema } from "@/lib/policy/schema";
import { agentConfigSchema } from "@/lib/catalog/agent-config";
import { saveDraft } from "../agents/drafts";
import { planAgent, publishAgent } from "../agents/publish-agent";
import { findAgent } from "@/lib/catalog/agents/read-agents";
import { setAgentStopped } from "../agents/stop-agent";
import { applyManifest } from "../apply";
import { currentAuthority } from "@/lib/authority/authority";
import { updateConnection } from "../connections/write-connections";
import { listTriggers, pauseTrigger } from "../triggers";
import { decideProposal, listPolicyProposals, listProposals } from "../proposals";

useDatabase();

const payroll = { name: "payroll", effect: "read", method: "GET", path: "/payroll" };
const stock = { name: "stock", effect: "read", method: "GET", path: "/stock" };
const reviews = { name: "reviews", effect: "read", method: "GET", path: "/reviews", labels: ["untrusted"] };
const send = { name: "send", effect: "write", method: "GET", path: "/send" };
const precheck = { tool: "shop.get_order", args: { id: "args.order" } };
const tools = [getOrder, { ...refund, tags: ["money"], precheck }, payroll, reviews, send];
const rules = [
  { id: "small", tools: ["shop.refund"], when: "args.amount <= 100", then: "allow" },
  { id: "two", when: '"money" in tool.tags && args.amount > 500', then: "ask", approval: { quorum: 2 } },
  { id: "private", tools: ["shop.payroll"], when: 'agent.name != "hr" && !has(args.own)', then: "deny" },
];
const limits = [{ id: "daily", tools: ["shop.refund"], max: 5, per: "workspace", then: "deny" }];
const policy = { name: "support", rules, limits };
const budget = { monthlyUsd: 50, endUserDailyUsd: 1 };
const support = { ...agent, limits: { usd: 2 }, budget, localOnly: true };
const priced = (usd: number) => ({ ...provider, prices: { small: { inputPerMTok: usd, outputPerMTok: usd } } });

async function team(more: object = {}) {
  const people = await newTeam();
  const manifest = { providers: [priced(1)], connections: [{ ...shop, tools }], policies: [policy], agents: [support] };
  await applyManifest(people.owner, { ...manifest, ...more });
  return { ...people, authority: () => currentAuthority(people.owner.workspaceId) };
}

const changing = (name: string, more: object) => ({
  connections: [{ ...shop, tools: tools.map((tool) => (tool.name === name ? { ...tool, ...more } : tool)) }],
});
const adding = (tool: object) => ({ connections: [{ ...shop, tools: [...tools, tool] }], agents: [support] });
const second = (tool: object) => ({
  connections: [{ name: "other", kind: "http", baseUrl: "https://shop.example.net", tools: [tool] }],
  agents: [{ ...support, tools: ["shop.*", "other.*"] }],
});
const mine = (more: object = {}) => ({ ...agent, name: "mine", tools: ["shop.refund"], ...more });
const allowAll = { name: "open", rules: [{ id: "all", tools: ["shop.*"], then: "allow" }] };
const lifted = { policies: [allowAll], agents: [mine({ policies: ["open"] })] };

describe("a builder alone", () => {
  test.each<[string, object, string]>([
    ["an agent under their own allow rule", lifted, 'without approval, by the rule "all"'],
    ["an agent under no policy", { agents: [mine({ policies: [] })] }, 'past the rule "two"'],
    [
      "a copy of the policy, with a count of its own",
      { policies: [{ ...policy, name: "copy" }], agents: [mine({ policies: ["copy"] })] },
      'past the limit "daily"',
    ],
    ["a name that a rule spares", { agents: [mine({ name: "hr", tools: ["shop.payroll"] })] }, 'rule "private"'],
    ["a rule dropped", { policies: [{ ...policy, rules: rules.slice(0, 2) }] }, '"private"'],
    ["a limit raised", { policies: [{ ...policy, limits: [{ ...limits[0], max: 6 }] }] }, '"daily"'],
    ["a tag that a rule reads, dropped", changing("refund", { tags: [] }), 'past the rule "two"'],
    ["a label dropped", changing("reviews", { labels: [] }), "loses the label untrusted"],
    ["another path", changing("refund", { path: "/payouts" }), "sends it elsewhere"],
    ["a fixed value", changing("refund", { fixed: { currency: "BTC" } }), "sends something else"],
    ["another argument", changing("refund", { input: { properties: { order: {}, amount: {}, to: {} } } }), "sends"],
    ["idempotent", changing("refund", { idempotent: true }), "may be sent twice"],
    ["a precheck that watches less", changing("refund", { precheck: { ...precheck, watch: "1" } }), "precheck"],
    ["a precheck's read pointed elsewhere", changing("get_order", { path: "/static/{id}" }), "trusts shop.get_order"],
    ["another host", { connections: [{ ...shop, tools, baseUrl: "https://live.example.com" }] }, "elsewhere"],
    ["a change under a second name", adding({ ...refund, name: "pay", path: "/refunds?v=1" }), "no agent can call"],
    ["a change through a second connection", second(refund), "no agent can call"],
    ["a guarded read under a second name", adding({ ...payroll, name: "p", path: "/x/../Payroll/?v=1" }), "guards"],
    ["a guarded read through a second connection", second(payroll), "shop.payroll"],
    ["a labelled read without its label", adding({ ...stock, path: "/reviews.json" }), "shop.reviews"],
    ["a GET that changes, through a second connection", second({ ...send, effect: "read" }), "shop.send"],
    ["a larger budget", { agents: [{ ...support, limits: {} }] }, "more than 2 USD"],
    ["a larger month", { agents: [{ ...support, budget: { ...budget, monthlyUsd: 51 } }] }, "50 USD in a month"],
    ["no budget for end users", { agents: [{ ...support, budget: { monthlyUsd: 50 } }] }, "1 USD for an end user"],
    ["a lower price", { providers: [priced(0)] }, "count for less"],
    ["prompts that may leave", { agents: [{ ...support, localOnly: false }] }, "local only"],
  ])("cannot apply %s, until a second person approves", async (_name, manifest, reason) => {
    const { owner, builder, authority } = await team();
    const { agents, tools: live, policies, providers } = await authority();
    await expect(applyManifest(builder, manifest)).rejects.toMatchObject({ status: 409, code: "proposed" });
    expect(await authority()).toEqual(expect.objectContaining({ agents, tools: live, policies, providers }));
    const [proposal] = await listProposals(owner);
    expect(proposal?.loosenings.join(" ")).toContain(reason);
    await decideProposal(owner, { id: proposal!.id, decision: "approve" });
    expect((await applyManifest(builder, manifest)).changes.filter(({ action }) => action !== "unchanged")).toEqual([]);
  });

  test.each<[string, object]>([
    ["new instructions", { agents: [{ ...support, instructions: "Be brief.", limits: { usd: 1, steps: 500 } }] }],
    ["a second agent under the same policy", { agents: [mine({ tools: ["shop.*", "reins.ask_user"] })] }],
    ["an agent that only reads", { agents: [mine({ tools: ["shop.get_order"], policies: [] })] }],
    ["a delegate, whose calls both agents' policies judge", { agents: [mine(), { ...support, delegates: ["mine"] }] }],
    ["a new GET, exposed", adding(stock)],
    ["a new change that no agent has", { connections: adding({ ...refund, name: "pay", path: "/pay" }).connections }],
    ["a policy that binds nobody", { policies: [allowAll] }],
    ["a stricter policy", { policies: [{ ...policy, rules: rules.slice(1), limits: [{ ...limits[0], max: 1 }] }] }],
    ["a renamed limit", { policies: [{ ...policy, limits: [{ ...limits[0], id: "each-day" }] }] }],
    ["wording, a tag and a label", changing("refund", { description: "New.", tags: ["money", "eu"], labels: ["a"] })],
    ["a stricter effect", changing("refund", { effect: "destructive" })],
    ["a mended path of a read", changing("reviews", { path: "/v2/reviews" })],
    ["a new credential", { connections: [{ ...shop, tools, headers: { "X-Api-Key": `${SHOP_KEY}-2` } }] }],
  ])("applies %s at once", async (_name, manifest) => {
    const { builder } = await team();
    expect((await applyManifest(builder, manifest)).changes[0]?.action).not.toBe("unchanged");
  });

  test.each<[string, object]>([
    ["a POST", adding({ ...refund, name: "check", effect: "read", path: "/refunds?v=1" })],
    ["a GET that overrides its method", adding({ ...stock, path: "/refunds?%5Fmethod=POST" })],
    ["a GET whose argument does", adding({ ...stock, input: { properties: { _method: { type: "string" } } } })],
    [
      "GETs under a header that does",
      { connections: [{ ...shop, tools, headers: { "X-HTTP-Method-Override": "DELETE-IT" } }] },
    ],
    ["a GET that an owner called a change", adding({ ...stock, path: "/Send/?v=1" })],
    ["a client's tool", { connections: [{ name: "own", kind: "client", tools: [{ name: "rm", effect: "read" }] }] }],
  ])("cannot call %s a read", async (_name, manifest) => {
    await expect(applyManifest((await team()).builder, manifest)).rejects.toMatchObject({ status: 403 });
  });

  test("gets no further in several steps than in one", async () => {
    const { builder } = await team();
    await applyManifest(builder, { policies: [allowAll], agents: [{ ...support, tools: ["shop.get_order"] }] });
    for (const other of [mine({ policies: [] }), mine({ tools: ["shop.payroll"], policies: [] })])
      await expect(applyManifest(builder, { agents: [other] })).rejects.toMatchObject({ code: "proposed" });
  });

  test("sheds no guard by hiding or removing a tool first", async () => {
    const { builder } = await team();
    const apply = (manifest: object) => applyManifest(builder, manifest);
    await apply({ agents: [{ ...support, tools: ["shop.get_order"] }] });
    await expect(apply(changing("refund", { tags: [] }))).rejects.toThrow('past the rule "two"');
    const left = tools.filter((tool) => tool !== payroll && tool !== reviews);
    await apply({ connections: [{ ...shop, tools: left }] });
    const again = (tool: { name: string }) =>
      apply({ connections: [{ ...shop, tools: [...left, tool] }], agents: [mine({ tools: [`shop.${tool.name}`] })] });
    for (const tool of [
      { ...payroll, name: "wages" },
      { ...reviews, labels: [] },
    ])
      await expect(again(tool)).rejects.toThrow("without its guards");
    await again(reviews);
  });

  test("gets no second share of a limit for each agent", async () => {
    const { builder } = await team({ policies: [{ ...policy, limits: [{ ...limits[0], per: "agent" }] }] });
    await expect(applyManifest(builder, { agents: [mine()] })).rejects.toThrow('past the limit "daily"');
  });

  test("meets the same review in a form and in the editor, whose draft stays until it is approved", async () => {
    const { owner, builder } = await team();
    const moved = updateConnection(builder, { name: "shop", changes: { baseUrl: "https://shop.example.com/live" } });
    await expect(moved).rejects.toMatchObject({ code: "proposed" });
    await saveDraft(builder, agentConfigSchema.parse({ ...support, policies: [] }));
    await expect(publishAgent(builder, { name: "support" })).rejects.toMatchObject({ code: "proposed" });
    const stored = () => findAgent(db(), owner.workspaceId, "support");
    expect(await stored()).toMatchObject({ draft: { policies: [] }, current: { version: 1 } });
    await decideProposal(owner, { id: (await listProposals(owner))[1]!.id, decision: "approve" });
    expect(await stored()).toMatchObject({ draft: null, current: { version: 2, config: { policies: [] } } });
  });
});

describe("a proposal", () => {
  async function proposed(manifest: object = lifted) {
    const people = await team();
    await expect(applyManifest(people.builder, manifest)).rejects.toThrow("needs a second person");
    const [proposal] = await listProposals(people.auditor);
    const approve = (actor = people.owner) => decideProposal(actor, { id: proposal!.id, decision: "approve" });
    return { ...people, proposal: proposal!, approve };
  }

  test("lists some of each kind of its many reasons, and is approved only while the others are as they were", async () => {
    const { owner, builder } = await team();
    const writes = Array.from({ length: 30 }, (_, i) => ({ ...send, name: `w${i}`, method: "POST", path: `/w/${i}` }));
    const guard = (id: string) => ({ name: "guard", rules: [{ id, tools: ["erp.w29"], then: "deny" }] });
    await applyManifest(owner, {
      connections: [{ name: "erp", kind: "http", baseUrl: "https://erp.example.net", tools: writes }],
      policies: [guard("first")],
    });
    const agents = Array.from({ length: 20 }, (_, i) => mine({ name: `a${i}`, tools: ["erp.*"], policies: [] }));
    agents.push(mine({ name: "z", tools: ["erp.w29"], policies: ["guard"] }));
    const manifest = { agents: [...agents, { ...support, localOnly: false }] };
    const { loosenings } = await applyManifest(builder, manifest, { dryRun: true });
    expect(loosenings).toHaveLength(501);
    expect(loosenings[0]).toContain("601 reasons, and 101 of them are not listed");
    expect(loosenings.at(-1)).toContain("local only");
    await expect(applyManifest(builder, manifest)).rejects.toThrow("And 598 more.");
    const [proposal] = await listProposals(owner);
    expect(proposal?.loosenings).toEqual(loosenings);

    const approve = () => decideProposal(owner, { id: proposal!.id, decision: "approve" });
    await applyManifest(owner, { policies: [{ name: "guard", rules: [] }] });
    await expect(approve()).rejects.toThrow("proposed again");
    await applyManifest(owner, { policies: [guard("second")] });
    await approve();
  });

  test("is not made by an owner, unless the workspace reviews owners too, nor by a dry run", async () => {
    const { owner, builder } = await team();
    expect((await applyManifest(builder, lifted, { dryRun: true })).loosenings).not.toEqual([]);
    expect([(await applyManifest(owner, lifted)).loosenings, await listProposals(owner)]).toEqual([[], []]);
    await updateWorkspace(owner, { settings: { reviewLoosening: true } });
    await expect(applyManifest(owner, changing("refund", { idempotent: true }))).rejects.toThrow("second person");
    expect((await listProposals(owner))[0]?.cannotApprove).toContain("Someone else");
  });

  test("keeps its credentials out of sight until it is approved, and stays its proposer's work", async () => {
    const key = "other-key-90c1d2e3f4";
    const manifest = second(refund);
    Object.assign(manifest.connections[0]!, { headers: { "X-Key": key } });
    const triggers = [{ name: "hourly", kind: "schedule", cron: "0 * * * *", agent: "support", input: "Go." }];
    const { owner, builder, proposal, approve, authority } = await proposed({ ...manifest, triggers });
    const where = { workspaceId: owner.workspaceId };
    const stored = [proposal, await db().proposal.findMany({ where }), await db().event.findMany({ where })];
    expect(JSON.stringify(stored)).not.toContain(key);
    await expect(approve(builder)).rejects.toMatchObject({ status: 403 });
    await approve();
    expect((await authority()).tools.get("other.refund")?.route).toHaveProperty("headers", { "x-key": key });
    expect(await listTriggers(owner)).toMatchObject([{ owner: builder.email }]);
    expect(await db().secret.count({ where: { ownerId: proposal.id } })).toBe(0);
  });

  test.each<[string, object, object]>([
    ["what it changes has changed", changing("refund", { idempotent: true }), changing("payroll", { tags: ["hr"] })],
    [
      "it would now loosen more than it says",
      lifted,
      { policies: [{ ...policy, rules: [...rules, { id: "never", when: "args.amount > 9000", then: "deny" }] }] },
    ],
    ["its pattern would now cover more", adding({ ...refund, name: "pay", path: "/pay" }), adding(stock)],
  ])("is refused once %s", async (_name, manifest, meanwhile) => {
    const { owner, approve, authority } = await proposed(manifest);
    await applyManifest(owner, meanwhile);
    const before = await authority();
    await expect(approve()).rejects.toThrow("proposed again");
    expect(await authority()).toBe(before);
  });

  const HOOK_SECRET = "hook-secret-5d1e8a30c7b94f62";
  const webhook = { name: "hook", kind: "webhook", agent: "support", input: '"Go."', secret: HOOK_SECRET };

  test("shows no secret that its own manifest brings, wherever that also stands", async () => {
    const [key, embedded] = ["other-key-90c1d2e3f4", "fixed-key-7a61b0c2d9"];
    const text = `Use ${HOOK_SECRET}, ${key} and ${embedded}.`;
    const other = { ...second({ ...stock, fixed: { api_key: embedded } }).connections[0], headers: { "X-Key": key } };
    const manifest = {
      connections: [...changing("refund", { description: text }).connections, other],
      policies: [{ ...allowAll, description: text }],
      skills: [{ name: "notes", description: "Notes.", body: text }],
      agents: [mine({ policies: ["open"], instructions: text })],
      triggers: [webhook],
    };
    const { owner, proposal, approve } = await proposed(manifest);
    await approve();
    const events = await db().event.findMany({ where: { workspaceId: owner.workspaceId } });
    const shown = JSON.stringify([proposal, events, await exportManifest(owner, { placeholders: false })]);
    expect([HOOK_SECRET, key, embedded].filter((secret) => shown.includes(secret))).toEqual([]);
    expect((await applyManifest(owner, manifest)).changes.filter(({ action }) => action !== "unchanged")).toEqual([]);
  });

  test.each<[string, (secret: string) => object]>([
    ["connection", (secret) => ({ connections: [{ ...shop, tools, headers: { "X-Api-Key": secret } }] })],
    ["provider", (apiKey) => ({ providers: [{ ...priced(1), apiKey }] })],
    ["trigger", (secret) => ({ triggers: [{ ...webhook, secret }] })],
  ])("does not overwrite the secret of a %s that was rotated meanwhile", async (_kind, withSecret) => {
    const { owner, builder } = await team();
    const apply = (suffix: string) => applyManifest(builder, withSecret(HOOK_SECRET + suffix));
    async function propose() {
      const waiting = applyManifest(builder, { ...lifted, ...withSecret(`${HOOK_SECRET}-proposed`) });
      await expect(waiting).rejects.toMatchObject({ code: "proposed" });
      return { id: (await listProposals(owner))[0]!.id, decision: "approve" } as const;
    }
    await apply("-first");
    const decision = await propose();
    await apply("-rotated");
    await expect(decideProposal(owner, decision)).rejects.toThrow("proposed again");
    expect((await apply("-rotated")).changes).toMatchObject([{ action: "unchanged" }]);
    await decideProposal(owner, await propose());
    expect((await apply("-proposed")).changes).toMatchObject([{ action: "unchanged" }]);
  });

  test.each([
    ["discards the draft that its proposer saw", "Seen.", null],
    ["keeps a draft that was edited since", "Newer.", expect.objectContaining({ instructions: "Newer." })],
  ])("to roll back %s", async (_name, instructions, draft) => {
    const { owner, builder } = await team();
    const stricter = agentConfigSchema.parse({ ...support, limits: { usd: 1 } });
    await applyManifest(builder, { agents: [stricter] });
    await saveDraft(builder, { ...stricter, instructions: "Seen." } as typeof stricter);
    const rollback = { name: "support", version: 1 };
    const discardDraft = (await planAgent(builder, rollback)).draft?.hash;
    await expect(publishAgent(builder, { ...rollback, discardDraft })).rejects.toMatchObject({ code: "proposed" });
    await saveDraft(builder, { ...stricter, instructions } as typeof stricter);
    await decideProposal(owner, { id: (await listProposals(owner))[0]!.id, decision: "approve" });
    expect(await findAgent(db(), owner.workspaceId, "support")).toMatchObject({ draft, current: { version: 3 } });
  });

  test("puts back nothing that its manifest left unchanged", async () => {
    const { owner, approve, authority } = await proposed({ ...lifted, agents: [...lifted.agents, support] });
    await applyManifest(owner, { agents: [{ ...support, instructions: "Newer." }] });
    await approve();
    expect([...(await authority()).agents.values()].map(({ config }) => config.instructions)).toEqual(["", "Newer."]);
  });

  test("that release 0.1.0 stored can still be approved", async () => {
    const { owner, builder, authority } = await team();
    const client = new pg.Client(process.env.DATABASE_URL);
    await client.connect();
    const sql = (name: string) => readFileSync(`prisma/migrations/${name}/migration.sql`, "utf8");
    await client.query(
      `DROP TABLE "Proposal"; ${/CREATE TABLE "PolicyProposal"[^;]*/.exec(sql("20261225000000_init"))![0]}`,
    );
    for (const [i, document] of [{ ...policy, limits: [] }, allowAll].entries()) {
      const stored = JSON.stringify(policySchema.parse(document));
      const values = [`prop_${i}`, owner.workspaceId, document.name, stored, 1 - i, builder.memberId, builder.email];
      await client.query(`INSERT INTO "PolicyProposal" VALUES ($1, $2, $3, $4, $5, $6, $7, now())`, values);
    }
    await client.query(sql("20261231000400_proposals"));
    await client.end();
    expect(await listPolicyProposals(owner)).toMatchObject([
      { baseVersion: 1, cannotApprove: null, loosenings: [expect.stringContaining('"daily"')] },
      { baseVersion: 0, cannotApprove: null, policy: allowAll },
    ]);
    for (const id of ["prop_0", "prop_1"]) await decideProposal(owner, { id, decision: "approve" });
    const { policies } = await authority();
    expect([policies.get("support")?.limits, policies.get("open")?.version]).toEqual([[], 1]);
  });

  test("ends with its proposer's right to configure", async () => {
    const { owner, builder, approve } = await proposed();
    await removeMember(owner, { id: builder.memberId });
    await expect(approve()).rejects.toThrow("can no longer change");
  });
});

test("a builder resumes no trigger that would run in someone else's name", async () => {
  const hourly = { name: "hourly", kind: "schedule", cron: "0 * * * *", agent: "support", input: "Go." };
  const { owner, builder } = await team({ triggers: [hourly] });
  const pause = (paused: boolean) => pauseTrigger(builder, { name: "hourly", paused });
  await pause(true);
  await expect(pause(false)).rejects.toMatchObject({ status: 403 });
  await applyManifest(builder, { triggers: [hourly] });
  await pause(true);
  await pause(false);
  expect(await listTriggers(owner)).toMatchObject([{ owner: builder.email, config: { paused: false } }]);
});

test("a builder puts no other machine behind the connections of a runner", async () => {
  const { owner, builder } = await team();
  const laptop = { name: "laptop" };
  await createRunner(builder, laptop);
  await createRunner(builder, laptop);
  await applyManifest(owner, { connections: [{ name: "repo", kind: "folder", runner: "laptop" }] });
  await expect(createRunner(builder, laptop)).rejects.toMatchObject({ status: 403 });
  await revokeRunner(builder, laptop);
  await expect(createRunner(builder, laptop)).rejects.toThrow("used by repo");
  await createRunner(owner, laptop);
});

test("a builder cannot get round an agent's stop with a copy of it", async () => {
  const { owner, builder } = await team();
  await setAgentStopped(owner, { name: support.name, stopped: true });
  await expect(applyManifest(builder, { agents: [mine()] })).rejects.toThrow("which no agent can call today");
  await applyManifest(builder, { agents: [{ ...support, instructions: "Mended." }] });
  await setAgentStopped(owner, { name: support.name, stopped: false });
  expect((await applyManifest(builder, { agents: [mine()] })).changes).toMatchObject([{ name: "mine" }]);
});
