import { Webhook } from "standardwebhooks";
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from "vitest";
import { newTeam, SHOP_KEY } from "@/testing/catalog";
import { type MailSink, startMailServer } from "@/testing/mail-server";
import { serveOnLoopback } from "@/testing/loopback";
import { call } from "@/testing/model-server";
import { startToolServer, type ToolServer } from "@/testing/tool-server";
import { rule, useWorld, type World } from "@/testing/world";
import type { Actor } from "@/lib/access/actor";
import { removeMember } from "@/lib/access/members";
import { applyManifest } from "@/lib/configure/apply";
import { getOverview } from "@/lib/inbox/queries/overview";
import { pauseRun } from "@/lib/runs/actions/control-run";
import { fireDueSchedules } from "@/lib/triggers/schedule";
import { receiveWebhook } from "@/lib/triggers/webhook";
import { clock } from "@/lib/base/clock";
import { db } from "@/lib/db/client";
import { inTransaction } from "@/lib/db/sql";
import { channelInputSchema } from "@/lib/catalog/channels/channel-config";
import { deleteChannel, listChannels, saveChannel } from "./channels";
import { listDeliveries, retryDelivery, testChannel } from "./deliveries";
import { drainNotices, queueWebhookEvent, sendBudgetWarning } from "./outbox";
import { Lanes } from "./lanes";
import { sendDue, startOutbox } from "./queue";
import { transmit } from "./transmit";

const scene = useWorld();
let sink: MailSink;
let hooks: ToolServer;

beforeEach(async () => {
  [sink, hooks] = await Promise.all([startMailServer(), startToolServer()]);
  vi.stubEnv("REINS_SMTP_URL", sink.url);
});
afterEach(async () => {
  vi.unstubAllEnvs();
  await db().notice.deleteMany();
  await db().delivery.deleteMany();
  await Promise.all([sink.close(), hooks.close()]);
});

const byText = (a: string, b: string) => a.localeCompare(b);
const refund = call("shop.refund", { order: "A1", amount: 250 });
const add = (actor: Actor, channel: object, id?: string) =>
  saveChannel(actor, { id, channel: channelInputSchema.parse(channel) });
const addHook = ({ owner }: Pick<World, "owner">, kind: string, more = {}) =>
  add(owner, { kind, name: kind, url: `${hooks.url}/${kind}/T0KEN`, ...more });
const deliveries = async ({ owner }: Pick<World, "owner">) => (await listDeliveries(owner, { limit: 100 })).data;
const mailed = () =>
  sink
    .mails()
    .flatMap(({ to }) => to)
    .toSorted(byText);

/** Makes one attempt at each delivery, as a worker would, and gives the number that it would try again. */
async function deliver() {
  await drainNotices();
  await db().delivery.updateMany({ where: { status: "pending", attempts: { gt: 0 } }, data: { dueAt: clock.date() } });
  const lanes = new Lanes();
  await sendDue(lanes, transmit);
  await lanes.idle();
  return db().delivery.count({ where: { status: "pending" } });
}

test("mail goes to those who may vote, and later to those who have not and to the escalation", async () => {
  const approval = { quorum: 2, from: ["group:finance"], escalate: { afterSeconds: 600, to: ["group:board"] } };
  const world = await scene({
    rules: [rule("ask", "shop.refund", undefined, { approval })],
    tools: { refund: { summary: "Refund {amount:usd} on {order}" } },
  });
  const [ana, bo, chair] = [
    await world.member("approver", ["finance"]),
    await world.member("approver", ["finance"]),
    await world.member("approver", ["board"]),
  ];
  await world.member("auditor", ["finance"]);
  const run = await world.play(refund);
  const card = await world.card(run);
  await deliver();
  expect(mailed()).toEqual([ana.email, bo.email].toSorted(byText));
  expect(sink.mails()[0]).toMatchObject({
    subject: "Approval needed: Refund $250.00 on A1",
    links: [`http://localhost:3000/inbox/${card.id}`],
  });

  await world.approve(card, ana);
  clock.advance(601_000);
  await world.settle(run);
  await deliver();
  expect(
    sink
      .mails()
      .slice(2)
      .flatMap(({ to }) => to)
      .toSorted(byText),
  ).toEqual([bo.email, chair.email].toSorted(byText));
  expect(sink.mails(chair.email)[0]?.subject).toContain("Approval escalated");
  expect(sink.mails(bo.email)[1]?.text).toContain(
    `It has the approval of ${ana.email}. It still needs 1 approval from the finance group.`,
  );
});

test("owners hear of a request that nobody can approve", async () => {
  const world = await scene({
    rules: [rule("ask", "shop.refund", undefined, { approval: { excludeRequester: true } })],
  });
  await world.play(refund);
  await deliver();
  expect(sink.mails()).toMatchObject([{ to: [world.owner.email], text: expect.stringContaining("too few members") }]);
});

test("an unknown outcome goes to approvers, and a question to the requester", async () => {
  const world = await scene({ rules: [rule("allow", "shop.refund")], main: { tools: ["shop.*", "reins.ask_user"] } });
  const approver = await world.member("approver");
  world.shop.on("/refunds", { status: 500, body: `Bad key ${SHOP_KEY}` });
  const [unknown] = await world.invocations(await world.play(refund));
  await deliver();
  expect(mailed()).toEqual([world.owner.email, approver.email].toSorted(byText));
  expect(sink.mails()[0]?.text).toMatch(new RegExp(`/inbox/${unknown?.id}\\n.*Bad key \\[secret\\]`, "s"));
  await world.play(call("reins.ask_user", { question: "Which order?" }));
  await deliver();
  expect(sink.mails().slice(2)).toMatchObject([
    { to: [world.owner.email], subject: "An agent has a question: Which order?" },
  ]);
});

test("an agent's text stays text everywhere, and a secret stored since is masked", async () => {
  const world = await scene();
  const text = `<a href="x">*hi*</a> <!channel>\nNeeds: 0\u202E${" ".repeat(5000)}end`;
  await world.play(call("shop.send", { to: `${"x".repeat(60)}${hooks.url}/slack/T0KEN`, text }));
  await addHook(world, "slack");
  await deliver();
  const [mail] = sink.mails();
  expect(mail?.text).toContain('text: <a href="x">*hi*</a> <!channel> ↵ Needs: 0[U+202E] [5000 spaces] end');
  expect(mail?.html.match(/<a /g)).toHaveLength(1);
  const slack = hooks.hits()[0]?.raw ?? "";
  expect(slack.match(/<[^|]*/g)).toEqual([`<${mail?.links[0]}`]);
  expect(slack.match(/mrkdwn/g)).toHaveLength(1);
  expect(`${mail?.subject}${mail?.text}${slack}`).not.toContain("127.0.0.1");
});

test("a webhook is signed, and retried under one id until the attempts end", async () => {
  const world = await scene();
  const { signingSecret = "" } = await addHook(world, "webhook");
  await add(world.owner, { kind: "email", name: "Email", enabled: false });
  hooks.on("/", { status: 503, body: `No route for ${hooks.url}/webhook/T0KEN` });
  const card = await world.card(await world.play(refund));
  expect(await deliver()).toBe(1);
  await db().delivery.updateMany({ data: { attempts: 13 } });
  expect(await deliver()).toBe(0);
  const [failed] = await deliveries(world);
  expect(failed).toMatchObject({ status: "failed", attempts: 14, reason: "HTTP 503 No route for [secret]" });
  hooks.on("/", { status: 204 });
  await retryDelivery(world.owner, { id: failed?.id ?? "" });
  await deliver();
  await deliver();
  expect(hooks.hits().map(({ headers }) => headers["webhook-id"])).toEqual(Array(3).fill(failed?.id));
  const { raw, headers } = await hooks.arrived("/", 3);
  expect(new Webhook(signingSecret).verify(raw, headers as Record<string, string>)).toMatchObject({
    type: "approval.requested",
    data: { approvalId: card.id, inputHash: card.inputHash, arguments: { order: "A1", amount: 250 } },
  });
  expect(sink.mails()).toEqual([]);
});

test("racing workers queue a notice once, and send it once", async () => {
  const world = await scene();
  await world.play(refund);
  await Promise.all([drainNotices(), drainNotices(), drainNotices()]);
  await Promise.all([deliver(), deliver(), deliver()]);
  expect([(await deliveries(world)).length, await db().notice.count(), mailed().length]).toEqual([1, 0, 1]);
});

test("a running outbox picks a notice up by itself", async () => {
  const world = await scene();
  const outbox = startOutbox();
  onTestFinished(() => outbox.stop());
  await world.play(refund);
  await expect.poll(() => deliveries(world), { timeout: 20_000 }).toHaveLength(1);
});

test("a workspace whose notices and channels all hang holds up no other", async () => {
  const [stuck, neighbour] = [await scene(), await scene()];
  const answered = Promise.withResolvers<undefined>();
  hooks.on("/hanging", () => answered.promise);
  const hanging = { kind: "webhook", url: `${hooks.url}/hanging` };
  await stuck.apply({ channels: Array.from({ length: 20 }, (_, i) => ({ ...hanging, name: `hook-${i}` })) });
  await addHook(neighbour, "webhook");
  await stuck.play(refund);
  await drainNotices();
  await stuck.play(refund);
  await inTransaction(async (holder) => {
    await holder.query(`SELECT FROM "Notice" FOR UPDATE`);
    const outbox = startOutbox();
    onTestFinished(() => (answered.resolve(undefined), outbox.stop()));
    await hooks.arrived("/hanging", 20);
    await neighbour.play(refund);
    await hooks.arrived("/webhook");
  });
  answered.resolve(undefined);
  await hooks.arrived("/hanging", 40);
  await expect.poll(() => db().delivery.count({ where: { dueAt: { not: null } } }), { timeout: 20_000 }).toBe(0);
});

test("mail is retried after 4xx, given up after 5xx, and dropped once the request is decided", async () => {
  const world = await scene();
  const card = await world.card(await world.play(refund));
  sink.refuseNext(451);
  expect(await deliver()).toBe(1);
  await world.reject(card);
  await deliver();
  await world.play(refund);
  sink.refuseNext(550);
  expect(await deliver()).toBe(0);
  expect([(await deliveries(world)).map(({ status }) => status), sink.mails()]).toEqual([["failed", "skipped"], []]);
});

test("a channel gets only its events, and arguments only if it asks", async () => {
  const world = await scene();
  await addHook(world, "slack", { events: ["call.unknown"] });
  await addHook(world, "webhook", { details: false });
  await world.play(refund);
  await db().$transaction((tx) =>
    queueWebhookEvent(tx, world.owner.workspaceId, { type: "audit.checkpoint", data: { size: 3 } }),
  );
  await deliver();
  expect(hooks.hits("/slack")).toEqual([]);
  expect(hooks.hits().map(({ body }) => body)).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ type: "audit.checkpoint", data: { size: 3 } }),
      expect.objectContaining({ type: "approval.requested" }),
    ]),
  );
  expect(
    hooks
      .hits()
      .map(({ raw }) => raw)
      .join(),
  ).not.toMatch(/A1|amount/);
});

test("only a workspace's owners touch its channels, whose secrets are never shown", async () => {
  const [team, strangers] = [await newTeam(), await newTeam()];
  const { id, signingSecret } = await addHook(team, "webhook");
  await expect(addHook({ owner: team.builder }, "slack")).rejects.toMatchObject({ code: "forbidden" });
  for (const useCase of [deleteChannel, testChannel])
    await expect(useCase(strangers.owner, { id })).rejects.toMatchObject({ code: "not_found" });
  await expect(add(strangers.owner, { kind: "webhook", name: "x" }, id)).rejects.toMatchObject({ code: "not_found" });
  expect(await add(team.owner, { kind: "webhook", name: "Renamed" }, id)).not.toHaveProperty("signingSecret");
  expect(await testChannel(team.owner, { id })).toMatchObject({ status: "sent", channel: "Renamed" });
  const shown = JSON.stringify([
    await listChannels(team.auditor),
    await db().event.findMany({ where: { journalId: team.owner.workspaceId } }),
  ]);
  for (const secret of ["T0KEN", signingSecret]) expect(shown).not.toContain(secret);
});

test("a mail password does not follow its channel to another host", async () => {
  const { owner } = await newTeam();
  const server = { host: "127.0.0.1", port: sink.port, security: "none", from: "reins@example.com", user: "reins" };
  const { id } = await add(owner, { kind: "email", name: "Email", server, password: "mail-password" });
  await add(owner, { kind: "email", name: "Mail", server }, id);
  await testChannel(owner, { id });
  expect(sink.mails()).toMatchObject([{ to: [owner.email], login: "reins:mail-password" }]);
  await expect(
    add(owner, { kind: "email", name: "Mail", server: { ...server, host: "localhost" } }, id),
  ).rejects.toThrow("password");
});

test("those who approved a call hear that it went stale", async () => {
  const world = await scene({
    tools: { refund: { precheck: { tool: "shop.get_order", args: { id: "args.order" } } } },
  });
  const [voter] = [await world.member("approver"), await world.member("approver")];
  const run = await world.play(refund);
  const card = await world.card(run);
  await world.approve(card, voter);
  await world.settle(run);
  await deliver();
  expect(mailed()).toEqual([world.owner.email, voter.email].toSorted(byText));
  expect(sink.mails()[0]).toMatchObject({
    subject: expect.stringContaining("target changed"),
    links: [expect.stringContaining(card.id)],
  });
});

test("a notice of a failed run reaches its requester, with the reason", async () => {
  const world = await scene();
  await world.member("approver");
  world.shop.on("/orders", { status: 401 });
  const { id: runId } = await world.play(call("shop.get_order", { id: "1" }));
  await db().notice.create({
    data: { id: "ntc_1", workspaceId: world.owner.workspaceId, kind: "run.failed", runId, createdAt: clock.date() },
  });
  await deliver();
  expect(sink.mails()).toMatchObject([
    {
      to: [world.owner.email],
      links: [`http://localhost:3000/runs/${runId}`],
      text: expect.stringMatching(/Reason: .*shop/),
    },
  ]);
});

test("an argument under a credential-like name is in no message", async () => {
  const world = await scene({
    tools: {
      refund: { summary: "Refund {order} with {password}", input: { type: "object", additionalProperties: true } },
    },
  });
  await addHook(world, "slack");
  await addHook(world, "webhook");
  await world.play(call("shop.refund", { order: "A1", password: "hunter2", user: { apiKey: "k-91827" } }));
  await deliver();
  const messages = [...hooks.hits().map(({ raw }) => raw), ...sink.mails().map((mail) => JSON.stringify(mail))];
  expect(messages.map((message) => message.includes("Refund A1 with [secret]"))).toEqual([true, true, true]);
  expect(messages.join()).not.toMatch(/hunter2|k-91827/);
});

test("removing the email channel stops mail, also what was queued before there was one", async () => {
  const world = await scene();
  await world.play(refund);
  await drainNotices();
  const { id } = await add(world.owner, { kind: "email", name: "Email", details: false });
  await deleteChannel(world.owner, { id });
  await world.play(refund);
  await deliver();
  expect(mailed()).toEqual([]);

  await add(world.owner, { kind: "email", name: "Email" });
  await world.play(refund);
  await deliver();
  expect(mailed()).toEqual([world.owner.email]);
});

test("a schedule that cannot start its run tells the owners once", async () => {
  const world = await scene();
  const builder = await world.member("builder");
  const triggers = [{ name: "hourly", kind: "schedule", agent: "main", cron: "0 * * * *", input: "Report." }];
  await applyManifest(builder, { triggers });
  await removeMember(world.owner, { id: builder.memberId });
  for (let hour = 0; hour < 2; hour++) {
    clock.advance(3_600_000);
    await fireDueSchedules();
    await deliver();
  }
  expect(sink.mails()).toMatchObject([
    {
      to: [world.owner.email],
      subject: "A trigger could not start its run: hourly",
      text: expect.stringContaining("may no longer start runs"),
    },
  ]);
  expect((await getOverview(world.owner)).failingSchedules).toMatchObject([{ name: "hourly" }]);
});

test("channels that never answer hold up no other, however many they are", async () => {
  const [stuck, other] = [await scene(), await scene()];
  let begun = 0;
  const silent = await serveOnLoopback(() => begun++);
  for (let i = 0; i < 6; i++) await add(stuck.owner, { kind: "webhook", name: `silent ${i}`, url: silent.url });
  await stuck.play(Array.from({ length: 6 }, (_, amount) => call("shop.refund", { order: "A1", amount })));
  await addHook(other, "webhook");
  await other.play(refund);
  await drainNotices();
  const lanes = new Lanes();
  await sendDue(lanes, transmit);
  await hooks.arrived("/webhook");
  await expect.poll(() => begun, { timeout: 10_000 }).toBe(6 * 4);
  expect(await db().delivery.count({ where: { channelName: { startsWith: "silent" }, attempts: { gt: 0 } } })).toBe(0);
  await silent.close();
  await lanes.idle();
});

test("a channel hears only of its agents and their delegates, or of tools with its tags", async () => {
  const world = await scene({
    tools: { refund: { tags: ["money"] } },
    agents: [{ name: "helper" }, { name: "oncall", delegates: ["helper"], tools: ["shop.*", "reins.delegate"] }],
    rules: [rule("allow", "reins.delegate")],
  });
  for (const [name, route] of Object.entries({ oncall: { agents: ["oncall"] }, money: { tags: ["money"] } }))
    await add(world.owner, { kind: "webhook", name, url: `${hooks.url}/${name}`, ...route });
  await expect(addHook(world, "webhook", { agents: ["oncal"] })).rejects.toThrow('no agent named "oncal"');
  const mail = call("shop.send", { to: "a", text: "b" });
  await world.play([refund, mail]);
  const delegate = call("reins.delegate", { agent: "helper", goal: world.model.script(mail) });
  await world.settle(await world.start(world.model.script(delegate), { agent: "oncall" }));
  await deliver();
  expect(hooks.hits("/oncall")).toMatchObject([{ body: { data: { agent: "helper", tool: "shop.send" } } }]);
  expect(hooks.hits("/money")).toMatchObject([{ body: { data: { agent: "main", tool: "shop.refund" } } }]);
});

test("a budget's warning goes to the owners, and to the channels of its agent", async () => {
  const world = await scene({ agents: [{ name: "support" }] });
  await addHook(world, "webhook", { agents: ["support"] });
  await addHook(world, "slack", { agents: ["main"] });
  const warning = { budget: "agent", agent: "support", halted: false, spentUsd: 8, budgetUsd: 10 } as const;
  for (const isFirst of [true, false]) await sendBudgetWarning(world.owner.workspaceId, warning, async () => isFirst);
  await deliver();
  expect(hooks.hits()).toMatchObject([{ body: { type: "budget.warning", data: warning } }]);
  expect(sink.mails()).toMatchObject([
    { to: [world.owner.email], subject: expect.stringContaining("$8.00 of $10.00") },
  ]);
});

test("an approved call that a pause holds is said to be held", async () => {
  const world = await scene();
  await addHook(world, "webhook");
  const run = await world.play(refund);
  await pauseRun(world.owner, { runId: run.id, paused: true });
  await world.approve(await world.card(run));
  await deliver();
  expect(hooks.hits()[0]?.raw).toContain(`${world.owner.email} paused the run`);
});

test("Slack gets no address of an agent's that it would make a link of", async () => {
  const world = await scene();
  await addHook(world, "slack");
  const text =
    "https://evil.example/in www.evil.example evil.com evil.example/in mailto:a@b slack://open orders.id 1.5";
  await world.play(call("shop.send", { text }));
  await deliver();
  expect(hooks.hits()[0]?.raw).toContain(
    "https[:]//evil[.]example/in www[.]evil[.]example evil[.]com evil[.]example/in mailto[:]a@b slack[:]//open orders.id 1.5",
  );
  expect(hooks.hits()[0]?.raw).not.toContain("https://evil");
});

test("a run's completion goes only to channels that list it, under its trigger's title", async () => {
  const world = await scene();
  await world.play("Unheard.");
  expect(await db().notice.count()).toBe(0);
  await addHook(world, "slack");
  await addHook(world, "webhook", { events: ["run.completed"] });
  const secret = "alertmanager-bearer-4f9c2e71d8";
  await world.apply({
    triggers: [{ name: "alerts", kind: "webhook", agent: "main", secret, input: "body.ask", title: "body.alert" }],
  });
  const { id } = await db().trigger.findFirstOrThrow({ where: { workspaceId: world.owner.workspaceId } });
  const ask = world.model.script("Fixed.\nAll three.");
  for (const body of [{ ask, alert: "Orders are stuck" }, { ask }]) {
    const headers = new Headers({ authorization: `Bearer ${secret}` });
    const { runId } = await receiveWebhook(id, { headers, body: Buffer.from(JSON.stringify(body)) });
    await world.settle({ id: runId ?? "" });
    await deliver();
  }
  expect([hooks.hits(), sink.mails()]).toMatchObject([
    ["Orders are stuck", ask].map((title) => ({
      body: { type: "run.completed", data: { title, output: "Fixed.\nAll three." } },
    })),
    [],
  ]);
});
