import { expect, onTestFinished, test, vi } from "vitest";
import { nextCard, useGateway } from "@/testing/gateway";
import { call, hold } from "@/testing/model-server";
import { loseLeases, rule, useWorld, type World } from "@/testing/world";
import { clock } from "@/lib/base/clock";
import { newId } from "@/lib/base/ids";
import { OwnTools } from "@/lib/client/own-tools";
import { db } from "@/lib/db/client";
import { connect } from "@/lib/db/connect";
import { readDatabaseClock } from "@/lib/db/database-clock";
import { requireReady } from "@/lib/db/health";
import { hadStorageFaultJustNow, isOutage, pauseAfter } from "@/lib/db/outage";
import { databaseUrl, pool } from "@/lib/db/pool";
import { appendToRun } from "@/lib/journal/append";
import { chain } from "@/lib/journal/chain";
import type { Scheduler } from "../wake";
import { advanceAfterRequest } from "./worker";

vi.mock("@/lib/journal/append", { spy: true });
// A holder's tries follow each other quickly, so that an outage of minutes takes a moment.
vi.mock("@/lib/db/outage", async (original) => {
  const outage = await original<{ hadStorageFaultJustNow: () => boolean }>();
  return {
    ...outage,
    hadStorageFaultJustNow: vi.fn(outage.hadStorageFaultJustNow),
    pauseAfter: vi.fn(() => new Promise((resolve) => setTimeout(resolve, 5))),
  };
});

const scene = useWorld();
const open = useGateway();
const refund = call("shop.refund", { order: "1", amount: 1 });
const PATIENCE = { timeout: 30_000 };

const typesOf = async (run: { id: string }) =>
  (await db().event.findMany({ where: { journalId: run.id }, orderBy: { seq: "asc" } })).map(({ type }) => type);
const ended = (w: World, run: { id: string }) =>
  expect.poll(async () => (await w.get(run)).status, PATIENCE).toBe("completed");

const SET =
  "DO $$ BEGIN EXECUTE format('ALTER DATABASE %I SET default_transaction_read_only = VALUE', current_database()); END $$";
const READ_ONLY = {
  // Connections that are opened meanwhile stay read-only afterwards.
  begin: `${SET.replace("VALUE", "on")}; COMMIT;
    SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = current_database() AND pid <> pg_backend_pid()`,
  end: SET.replace("VALUE", "off"),
  tries: 20,
};
const FULL_DISK = {
  begin: `CREATE FUNCTION full_disk() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN RAISE disk_full; END $$;
    CREATE TRIGGER full_disk BEFORE INSERT ON "Event" FOR EACH ROW EXECUTE FUNCTION full_disk();
    CREATE TRIGGER full_disk BEFORE INSERT ON "Blob" FOR EACH ROW EXECUTE FUNCTION full_disk()`,
  end: "DROP FUNCTION full_disk CASCADE",
  tries: 40,
};

const { appendToRun: append } = await vi.importActual<{ appendToRun: typeof appendToRun }>("@/lib/journal/append");

/** The next commit with such an event goes through, and its answer is lost. */
function loseAnswerTo(eventType: string, meanwhile?: () => void) {
  onTestFinished(() => void vi.mocked(appendToRun).mockReset());
  vi.mocked(appendToRun).mockImplementation(async (...args) => {
    const result = await append(...args);
    if (!args[3].events.some(({ type }) => type === eventType)) return result;
    vi.mocked(appendToRun).mockImplementation(append);
    meanwhile?.();
    throw new Error("Connection terminated unexpectedly");
  });
}

test("a call whose intent was committed without an answer is known not to have been sent, and is sent once", async () => {
  const w = await scene({ rules: [rule("allow", "*")] });
  loseAnswerTo("call.dispatched");
  const run = await w.start(w.model.script(refund));
  await ended(w, run);
  expect([await w.statuses(run), w.bodies().length]).toEqual([["succeeded"], 1]);
  expect(await typesOf(run)).toContain("call.retrying");
});

test.each([
  ["approve", "approved", 1],
  ["reject", "rejected", 0],
] as const)("a vote to %s that was committed without an answer is reported as counted", async (vote, status, sent) => {
  const w = await scene({ rules: [rule("ask", "*")] });
  const run = await w.start(w.model.script(refund));
  const request = await nextCard(w, PATIENCE.timeout);
  const slices: Promise<void>[] = [];
  const scheduler: Scheduler = (woken) => void slices.push(advanceAfterRequest(woken, scheduler));
  const voter = { ...w.owner, scheduler };
  loseAnswerTo("approval.voted");
  expect(await w[vote](request, voter)).toMatchObject({ status, votes: [{ decision: vote }] });
  await Promise.all(slices);
  await ended(w, run);
  expect(w.bodies()).toHaveLength(sent);
  await expect(w[vote](request, voter)).rejects.toThrow("Already decided");
});

test("a release that was committed without an answer reaches its client, once, or else is known not to have", async () => {
  const connections = [{ name: "cc", kind: "client", harness: "claude-code" }];
  const w = await scene({ rules: [rule("allow", "*")], connections, main: { tools: ["cc.*"] } });
  const door = await open(w);
  const tools = new OwnTools({ url: door.origin, token: door.token, waitSeconds: 20 });
  loseAnswerTo("call.dispatched");
  const release = await tools.ask("Bash", { command: "git push" });
  expect(release).toMatchObject({ status: "released", arguments: { command: "git push" } });
  await tools.report(release.invocationId, "succeeded", "Pushed.");

  loseAnswerTo("call.dispatched", () => clock.advance(60_000));
  await expect(tools.ask("Bash", { command: "git tag late" })).rejects.toThrow();
  const calls = await db().invocation.findMany({ where: { workspaceId: w.owner.workspaceId }, orderBy: { id: "asc" } });
  expect(calls.map(({ status }) => status)).toEqual(["succeeded", "failed"]);

  // This commit is lost whole, and the same events are committed by another.
  vi.mocked(appendToRun).mockImplementation(async (...args) => {
    const [workspaceId, runId, conditions, change, on] = args;
    if (!change.events.some(({ type }) => type === "call.dispatched")) return append(...args);
    const tip = await db().event.findFirstOrThrow({ where: { journalId: runId, seq: conditions.seq } });
    const events = chain(
      { workspaceId, journalId: runId, seq: tip.seq, hash: Buffer.from(tip.hash).toString("hex") },
      change.events.map(({ type, at, payload }) => ({ type, at, data: JSON.parse(payload ?? "") })),
    );
    await append(workspaceId, runId, conditions, { ...change, events }, on);
    throw new Error("Connection terminated unexpectedly");
  });
  await expect(tools.ask("Bash", { command: "git tag twice" })).rejects.toThrow();
});

test("an answer outlasts a pooler whose server is long away, and a stray fault as it returns", async () => {
  const w = await scene({ rules: [rule("allow", "*")] });
  const away = Object.assign(new Error("server login has been failing"), { code: "08P01", severity: "FATAL" });
  const errors = [...Array.from({ length: 85 }, () => away), new Error("Something else.")];
  onTestFinished(() => void vi.mocked(appendToRun).mockReset());
  vi.mocked(appendToRun).mockImplementation(async (...args) => {
    if (errors.length > 0 && args[3].events.some(({ type }) => type === "call.evidence")) throw errors.shift();
    return append(...args);
  });
  const run = await w.start(w.model.script(refund));
  await ended(w, run);
  expect([await w.statuses(run), w.bodies().length, errors]).toEqual([["succeeded"], 1, []]);
});

test.each([
  ["is read-only", READ_ONLY],
  ["has a full disk", FULL_DISK],
])("answers that arrive while the database %s are kept until it can write", async (_what, outage) => {
  const connections = [{ name: "cc", kind: "client", harness: "claude-code" }];
  const w = await scene({ rules: [rule("allow", "*")], connections, main: { tools: ["shop.*", "cc.*"] } });
  const door = await open(w);
  const tools = new OwnTools({ url: door.origin, token: door.token, waitSeconds: 20 });
  const { invocationId } = await tools.ask("Bash", { command: "git push" });
  const admin = await connect(databaseUrl());
  onTestFinished(() => admin.end());

  const releases = [w.shop.hold("/refunds"), w.shop.hold("/refunds")];
  const receipt = { body: Buffer.from("89504e470d0a1a0a", "hex"), headers: { "content-type": "image/png" } };
  w.shop.on("/refunds", ({ raw }) => (raw.includes('"order":"1"') ? receipt : undefined));
  const overtaken = await w.start(w.model.script(refund));
  await w.shop.arrived("/refunds");
  await loseLeases();
  await expect.poll(() => w.statuses(overtaken), PATIENCE).toEqual(["unknown"]);
  const refunding = await w.start(w.model.script(call("shop.refund", { order: "2", amount: 1 })));
  await expect.poll(() => w.bodies().length, PATIENCE).toBe(2);
  const answer = hold("The answer.");
  const asking = await w.start(w.model.script(answer.turn));
  await answer.asked;

  await admin.query(outage.begin);
  vi.mocked(pauseAfter).mockClear();
  for (const release of releases) release();
  answer.release();
  const reported = tools.report(invocationId, "succeeded", "Pushed.");
  await expect.poll(() => vi.mocked(pauseAfter).mock.calls.length, PATIENCE).toBeGreaterThan(outage.tries);
  await expect(requireReady()).rejects.toThrow("The database cannot write.");
  expect(
    isOutage(
      await db()
        .event.createMany({ data: [await db().event.findFirstOrThrow()] })
        .catch((error: unknown) => error),
    ),
  ).toBe(true);
  await admin.query(`UPDATE "Run" SET "leaseUntil" = now() - interval '1 minute' WHERE "leaseUntil" IS NOT NULL`);
  await admin.query(outage.end);

  await Promise.all([reported, ...[overtaken, refunding, asking].map((run) => ended(w, run))]);
  expect([await w.statuses(overtaken), await w.statuses(refunding)]).toEqual([["succeeded"], ["succeeded"]]);
  expect(await typesOf(refunding)).not.toContain("call.unknown");
  expect((await typesOf(asking)).filter((type) => type.startsWith("planner."))).toEqual(["planner.turn"]);
  expect((await db().invocation.findFirst({ where: { id: invocationId } }))?.status).toBe("succeeded");
  expect(w.bodies()).toHaveLength(2);
  expect(await db().blob.count({ where: { workspaceId: w.owner.workspaceId } })).toBe(1);
  if (outage === READ_ONLY) await requireReady();
});

test("readiness fails until a write succeeds, however long ago one failed", async () => {
  vi.mocked(hadStorageFaultJustNow).mockReturnValue(false);
  onTestFinished(() => void vi.mocked(hadStorageFaultJustNow).mockReset());
  await requireReady();
  await pool().query(FULL_DISK.begin);
  try {
    await expect(pool().query(`INSERT INTO "Event" (seq) VALUES (0)`)).rejects.toMatchObject({ code: "53100" });
    for (let check = 0; check < 2; check++) await expect(requireReady()).rejects.toThrow("Its disk is full");
  } finally {
    await pool().query(FULL_DISK.end);
  }
  await requireReady();
  expect(await db().event.count({ where: { workspaceId: "" } })).toBe(0);
});

test("the clock and new ids follow the database, whatever the machine's clock does", async () => {
  const databaseNow = async () => (await pool().query("SELECT clock_timestamp() AS now")).rows[0].now.getTime();
  const HOUR = 3_600_000;
  onTestFinished(() => void vi.useRealTimers());
  const ids: string[] = [newId("run")];
  for (const step of [HOUR, -2 * HOUR]) {
    vi.useFakeTimers({ toFake: ["Date"], now: Date.now() + step });
    expect(Math.abs(clock.now() - (await databaseNow()))).toBeLessThan(HOUR / 10);
    ids.push(...Array.from({ length: 5000 }, () => newId("run")));
    vi.useRealTimers();
  }
  expect(ids.toSorted()).toEqual(ids);

  // As if this machine's clock had been wrong from the start. The next connection puts it right.
  const ahead = { query: async () => ({ rows: [{ ms: (await databaseNow()) + HOUR }] }) };
  await readDatabaseClock(ahead as never);
  expect(clock.now() - Date.now()).toBeGreaterThan(HOUR / 2);
  await (await connect(databaseUrl())).end();
  expect(Math.abs(clock.now() - (await databaseNow()))).toBeLessThan(HOUR / 10);
});
