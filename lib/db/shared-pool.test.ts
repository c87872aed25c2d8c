import { setImmediate } from "node:timers/promises";
import { expect, onTestFinished, test, vi } from "vitest";
import { useDatabase } from "@/testing/database";
import { inShareOf } from "@/lib/base/fair-share";
import { CONNECTION_WAIT_MS } from "@/lib/base/limits/operations";
import { keepLease } from "@/lib/engine/lease";
import { db } from "./client";
import { withConnection } from "./connect";
import { databaseUrl, pool } from "./pool";

useDatabase();

test("a workspace's slow queries take what is idle, and leave a neighbour a connection", async () => {
  await withConnection(databaseUrl(), async (blocker) => {
    await blocker.query("SELECT pg_advisory_lock(1)");
    const blocked = async () =>
      (await blocker.query("SELECT FROM pg_locks WHERE NOT granted AND pg_backend_pid() = ANY (pg_blocking_pids(pid))"))
        .rowCount;
    const flood = (workspace: string) =>
      inShareOf(workspace, () =>
        Promise.all(Array.from({ length: 30 }, () => db().$executeRaw`SELECT pg_advisory_xact_lock_shared(1)`)),
      );
    const floods = [flood("first")];
    await vi.waitUntil(async () => (await blocked()) === 8, 10_000);
    floods.push(flood("second"));
    await vi.waitUntil(async () => (await blocked()) === 9, 10_000);
    expect(await inShareOf("neighbour", async () => await db().workspace.count())).toBe(0);
    expect(await blocked()).toBe(9);
    await blocker.query("SELECT pg_advisory_unlock(1)");
    expect((await Promise.all(floods)).flat()).toHaveLength(60);
  });
});

test("a free connection goes to the workspace that holds the fewest, and leases need none", async () => {
  const take = (workspace: string) => inShareOf(workspace, () => pool().connect());
  const held = await Promise.all([...Array<string>(8).fill("busy"), "second", "third"].map(take));
  const served: string[] = [];
  const waiting = ["busy", "busy", "quiet"].map(async (workspace) => {
    const client = await take(workspace);
    served.push(workspace);
    return client;
  });

  // Its holder hears that the run is gone only from a renewal.
  const heard = Promise.withResolvers<void>();
  const lease = { runId: "gone", workspaceId: "busy", epoch: 1, pokes: 0, position: 1, seq: 1, authorityVersion: 1 };
  onTestFinished(keepLease(lease, heard.resolve));
  await heard.promise;

  held.shift()?.release();
  await waiting[2];
  expect(served).toEqual(["quiet"]);
  for (const client of held) client.release();
  for (const client of await Promise.all(waiting)) client.release();
});

test("a transaction waits for a connection as long as a query does", async () => {
  await db().workspace.count();
  const held = await inShareOf("busy", () => Promise.all(Array.from({ length: 8 }, () => pool().connect())));
  const timers = vi.spyOn(globalThis, "setTimeout");
  onTestFinished(() => timers.mockRestore());
  const counting = inShareOf("busy", async () => await db().$transaction((tx) => tx.workspace.count()));
  // The queue's timer, and Prisma's own.
  while (timers.mock.calls.filter(([, ms]) => ms === CONNECTION_WAIT_MS).length === 0) await setImmediate();
  await setImmediate();
  const waits = timers.mock.calls.map(([, ms]) => ms ?? 0);
  for (const client of held) client.release();
  expect(await counting).toBe(0);
  expect(waits).toContain(2 * CONNECTION_WAIT_MS);
});

test("a query that fails gives its connection back", async () => {
  for (let i = 0; i < 12; i++) await expect(pool().query("SELECT 1 / 0")).rejects.toThrow(/division/);
});
