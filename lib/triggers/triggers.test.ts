import { createHmac } from "node:crypto";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { call, httpError } from "@/testing/model-server";
import { drain, rule, useWorld, type World } from "@/testing/world";
import { enrolMember } from "@/lib/access/enrol";
import { listMemberWork } from "@/lib/access/member-work";
import { removeMember } from "@/lib/access/members";
import { clock } from "@/lib/base/clock";
import { currentShare } from "@/lib/base/fair-share";
import * as turns from "@/lib/base/turns";
import { applyManifest } from "@/lib/configure/apply";
import { exportManifest } from "@/lib/manifest/export-manifest";
import { nextFiring } from "@/lib/catalog/triggers/next-firing";
import { listTriggers, pauseTrigger } from "@/lib/configure/triggers";
import { db } from "@/lib/db/client";
import { listRuns } from "@/lib/runs/queries/run";
import { fireDueSchedules } from "./schedule";
import { isAuthentic } from "./signature";
import { receiveWebhook } from "./webhook";

const scene = useWorld();
const SECRET = "webhook-secret-0123456789";
const HOUR_MS = 3_600_000;
const runsOf = async (w: World) => (await listRuns(w.owner, { limit: 100 })).data;
const hourly = { name: "hourly", kind: "schedule", agent: "main", cron: "0 * * * *", input: "Report." };

async function webhook(w: World, more: object, maker = w.owner) {
  await applyManifest(maker, {
    triggers: [{ name: "tickets", kind: "webhook", agent: "main", secret: SECRET, ...more }],
  });
  const id = (await listTriggers(w.owner))[0]!.url!.split("/").at(-1)!;
  return (body: string | Uint8Array, token = SECRET, headers = {}) =>
    receiveWebhook(id, {
      headers: new Headers({ authorization: `Bearer ${token}`, ...headers }),
      body: Buffer.from(body),
    });
}

test("a webhook of megabytes keeps the digits of its numbers, and one nested without end starts its run", async () => {
  const w = await scene();
  const send = await webhook(w, {
    input: '"x-deep" in headers ? "text" : body.id + " " + body.far + " " + body.note',
  });
  await send(`{"rows":[${"1.5,".repeat(1_000_000)}0],"note":"1e99","id":9007199254740993,"far":-1E+30}`);
  await send("[".repeat(1_000_000) + "]".repeat(1_000_000), SECRET, { "x-deep": "1" });
  expect((await runsOf(w)).map(({ title }) => title)).toEqual(["text", "9007199254740993 -1E+30 1e99"]);
});

test("a webhook's body is parsed and evaluated when its workspace may work on it, and not before", async () => {
  const w = await scene();
  const send = await webhook(w, { input: "body.text" });
  const pieces: unknown[] = [];
  const spy = vi.spyOn(turns, "workOnBody").mockImplementation(async ({ length }, work) => {
    const firing = work();
    pieces.push([currentShare(), length, firing]);
    return firing;
  });
  onTestFinished(() => spy.mockRestore());
  await send('{"text":"Go."}');
  expect(pieces).toMatchObject([[w.owner.workspaceId, 14, { input: "Go." }]]);
});

describe("schedules", () => {
  test("a firing starts one run however many workers see it, and missed ones count as one", async () => {
    const w = await scene();
    await w.apply({
      triggers: [
        { ...hourly, overlap: "allow" },
        { ...hourly, name: "off", paused: true },
      ],
    });
    clock.advance(5 * HOUR_MS);
    await Promise.all([1, 2, 3, 4].map(fireDueSchedules));
    expect(await runsOf(w)).toMatchObject([{ origin: "trigger", title: "Report.", requester: w.owner.email }]);
    clock.advance(HOUR_MS);
    await fireDueSchedules();
    expect(await runsOf(w)).toHaveLength(2);
  });

  test("a firing is skipped while the run of the one before is unfinished", async () => {
    const w = await scene();
    await w.apply({ triggers: [{ ...hourly, input: w.model.script(call("shop.refund", { order: "A", amount: 5 })) }] });
    async function nextHour() {
      clock.advance(HOUR_MS);
      await Promise.all([1, 2, 3].map(fireDueSchedules));
      await drain();
      return [(await runsOf(w)).length, (await listTriggers(w.owner))[0]?.lastError];
    }
    expect([await nextHour(), await nextHour()]).toEqual([
      [1, null],
      [1, expect.stringContaining("unfinished")],
    ]);
    await w.approve(await w.card((await runsOf(w))[0]!));
    await drain();
    expect(await nextHour()).toEqual([2, null]);
  });

  test("a schedule that is saved after it fell due still fires", async () => {
    const w = await scene();
    await w.apply({ triggers: [hourly] });
    clock.advance(HOUR_MS);
    await w.apply({ triggers: [{ ...hourly, input: "Report again." }] });
    await fireDueSchedules();
    expect(await runsOf(w)).toMatchObject([{ title: "Report again." }]);
  });

  test("a pause changes neither the rest of a trigger nor its owner", async () => {
    const w = await scene();
    const builder = await w.member("builder");
    await applyManifest(builder, { triggers: [hourly] });
    for (const paused of [true, false]) {
      await pauseTrigger(w.owner, { name: "hourly", paused });
      expect(await listTriggers(w.owner)).toMatchObject([
        { config: { ...hourly, paused }, owner: builder.email, nextAt: paused ? null : expect.any(String) },
      ]);
    }
  });

  test.each([
    ["2026-03-29", "01:00"],
    ["2026-10-25", "00:30"],
  ])("a daily 02:30 in Berlin fires once on %s, when the clocks change", (day, utc) => {
    const schedule = { cron: "30 2 * * *", timeZone: "Europe/Berlin" };
    const first = nextFiring(schedule, new Date(`${day}T00:00:00Z`))!;
    expect(first.toISOString()).toBe(`${day}T${utc}:00.000Z`);
    expect(
      nextFiring(schedule, new Date(first.getTime() + 20_000))!
        .toISOString()
        .slice(0, 10),
    ).not.toBe(day);
  });

  test.each([
    ["30 2,14 * * *", "Europe/Berlin", "2027-03-27T20:00Z", ["28T01:00", "28T12:30", "29T00:30"]],
    ["30 2,14 * * *", "Europe/Berlin", "2027-10-30T20:00Z", ["31T00:30", "31T13:30", "01T01:30"]],
    ["30 2,14 * * *", "Europe/Berlin", "2027-10-31T01:10Z", ["31T13:30"]],
    ["*/30 * * * *", "America/New_York", "2027-03-14T06:10Z", ["14T06:30", "14T07:00", "14T07:30"]],
    ["15 2 * * *", "Australia/Lord_Howe", "2027-10-02T00:00Z", ["02T15:30", "03T15:15"]],
  ])("%s in %s fires once for each time, from %s", (cron, timeZone, from, expected) => {
    let at = new Date(from);
    expect(expected.map(() => (at = nextFiring({ cron, timeZone }, at)!).toISOString().slice(8, 16))).toEqual(expected);
  });

  test("a triggered run that fails tells its owner, and a trigger whose owner has left says so", async () => {
    const w = await scene();
    const builder = await w.member("builder");
    await applyManifest(builder, { triggers: [{ ...hourly, input: w.model.always(httpError(400)) }] });
    clock.advance(HOUR_MS);
    await fireDueSchedules();
    const [run] = await runsOf(w);
    await drain();
    expect([run?.requester, await db().notice.findMany({ where: { runId: run?.id } })]).toMatchObject([
      builder.email,
      [{ kind: "run.failed" }],
    ]);
    await removeMember(w.owner, { id: builder.memberId });
    clock.advance(HOUR_MS);
    await fireDueSchedules();
    expect([(await runsOf(w)).length, (await listTriggers(w.owner))[0]?.lastError]).toEqual([
      1,
      expect.stringContaining("may no longer"),
    ]);
  });

  test.each([
    [{ cron: "every day" }, "cron"],
    [{ cron: "* * * * * *" }, "cron"],
    [{ cron: "0 0 31 2 *" }, "never fires"],
    [{ timeZone: "Mars/Olympus" }, "timeZone"],
    [{ agent: "nobody" }, "triggers[0].agent"],
  ])("%j is refused", async (fault, message) => {
    await expect((await scene()).apply({ triggers: [{ ...hourly, ...fault }] })).rejects.toThrow(message);
  });
});

describe("webhooks", () => {
  test("one ticket is one session, one event is one run, and the body is untrusted", async () => {
    const w = await scene({ rules: [rule("allow", "*"), rule("deny", "shop.send", '"untrusted" in session.labels')] });
    const post = await webhook(w, {
      filter: "!body.spam",
      input: "body.text",
      key: "body.event",
      session: "body.ticket",
    });
    const text = w.model.script(call("shop.send", { to: "A" }));
    const event = (id: number, ticket: string, spam = false) =>
      post(`{"event":${id},"ticket":${ticket},"spam":${spam},"text":"${text}"}`);
    const answers = await Promise.all([1, 2, 3].map(() => event(1, "9007199254740992")));
    expect(answers.map(({ status }) => status).toSorted()).toEqual(["duplicate", "duplicate", "started"]);
    await event(2, "9007199254740992");
    await event(3, "9007199254740993");
    expect(await event(4, "1", true)).toEqual({ status: "filtered", runId: null });
    await drain();
    const runs = await runsOf(w);
    expect([
      runs.map(({ status }) => status),
      new Set(runs.map(({ sessionId }) => sessionId)).size,
      w.bodies(),
    ]).toEqual([Array(3).fill("completed"), 2, []]);
  });

  test("a wrong token or a missing key starts nothing, and the secret is not exported", async () => {
    const w = await scene();
    const post = await webhook(w, { key: "body.id" });
    await expect(post("{}", "wrong")).rejects.toMatchObject({ status: 401 });
    for (const body of ["{}", '{"id":null}']) await expect(post(body)).rejects.toThrow("key");
    const exported = await exportManifest(w.owner, { placeholders: false });
    expect([await runsOf(w), JSON.stringify(exported).includes(SECRET)]).toEqual([[], false]);
    expect((await w.apply(exported)).changes.filter(({ action }) => action !== "unchanged")).toEqual([]);
  });

  const sign = (text: string, encoding: "hex" | "base64") => createHmac("sha256", SECRET).update(text).digest(encoding);
  const github = (id: string) => ({ "x-github-delivery": id, "x-hub-signature-256": `sha256=${sign("{}", "hex")}` });
  function zendesk(id: string) {
    const at = clock.date().toISOString();
    return {
      "x-zendesk-webhook-invocation-id": id,
      "x-zendesk-webhook-signature-timestamp": at,
      "x-zendesk-webhook-signature": sign(`${at}{}`, "base64"),
    };
  }
  test.each([
    ["github", github],
    [{ header: "X-Hub-Signature-256", prefix: "sha256=" }, github],
    ["zendesk", zendesk],
    ["bearer", (id: string) => ({ "idempotency-key": id })],
  ])("with the auth %j, a delivery that comes twice starts one run", async (auth, headersOf) => {
    const post = await webhook(await scene(), { auth });
    const statuses = [];
    for (const id of ["1", "1", "2", "", ""]) statuses.push((await post("{}", SECRET, headersOf(id))).status);
    expect(statuses).toEqual(["started", "duplicate", "started", "started", "started"]);
  });

  test("after keySeconds, a key starts one more run", async () => {
    const post = await webhook(await scene(), { key: "body.alert", keySeconds: 3600 });
    const started = [];
    for (let halfHours = 0; halfHours < 4; halfHours++) {
      const answers = await Promise.all([1, 2, 3].map(() => post('{"alert":"disk"}')));
      started.push(answers.filter(({ status }) => status === "started").length);
      clock.advance(HOUR_MS / 2);
    }
    expect(started).toEqual([1, 0, 1, 0]);
  });

  test("GitHub's published example verifies, and no other body does", () => {
    const headers = new Headers({
      "X-Hub-Signature-256": "sha256=757107ea0eb2509fc211221cce984b8a37570b6d7586c22c46f4379c8b043e17",
    });
    const verifies = (body: string) =>
      isAuthentic("github", "It's a Secret to Everybody", { headers, body: Buffer.from(body) }, 0);
    expect([verifies("Hello, World!"), verifies("Hello, World?")]).toEqual([true, false]);
  });

  test("Zendesk's signature covers its timestamp, which must be recent", () => {
    const [timestamp, body] = ["2026-01-01T10:00:00Z", Buffer.from('{"id":1}')];
    const signature = createHmac("sha256", SECRET).update(`${timestamp}${body.toString()}`).digest("base64");
    const headers = new Headers({
      "X-Zendesk-Webhook-Signature": signature,
      "X-Zendesk-Webhook-Signature-Timestamp": timestamp,
    });
    expect(
      [0, HOUR_MS].map((late) => isAuthentic("zendesk", SECRET, { headers, body }, Date.parse(timestamp) + late)),
    ).toEqual([true, false]);
  });
});

describe("removing a member", () => {
  test.each([false, true])("ends the secret that they set (someone else edited the trigger: %s)", async (edited) => {
    const w = await scene();
    const builder = await w.member("builder");
    const post = await webhook(w, {}, builder);
    if (edited) await webhook(w, { input: "body.text" });
    expect((await listMemberWork(w.owner))[builder.memberId]?.triggers).toEqual(["tickets"]);
    await removeMember(w.owner, { id: builder.memberId });
    const refused = () => expect(post('{"text":"Hi"}')).rejects.toThrow("new secret");
    await refused();
    const { changes } = await w.apply(await exportManifest(w.owner, { placeholders: false }));
    expect(changes.filter(({ action }) => action !== "unchanged")).toEqual([]);
    await refused();
    await webhook(w, { filter: "true" });
    const { name: workspace } = await db().workspace.findUniqueOrThrow({ where: { id: builder.workspaceId } });
    await enrolMember({ workspace, email: builder.email, role: "builder" });
    await refused();
    await webhook(w, { secret: `${SECRET}-new` });
    await post("Hi", `${SECRET}-new`);
    expect(await runsOf(w)).toMatchObject([{ requester: w.owner.email }]);
  });

  test("a preview says who would take their schedule over", async () => {
    const w = await scene();
    const builder = await w.member("builder");
    await applyManifest(builder, { triggers: [hourly] });
    const preview = async () => (await applyManifest(w.owner, { triggers: [hourly] }, { dryRun: true })).changes;
    expect(await preview()).toMatchObject([{ action: "unchanged" }]);
    await removeMember(w.owner, { id: builder.memberId });
    expect(await preview()).toMatchObject([
      { action: "updated", before: { owner: null }, after: { owner: w.owner.email } },
    ]);
  });

  test("cancels their unfinished runs, so that not even an approved call is sent", async () => {
    const w = await scene();
    const builder = await w.member("builder");
    const post = await webhook(w, {}, builder);
    const start = () => post(w.model.script(call("shop.refund", { order: "A", amount: 5 })));
    await start();
    await drain();
    await w.approve(await w.card((await runsOf(w))[0]!));
    await start();
    expect((await listMemberWork(w.owner))[builder.memberId]?.unfinishedRuns).toBe(2);
    await removeMember(w.owner, { id: builder.memberId });
    await drain();
    const cancelled = { status: "cancelled", reason: expect.stringContaining("no longer a member") };
    expect([await runsOf(w), w.bodies()]).toMatchObject([[cancelled, cancelled], []]);
  });
});

test("a body is read in the charset that it declares, and otherwise only as UTF-8", async () => {
  const w = await scene();
  const send = await webhook(w, {});
  const body = Buffer.from("Größe", "latin1");
  await expect(send(body)).rejects.toMatchObject({ status: 422, message: expect.stringContaining("name its charset") });
  await send(body, SECRET, { "content-type": "text/plain; charset=ISO-8859-1" });
  expect(await runsOf(w)).toMatchObject([{ title: "Größe" }]);
});

test("GitHub's ping starts nothing, and its form is read as the JSON in it", async () => {
  const w = await scene();
  const send = await webhook(w, { filter: 'body.action == "opened"', input: "body.issue.title" });
  const deliver = (event: string, body: object) =>
    send(String(new URLSearchParams({ payload: JSON.stringify(body) })), SECRET, {
      "content-type": "application/x-www-form-urlencoded",
      "x-github-event": event,
    });
  expect(await deliver("ping", { zen: "Keep it simple." })).toEqual({ status: "filtered", runId: null });
  await deliver("issues", { action: "opened", issue: { title: "Größe & 1+1" } });
  expect(await runsOf(w)).toMatchObject([{ title: "Größe & 1+1" }]);
});
