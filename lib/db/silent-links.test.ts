import { Socket } from "node:net";
import { finished } from "node:stream/promises";
import { from as copyFrom } from "pg-copy-streams";
import { expect, onTestFinished, test, vi } from "vitest";
import { startDatabaseRelay } from "@/testing/database-relay";
import { call } from "@/testing/model-server";
import { drain, rule, useWorld } from "@/testing/world";
import { connect, withConnection } from "./connect";
import { closeJobs, enqueue } from "./jobs";
import { closeLive, subscribe } from "./live";
import { closePool, databaseUrl, pool } from "./pool";
import { cutSilentLinks } from "./silent-links";
import type { WatchedClient } from "./watched-client";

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

async function watched(url = databaseUrl()) {
  const client = (await connect(url)) as WatchedClient;
  onTestFinished(() => client.end());
  return client;
}

function afterSilence(client: WatchedClient) {
  for (let tick = 0; tick < 6; tick++) client.observe();
  return client.asSuspect();
}

test("a backend that a pooler has handed on to another client is not ended", async () => {
  const client = await watched();
  const { rows } = await client.query("SHOW application_name");
  await client.query("DISCARD ALL");
  const socket = new Socket().on("error", () => undefined);
  await cutSilentLinks(databaseUrl(), [{ name: rows[0].application_name, socket, bytesRead: 0, overdue: true }]);
  expect(socket.destroyed).toBe(true);
  await client.query("SELECT");
});

test("a long statement is left alone under a role that cannot see its own backend", async () => {
  const url = new URL(databaseUrl());
  url.searchParams.set("options", "-c role=pg_read_all_data");
  const [locker, client] = [await watched(), await watched(url.href)];
  await locker.query("SELECT pg_advisory_lock(2)");
  const waiting = client.query("SELECT pg_advisory_lock(2)");
  const waiters = async () =>
    (await locker.query("SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"))
      .rowCount;
  await expect.poll(waiters, { timeout: 30_000 }).toBe(1);
  const suspects = afterSilence(client);
  expect(suspects).toMatchObject([{ overdue: true }]);
  await cutSilentLinks(url.href, suspects);
  await locker.query("SELECT pg_advisory_unlock(2)");
  await waiting;
});

test("a COPY that waits for its own input is not suspected", async () => {
  const client = await watched();
  await client.query("CREATE TEMP TABLE copied (line text)");
  const copy = client.query(copyFrom("COPY copied FROM STDIN"));
  await new Promise((resolve) => copy.write("first\n", resolve));
  expect(afterSilence(client).filter(({ overdue }) => overdue)).toEqual([]);
  await finished(copy.end("last\n"));
  expect(copy.rowCount).toBe(2);
});
