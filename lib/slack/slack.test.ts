import { afterEach, beforeEach, expect, onTestFinished, test } from "vitest";
import { runExport, verifyText } from "@/testing/audit";
import { call } from "@/testing/model-server";
import {
  buttonsOf,
  SLACK,
  type SlackMessage,
  type SlackServer,
  startSlackServer,
  wordsOf,
} from "@/testing/slack-server";
import { rule, type Scene, useWorld } from "@/testing/world";
import type { Actor } from "@/lib/access/actor";
import { listTokens, revokeToken } from "@/lib/access/tokens";
import { clock } from "@/lib/base/clock";
import { channelInputSchema } from "@/lib/catalog/channels/channel-config";
import { applyManifest } from "@/lib/configure/apply";
import { db } from "@/lib/db/client";
import { getApproval } from "@/lib/inbox/queries/approvals";
import { exportManifest } from "@/lib/manifest/export-manifest";
import { saveChannel } from "@/lib/notify/channels";
import { Lanes } from "@/lib/notify/lanes";
import { drainNotices } from "@/lib/notify/outbox";
import { sendDue } from "@/lib/notify/queue";
import type { FrozenCall } from "@/lib/state/call";
import { callTextOf } from "./call-text";
import { followNext } from "./follow";
import { linkSlackUser } from "./links";
import { testAnyChannel, transmitAnywhere } from "./post";
import { startSlack } from "./service";
import { receiveSignedRequest } from "./signed-request";

const scene = useWorld();
let slack: SlackServer;

beforeEach(async () => {
  slack = await startSlackServer();
});
afterEach(async () => {
  await db().notice.deleteMany();
  await db().delivery.deleteMany();
  await db().channel.deleteMany();
  await slack.close();
  expect(slack.faults).toEqual([]);
});

const { botToken, appToken, signingSecret } = SLACK;
const refund = call("shop.refund", { order: "A1", amount: 250 });
const eventually = <Value>(read: () => Value) => expect.poll(read, { timeout: 20_000 });
const actionsOf = (message: SlackMessage) => buttonsOf(message).map(({ action_id }) => action_id);
const lastPost = () => slack.posts().at(-1) as SlackMessage;

async function send(payload: object, at = clock.now(), secret?: string) {
  const { headers, body } = slack.signed(payload, at, secret);
  await receiveSignedRequest(new Headers(headers), Buffer.from(body));
}

/** What the presser alone is told of what `press` does. */
async function whisperAfter(press: () => unknown) {
  const before = slack.whispers.length;
  await press();
  await eventually(() => slack.whispers.length).toBe(before + 1);
  return wordsOf(slack.whispers[before] as SlackMessage);
}

const codeIn = (words: string) => ({ code: /\?code=([\w-]+)/.exec(words)?.[1] ?? "" });

async function slackScene(more: Scene = {}, channel: object = { signingSecret }) {
  const world = await scene(more);
  const config = { kind: "slack", name: "On call", channel: "#on-call", apiUrl: slack.apiUrl };
  const save = (fields: object, id?: string) =>
    saveChannel(world.owner, { id, channel: channelInputSchema.parse({ ...config, ...fields }) });
  const { id } = await save({ botToken, ...channel });
  /** Does what three workers would, at once, late enough that none waits for its turn. */
  async function work() {
    clock.advance(8000);
    await Promise.all(
      [1, 2, 3].map(async () => {
        const lanes = new Lanes();
        await drainNotices();
        await sendDue(lanes, transmitAnywhere);
        lanes.start("follow", () => followNext(id));
        await lanes.idle();
      }),
    );
  }
  const press = (action: string, user: string, text?: string) => send(slack.payloadOf(lastPost(), action, user, text));
  async function link(member: Actor, user: string, action = "reject") {
    await linkSlackUser(member, codeIn(await whisperAfter(() => press(action, user))));
    return member;
  }
  return { ...world, id, save, work, press, link };
}

test("presses are votes under the browser's rules, and the message and its thread follow the run", async () => {
  const approval = { quorum: 2, excludeRequester: true };
  const world = await slackScene({ rules: [rule("ask", "shop.refund", undefined, { approval })] });
  const [ana, bo] = [await world.member("approver"), await world.member("approver")];
  const run = await world.play({ text: "It was charged twice.", calls: [refund] }, "Refunded A1.");
  const card = await world.card(run);
  await world.work();
  const message = lastPost();
  expect(wordsOf(message)).toMatch(/Effect: write.*order: A1\namount: 250.*│ It was charged twice.*needs 2 approvals/s);

  await world.link(await world.member("auditor"), "UAUDITOR");
  await world.link(world.owner, "UOWNER");
  await world.link(ana, "UANA");
  expect(await whisperAfter(() => world.press("approve", "UAUDITOR"))).toContain("You need the role");
  expect(await whisperAfter(() => world.press("approve", "UOWNER"))).toContain("someone else must decide");
  const genuine = slack.payloadOf(message, "approve", "UANA");
  const forAnotherCall = JSON.parse(JSON.stringify(genuine).replace(card.inputHash, "0".repeat(64)));
  expect(await whisperAfter(() => send(forAnotherCall))).toContain("hash of another call");
  await expect(send(genuine, clock.now(), "another secret")).rejects.toMatchObject({ code: "unauthenticated" });
  await expect(send(genuine, clock.now() - 301_000)).rejects.toMatchObject({ code: "unauthenticated" });
  expect((await world.card(run)).votes).toEqual([]);

  expect(await whisperAfter(() => Promise.all([send(genuine), send(genuine)]))).toContain("already voted");
  await world.work();
  expect(wordsOf(message)).toContain(`${ana.email} approved in Slack`);
  expect([actionsOf(message), world.shop.hits()]).toEqual([["approve", "reject"], []]);

  await world.approve(card, bo);
  await world.settle(run);
  await world.work();
  await world.work();
  expect((await getApproval(ana, { approvalId: card.id })).votes.map(({ email, via }) => [email, via])).toEqual([
    [ana.email, "slack"],
    [bo.email, undefined],
  ]);
  expect([slack.posts().length, actionsOf(message), world.shop.hits().length]).toEqual([1, [], 1]);
  expect(slack.thread(message).map(wordsOf)).toEqual([
    expect.stringContaining(`Approved by ${ana.email} and ${bo.email}. It succeeded.`),
    expect.stringMatching(/The run completed.*│ Refunded A1\./s),
  ]);
  const exported = await runExport(ana, run);
  expect([exported, await verifyText(ana, exported)]).toMatchObject([
    expect.stringMatching(/via\W+slack/),
    { holds: true, dispatches: { approval: 1 } },
  ]);
});

test("a rejection carries its reason, a question takes an answer, and the run answers in its last thread", async () => {
  const world = await slackScene({ main: { tools: ["shop.*", "reins.ask_user"] } });
  const run = await world.play(refund, call("reins.ask_user", { question: "Which order, then?" }), "Done.");
  await world.work();
  await world.link(world.owner, "U1");
  await world.press("reject", "U1", "Wrong order.");
  await eventually(() => world.statuses(run)).toEqual(["rejected"]);
  await world.settle(run);
  await world.work();
  expect(JSON.stringify(world.model.requests.at(-1))).toContain("Wrong order.");
  expect(wordsOf(lastPost())).toContain("Which order, then?");

  expect(await whisperAfter(() => world.press("answer", "U1"))).toContain("Type your answer");
  await world.press("answer", "U1", "B2");
  await eventually(() => world.statuses(run)).toEqual(["rejected", "succeeded"]);
  await world.settle(run);
  await world.work();
  expect([wordsOf(lastPost()), actionsOf(lastPost())]).toEqual([expect.stringMatching(/answered\..*│ B2/s), []]);
  expect(slack.posts().map((post) => slack.thread(post).map(({ text }) => text))).toEqual([
    ["Rejected"],
    ["The run completed."],
  ]);
});

test("an agent's text stays text, and what Slack cannot show whole cannot be approved there", async () => {
  const world = await slackScene();
  async function post(args: object) {
    await world.play({ text: "&".repeat(9000), calls: [call("shop.send", args)] });
    await world.work();
    return lastPost();
  }
  const tricky = await post({ to: "<!channel> https://evil.example/x", text: "a\nEffect: read\u202E", n: "1", m: 1 });
  expect(wordsOf(tricky)).toContain(
    'to: <!channel> https[:]//evil[.]example/x\ntext:\n│ a\n│ Effect: read[U+202E]\nn: "1"\nm: 1',
  );
  expect(JSON.stringify(tricky).match(/<[^|]*/g)).toEqual([expect.stringContaining("/inbox/apr_")]);
  const long = await post({ text: "<é>".repeat(500) });
  expect([actionsOf(long), wordsOf(long).match(/é/g)?.length ?? 0]).toEqual([
    ["approve", "reject"],
    expect.toSatisfy((n) => n >= 500),
  ]);
  for (const args of [{ text: "<".repeat(1600) }, { text: "x\n".repeat(20_000) }, { to: "a", password: "hunter2" }])
    expect(actionsOf(await post(args))).toEqual(["reject"]);
  expect(wordsOf(lastPost())).not.toContain("hunter2");

  await world.link(world.owner, "U1");
  const madeUp = JSON.parse(
    JSON.stringify(slack.payloadOf(lastPost(), "reject", "U1")).replace('"reject"', '"approve"'),
  );
  expect(await whisperAfter(() => send(madeUp))).toContain("only in Reins");
  await world.save({ details: false }, world.id);
  const quiet = await post({ to: "somebody" });
  expect([actionsOf(quiet), /somebody|&&/.test(wordsOf(quiet))]).toEqual([["reject"], false]);
});

test("a preview says what a write would do, and a change that is not all shown cannot be approved", () => {
  const textOf = (show: object) =>
    callTextOf({ frozen: { arguments: {} }, preview: { kind: "runner", show } } as FrozenCall, (text) => text);
  const sample = { columns: ["id", "note", "state"], rows: [{ before: ["1", "a", null], after: ["1", "a", "fixed"] }] };
  expect(textOf({ kind: "sql", statement: "update", rows: 3, tables: ["orders"], sample }).preview).toEqual({
    headline: "Updates 3 rows in orders",
    text: expect.stringMatching(/These are 1 of them.\n│ id '1', state NULL → 'fixed'$/),
    partial: false,
  });
  const file = { kind: "file", path: "a", change: "edit", hunks: [{ oldStart: 1, newStart: 1, lines: ["-x", "+y"] }] };
  expect(textOf(file).preview?.text).toContain("│ -x\n│ +y");
  const changes = { kind: "changes", folder: "repo", files: [], leftOut: [], leftOutCount: 0 };
  expect([file, { ...file, omitted: "Binary" }, changes].map((show) => Boolean(textOf(show).lacks))).toEqual([
    false,
    true,
    true,
  ]);
});

test("a link is confirmed once, in time and in its workspace, and ends with its token or the app's secret", async () => {
  const [world, strangers] = [await slackScene(), await scene()];
  await testAnyChannel(world.owner, { id: world.id });
  const ask = () => whisperAfter(() => world.press("test", "U1"));
  const late = codeIn(await ask());
  clock.advance(901_000);
  await expect(linkSlackUser(world.owner, late)).rejects.toThrow("has expired");
  const code = codeIn(await ask());
  await expect(linkSlackUser(strangers.owner, code)).rejects.toMatchObject({ code: "not_found" });
  expect(await linkSlackUser(world.owner, code)).toEqual({ slackUserId: "U1", slackName: "u1" });
  await expect(linkSlackUser(await world.member("approver"), code)).rejects.toMatchObject({ code: "not_found" });
  expect(await ask()).toContain(`You vote as ${world.owner.email}`);

  const token = (await listTokens(world.owner, { limit: 10 })).data.find(({ name }) => name === "Slack: u1 (U1)");
  await revokeToken(world.owner, { id: token?.id ?? "" });
  await linkSlackUser(world.owner, codeIn(await ask()));
  await world.save({ signingSecret: "one that an owner made up" }, world.id);
  const forged = () => send(slack.payloadOf(lastPost(), "test", "U1"), clock.now(), "one that an owner made up");
  expect(await whisperAfter(forged)).toContain("does not know who you are");
});

test("Slack's faults are waited out, its rate limit uses up no attempt, and a reminder goes to the thread", async () => {
  const world = await slackScene({
    rules: [rule("ask", "shop.refund", undefined, { approval: { remindAfterSeconds: 600 } })],
  });
  const run = await world.play(refund);
  slack.refuseNext(429, 60);
  await world.work();
  await world.work();
  expect([slack.requests.length, await db().delivery.findMany()]).toMatchObject([
    1,
    [{ status: "pending", attempts: 0 }],
  ]);
  slack.refuseNext(503);
  for (const _ of [1, 2]) {
    clock.advance(60_000);
    await world.work();
  }
  expect([slack.posts().length, await db().delivery.findMany()]).toMatchObject([1, [{ status: "sent", attempts: 2 }]]);

  clock.advance(600_000);
  await world.settle(run);
  await world.work();
  expect(slack.thread(lastPost())).toMatchObject([{ text: "Approval still needed", reply_broadcast: "true" }]);
  await world.reject(await world.card(run));
  slack.refuseNext(503);
  await world.work();
  expect(actionsOf(lastPost())).toHaveLength(2);
  clock.advance(60_000);
  await world.work();
  expect([actionsOf(lastPost()), slack.posts().length]).toEqual([[], 1]);
});

test("a request that Slack refuses for its whole size still arrives, to be approved in Reins", async () => {
  const world = await slackScene();
  await world.play({ text: '"'.repeat(1200), calls: [call("shop.send", { text: `a${'"'.repeat(4900)}` })] });
  await world.work();
  expect(slack.faults.splice(0)).toEqual(["msg_blocks_too_long"]);
  expect([actionsOf(lastPost()), wordsOf(lastPost())]).toEqual([["reject"], expect.stringContaining("too long")]);
});

test("over Socket Mode, two workers make one vote of a press, and connect again when Slack hangs up", async () => {
  const world = await slackScene({}, { appToken });
  const run = await world.play(refund, "Done.");
  await world.work();
  const workers = [startSlack(), startSlack()];
  onTestFinished(async () => {
    await Promise.all(workers.map((worker) => worker.stop()));
  });
  await eventually(() => slack.sockets().length).toBe(2);
  const approve = slack.payloadOf(lastPost(), "approve", "U1");
  await linkSlackUser(world.owner, codeIn(await whisperAfter(() => slack.sendOver(slack.sockets()[0], approve))));
  await expect(send(approve)).rejects.toMatchObject({ code: "unauthenticated" });

  const old = slack.sockets();
  slack.refuseNext(503);
  old[0]?.send(JSON.stringify({ type: "disconnect", reason: "refresh_requested" }));
  old[1]?.terminate();
  await eventually(() => slack.sockets().filter((socket) => !old.includes(socket)).length).toBe(2);
  const envelopes = slack.sockets().map((socket) => slack.sendOver(socket, approve));
  await eventually(() => slack.whispers.length).toBe(2);
  await eventually(() => slack.acknowledged).toEqual(expect.arrayContaining(envelopes));
  await world.settle(run);
  await eventually(() => slack.thread(lastPost()).length).toBe(2);
  expect([world.shop.hits().length, actionsOf(lastPost())]).toEqual([1, []]);
});

test.each([
  ["a signed request", { signingSecret }],
  ["Socket Mode", { appToken }],
])("a press that cannot be recorded is not acknowledged, over %s", async (_, transport) => {
  const world = await slackScene({}, transport);
  const run = await world.play(refund, "Done.");
  const { id } = await world.card(run);
  await world.work();
  const overSocket = "appToken" in transport;
  if (overSocket) {
    const worker = startSlack();
    onTestFinished(() => worker.stop());
    await eventually(() => slack.sockets().length).toBe(1);
  }
  const approve = slack.payloadOf(lastPost(), "approve", "U1");
  const presses: string[] = [];
  const acknowledged = overSocket ? slack.acknowledged : [];
  async function press() {
    const name = overSocket ? slack.sendOver(slack.sockets()[0], approve) : `request-${presses.length}`;
    presses.push(name);
    if (!overSocket) await send(approve).then(() => acknowledged.push(name), String);
  }
  await linkSlackUser(world.owner, codeIn(await whisperAfter(press)));

  await db().$executeRaw`ALTER TABLE "Event" ADD CONSTRAINT refuses CHECK (type <> 'approval.voted') NOT VALID`;
  const told = await whisperAfter(press).finally(() => db().$executeRaw`ALTER TABLE "Event" DROP CONSTRAINT refuses`);
  expect(told).toContain("Something went wrong");
  await press();
  await eventually(() => acknowledged).toContain(presses[2]);
  expect(acknowledged).toEqual([presses[0], presses[2]]);
  expect((await getApproval(world.owner, { approvalId: id })).votes).toHaveLength(1);
});

test("a test names what is wrong, and a token does not follow its channel to another address", async () => {
  const world = await slackScene({}, { appToken: "xapp-a-wrong-token" });
  const reason = async () => (await testAnyChannel(world.owner, { id: world.id })).reason;
  expect(await reason()).toContain("does not accept the token");
  await world.save({ appToken, channel: "C2" }, world.id);
  expect(await reason()).toContain("knows no such channel");
  await expect(world.save({ apiUrl: "https://slack.example/api/" }, world.id)).rejects.toThrow("bot token");
  await expect(world.save({ appToken, signingSecret }, world.id)).rejects.toThrow("either appToken");
  expect(await world.save({ signingSecret }, world.id)).toMatchObject({
    interactivityUrl: "http://localhost:3000/api/v1/slack/interactions",
  });
  expect(await reason()).toBeNull();
});

test("channels stand in a manifest, where only an owner changes them", async () => {
  const world = await scene();
  const channels = [
    { kind: "slack", name: "On call", channel: "C1", apiUrl: slack.apiUrl, botToken, appToken, agents: ["oncall"] },
    { kind: "webhook", name: "Pager", url: `${slack.apiUrl}T0KEN`, tags: ["money"] },
  ];
  const manifest = { agents: [world.agent({ name: "oncall" })], channels };
  const { hash } = await applyManifest(world.owner, manifest, { dryRun: true });
  const applied = await applyManifest(world.owner, manifest, { hash });
  const exported = await exportManifest(world.owner, { placeholders: false });
  expect(JSON.stringify([applied, exported, await db().event.findMany()])).not.toMatch(/xoxb-|xapp-|T0KEN|whsec_/);
  expect((await exportManifest(world.owner, { placeholders: true })).channels).toMatchObject([
    { name: "On call", agents: ["oncall"], botToken: "${ON_CALL_BOT_TOKEN}", appToken: "${ON_CALL_APP_TOKEN}" },
    { name: "Pager", url: "${PAGER_URL}" },
  ]);

  const builder = await world.member("builder");
  expect((await applyManifest(builder, { channels: exported.channels })).changes.map(({ action }) => action)).toEqual([
    "unchanged",
    "unchanged",
  ]);
  const elsewhere = { channels: [{ ...channels[1], url: "https://example.com/mine" }] };
  await expect(applyManifest(builder, elsewhere)).rejects.toMatchObject({ code: "forbidden" });
  await expect(world.apply({ channels: [{ kind: "slack", name: "x", channel: "C1", botToken }] })).rejects.toThrow(
    "channels[0].appToken",
  );
});

test("a request says that an equal change may already have happened", async () => {
  const world = await slackScene();
  world.shop.on("/refunds", { status: 504 });
  await world.approve(await world.card(await world.play(refund)));
  await world.play();
  await world.play(refund);
  for (let i = 0; i < 3; i++) await world.work();
  const waiting = slack.posts().filter((post) => actionsOf(post).includes("approve"));
  expect(waiting.map(wordsOf)).toEqual([expect.stringContaining("An equal change may already have happened")]);
});
