import { expect, test } from "vitest";
import { drain, loseLeases, useWorld } from "@/testing/world";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { startRun } from "@/lib/runs/actions/start-run";
import { claimDueRuns } from "./lease";
import { advanceAfterRequest } from "./loop/worker";
import type { Woken } from "./wake";

const scene = useWorld();

test("a run that its web process will advance is kept from workers, unless that process dies", async () => {
  const w = await scene();
  const woken: Woken[] = [];
  const scheduler = (it: Woken) => void woken.push(it);
  const start = (answer: string) =>
    startRun({ ...w.owner, scheduler }, { agent: "main", input: w.model.script(answer) });
  const [kept, orphan] = [await start("One."), await start("Two.")];
  expect(await claimDueRuns(10)).toEqual([]);
  await advanceAfterRequest(woken[0]!, scheduler);
  expect(await w.get(kept)).toMatchObject({ status: "completed", output: "One." });

  await loseLeases();
  await drain();
  expect(await w.get(orphan)).toMatchObject({ status: "completed", output: "Two." });
});

test("a burst gives one web process no more runs than its limit and workers the rest, and leaves a neighbour room", async () => {
  const w = await scene();
  const { promise: released, resolve: release } = Promise.withResolvers<string>();
  const input = w.model.always(() => released);
  const slices: Promise<void>[] = [];
  const scheduler = (it: Woken): void => void slices.push(advanceAfterRequest(it, scheduler));
  const burst = Array.from({ length: RUN_LIMITS.runsPerWebProcess + 10 }, () =>
    startRun({ ...w.owner, scheduler }, { agent: "main", input }),
  );
  await Promise.all(burst);
  expect(await claimDueRuns(100)).toHaveLength(10);
  const neighbour = await scene();
  const run = await startRun(
    { ...neighbour.owner, scheduler },
    { agent: "main", input: neighbour.model.script("Hi.") },
  );
  await slices.at(-1);
  expect((await neighbour.get(run)).status).toBe("completed");
  release("Done.");
  await Promise.all(slices);
});
