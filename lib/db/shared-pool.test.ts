import { expect, onTestFinished, test, vi } from "vitest";
import { useDatabase } from "@/testing/database";
import { inShareOf } from "@/lib/base/fair-share";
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

test("a query that fails gives its connection back", async () => {
  for (let i = 0; i < 12; i++) await expect(pool().query("SELECT 1 / 0")).rejects.toThrow(/division/);
});
