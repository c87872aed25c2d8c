import { createHmac } from "node:crypto";
import { describe, expect, test } from "vitest";
import { call, httpError } from "@/e2e/support/model-server";
import { drain, rule, useWorld, type World } from "@/e2e/support/world";
import { removeMember } from "@/lib/access/members";
import { clock } from "@/lib/base/clock";
import { applyManifest } from "@/lib/catalog/apply";
import { exportManifest } from "@/lib/catalog/export-manifest";
import { nextFiring } from "@/lib/catalog/triggers/trigger-config";
import { listTriggers } from "@/lib/catalog/triggers/triggers";
import { db } from "@/lib/db/client";
import { listRuns } from "../queries/run";
import { fireDueSchedules } from "./schedule";
import { isAuthentic } from "./signature";
import { receiveWebhook } from "./webhook";

const scene = useWorld();
const SECRET = "webhook-secret-0123456789";
const HOUR_MS = 3_600_000;
const runsOf = async (w: World) => (await listRuns(w.owner, { limit: 100 })).data;
const hourly = { name: "hourly", kind: "schedule", agent: "main", cron: "0 * * * *", input: "Report." };

async function webhook(w: World, more: object) {
  await w.apply({ triggers: [{ name: "tickets", kind: "webhook", agent: "main", secret: SECRET, ...more }] });
  const id = (await listTriggers(w.owner))[0]!.url!.split("/").at(-1)!;
  return (body: string, token = SECRET) =>
    receiveWebhook(id, { headers: new Headers({ authorization: `Bearer ${token}` }), body: Buffer.from(body) });
}

describe("schedules", () => {
  test("a firing starts one run however many workers see it, and missed ones count as one", async () => {
    const w = await scene();
    await w.apply({ triggers: [hourly, { ...hourly, name: "off", paused: true }] });
    clock.advance(5 * HOUR_MS);
    await Promise.all([1, 2, 3, 4].map(fireDueSchedules));
    expect(await runsOf(w)).toMatchObject([{ origin: "trigger", title: "Report.", requester: w.owner.email }]);
    clock.advance(HOUR_MS);
    await fireDueSchedules();
    expect(await runsOf(w)).toHaveLength(2);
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
