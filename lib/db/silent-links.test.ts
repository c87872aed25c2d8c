import { expect, onTestFinished, test, vi } from "vitest";
import { startDatabaseRelay } from "@/testing/database-relay";
import { call } from "@/testing/model-server";
import { drain, rule, useWorld } from "@/testing/world";
import { connect, withConnection } from "./connect";
import { closeJobs, enqueue } from "./jobs";
import { closeLive, subscribe } from "./live";
import { closePool, databaseUrl, pool } from "./pool";

const scene = useWorld();
const job = { name: "nothing", run: () => Promise.resolve() };

test("links that go silent are replaced together, and a long statement is left alone", async () => {
  const direct = databaseUrl();
  const relay = await startDatabaseRelay(direct);
  await closePool();
  vi.stubEnv("DATABASE_URL", relay.url);
  onTestFinished(async () => {
    await Promise.all([closeJobs(), closeLive()]);
    await closePool();
    vi.unstubAllEnvs();
    relay.close();
  });
  const w = await scene({ rules: [rule("allow", "*")] });
  const heard = vi.fn();
  onTestFinished(subscribe("runner:any", heard));
  await enqueue(job, {});
  await Promise.all(Array.from({ length: 8 }, () => pool().query("SELECT pg_sleep(0.01)")));
  const locker = await connect(relay.url);
  await locker.query("SELECT pg_advisory_lock(1)");
  const release = w.shop.hold("/refunds");
  const refunds = ["1", "2"].map((order) => call("shop.refund", { order, amount: 1 }));
  const run = await w.start(w.model.script(...refunds));
  const working = drain();
  await w.shop.arrived("/refunds");

  // The commit of the first refund's evidence reaches the server, and its answer is lost.
  relay.silence("answers");
  release();
  const queued = enqueue(job, {}).catch((error: Error) => error.message);
  // This waits, without a word from the server, for as long as the lock of a silent link lasts.
  await withConnection(direct, (client) => client.query("SELECT pg_advisory_lock(1), pg_sleep(1)"));

  await expect(locker.query("SELECT")).rejects.toThrow();
  expect(await queued).toMatch(/went silent/);
  await enqueue(job, {});
  await working;
  await drain();
  expect([await w.statuses(run), w.bodies().length]).toEqual([["succeeded", "succeeded"], 2]);
  await expect
    .poll(
      async () => {
        await pool().query(`NOTIFY reins, '["other",0,["runner:any",{}]]'`);
        return heard.mock.calls.length;
      },
      { timeout: 30_000 },
    )
    .toBeGreaterThan(0);
});
