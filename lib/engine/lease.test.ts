import { expect, test, vi } from "vitest";
import { useWorld, type World } from "@/testing/world";
import { clock } from "@/lib/base/clock";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { pool } from "@/lib/db/pool";
import { claimDueRuns } from "./lease";
import { startWorker } from "./loop/worker";

const scene = useWorld();

/** Queues runs one after another, so that each is due later than the last. */
async function queue(w: World, count: number) {
  const ids: string[] = [];
  for (let i = 0; i < count; i++) {
    ids.push((await w.start("Work.")).id);
    clock.advance(1);
  }
  return ids;
}

const claim = async (count: number) => (await claimDueRuns(count)).map(({ runId }) => runId).sort();

test("one workspace's backlog does not hold up another's later run", async () => {
  const [busy, quiet] = [await scene(), await scene()];
  const backlog = await queue(busy, 8);
  const late = await queue(quiet, 1);
  expect(await claim(2)).toEqual([backlog[0], ...late].sort());
  // With nobody else waiting, it may have every free place.
  expect(await claim(10)).toEqual(backlog.slice(1).sort());
});

test("each free place goes to the workspace with the fewest runs in hand", async () => {
  const [busy, quiet] = [await scene(), await scene()];
  const backlog = await queue(busy, 6);
  expect(await claim(3)).toEqual(backlog.slice(0, 3).sort());
  const late = await queue(quiet, 4);
  const order: string[] = [];
  for (let i = 0; i < 5; i++) order.push(...(await claim(1)));
  expect(order).toEqual([...late.slice(0, 3), backlog[3], late[3]]);
});

test("a run is found behind a backlog that is too long to read", async () => {
  const [busy, quiet] = [await scene(), await scene()];
  const [first] = await queue(busy, 1);
  await pool().query(
    `INSERT INTO "Run" SELECT copy.* FROM "Run" r, generate_series(1, 1000) n,
      jsonb_populate_record(r, jsonb_build_object('id', r.id || n)) copy WHERE r.id = $1`,
    [first],
  );
  const late = await queue(quiet, 3);
  expect((await claim(4)).filter((id) => late.includes(id))).toEqual(late.slice(0, 2).sort());
  const last = await claimDueRuns(10, { except: [busy.owner.workspaceId] });
  await pool().query(`UPDATE "Run" SET "wakeAt" = NULL`);
  expect(last.map(({ runId }) => runId)).toEqual(late.slice(2));
});

test("a worker that is full of several workspaces' slow runs still starts a neighbour's", async () => {
  const { runsPerWorker } = RUN_LIMITS;
  Object.assign(RUN_LIMITS, { runsPerWorker: 8 });
  const worker = startWorker();
  Object.assign(RUN_LIMITS, { runsPerWorker });
  const answer = Promise.withResolvers<string>();
  let asked = 0;
  try {
    // The first takes all that is open, and each later one a place in the reserve.
    for (const inHand of [8, 9, 10]) {
      const greedy = await scene();
      const input = greedy.model.always(() => (asked++, answer.promise));
      await Promise.all(Array.from({ length: 10 }, () => greedy.start(input)));
      await vi.waitUntil(() => asked >= inHand, 20_000);
    }
    const neighbour = await scene();
    const run = await neighbour.start(neighbour.model.script("Done."));
    await vi.waitUntil(async () => (await neighbour.get(run)).status === "completed", 20_000);
    expect(asked).toBe(10);
  } finally {
    await worker.stop();
    answer.resolve("Done.");
  }
});
