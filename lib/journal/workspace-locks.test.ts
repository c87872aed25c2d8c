import { expect, onTestFinished, test, vi } from "vitest";
import { lockCounters } from "@/testing/counters";
import { useWorld, type World } from "@/testing/world";
import { WHOLE_WORKSPACE } from "@/lib/budgets/scope";
import { pool } from "@/lib/db/pool";
import { actOnRun } from "@/lib/engine/act-on-run";
import { changeWorkspace } from "./change-workspace";

const scene = useWorld();

const waitingInDatabase = async () =>
  (
    await pool().query(
      `SELECT FROM pg_locks JOIN pg_database d ON d.oid = database WHERE NOT granted AND datname = current_database()`,
    )
  ).rowCount;

/** Holds a lock from when `held` is called until the returned function is. */
async function holding(take: (held: () => Promise<void>) => Promise<unknown>) {
  const [taken, freed] = [Promise.withResolvers<void>(), Promise.withResolvers<void>()];
  onTestFinished(() => freed.resolve());
  const done = take(() => (taken.resolve(), freed.promise));
  await taken.promise;
  return () => (freed.resolve(), done);
}

const holdCounters = (w: World, runId: string) =>
  holding((held) => actOnRun(w.owner, runId, (_unit, { transaction }) => lockCounters(w, transaction).then(held)));

const drawOnBudget = (w: World, runId: string, deciding = () => {}) =>
  actOnRun(w.owner, runId, (unit) => {
    deciding();
    unit.reservedUsd = 0;
    unit.budgetNeeds.push({ budget: WHOLE_WORKSPACE, most: 1 });
  });

test("whoever waits for a change holds no connection, and goes on when it ends", async () => {
  const [w, neighbour] = [await scene(), await scene()];
  const run = await w.play();
  const free = await holding((held) => changeWorkspace(w.owner.workspaceId, held));
  let finished = 0;
  const waiting = Array.from({ length: 12 }, () => [
    w.start(w.model.script("Done.")),
    drawOnBudget(w, run.id),
    changeWorkspace(w.owner.workspaceId, async () => undefined),
  ]).flatMap((all) => all.map((each) => each.then(() => finished++)));
  expect((await neighbour.play()).status).toBe("completed");
  expect([finished, await waitingInDatabase()]).toEqual([0, 0]);
  await free();
  expect(await Promise.all(waiting)).toHaveLength(36);
});

test("commits that wait for the counters share one connection", async () => {
  const w = await scene();
  const run = await w.play();
  const free = await holdCounters(w, run.id);
  const [asked, served] = [new Set(), new Set()];
  const waiting = Array.from({ length: 30 }, (_, i) =>
    drawOnBudget(w, run.id, () => asked.add(i)).then(() => served.add(i)),
  );
  await vi.waitUntil(() => asked.size === 30, 10_000);
  expect([await vi.waitUntil(waitingInDatabase, { timeout: 10_000, interval: 5 }), served.size]).toEqual([1, 0]);
  await free();
  await Promise.all(waiting);
});

test("a change waits only for the commits that were under way", async () => {
  const w = await scene();
  const run = await w.play();
  const free = await holdCounters(w, run.id);
  const change = changeWorkspace(w.owner.workspaceId, ({ tx }) => tx.run.count({ where: { id: { gt: run.id } } }));
  await vi.waitUntil(waitingInDatabase, { timeout: 10_000, interval: 5 });
  const later = w.start(w.model.script("Done."));
  await w.get(run);
  await free();
  expect(await change).toBe(0);
  await later;
});
