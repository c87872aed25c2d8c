import { expect, onTestFinished, test, vi } from "vitest";
import { useWorld, type World } from "@/testing/world";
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
  holding((held) => actOnRun(w.owner, runId, (_unit, queries) => queries.lock().then(held)));

test("whoever waits for a change holds no connection, and goes on when it ends", async () => {
  const [w, neighbour] = [await scene(), await scene()];
  const run = await w.play();
  const free = await holding((held) => changeWorkspace(w.owner.workspaceId, held));
  let finished = 0;
  const waiting = Array.from({ length: 12 }, () => [
    w.start(w.model.script("Done.")),
    actOnRun(w.owner, run.id, (_unit, queries) => queries.lock().then(() => undefined)),
    changeWorkspace(w.owner.workspaceId, async () => undefined),
  ]).flatMap((all) => all.map((each) => each.then(() => finished++)));
  expect((await neighbour.play()).status).toBe("completed");
  expect([finished, await waitingInDatabase()]).toEqual([0, 0]);
  await free();
  expect(await Promise.all(waiting)).toHaveLength(36);
});

test("commits take the counters in the order in which they asked, and wait without a connection", async () => {
  const w = await scene();
  const run = await w.play();
  const free = await holdCounters(w, run.id);
  const [asked, served]: [number[], number[]] = [[], []];
  const waiting = Array.from({ length: 15 }, (_, i) =>
    actOnRun(w.owner, run.id, async (_unit, queries) => {
      asked.push(i);
      await queries.lock();
      served.push(i);
    }),
  );
  await vi.waitUntil(() => asked.length === 15, 10_000);
  expect([served, await waitingInDatabase()]).toEqual([[], 0]);
  await free();
  await Promise.all(waiting);
  expect(served).toEqual(asked);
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
