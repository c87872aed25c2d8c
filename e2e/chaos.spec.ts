import { expect, test } from "@playwright/test";
import { runChaos } from "@/bench/chaos/chaos";

test("one round of every fault breaks no guarantee", async () => {
  test.setTimeout(240_000);
  const { breaches, totals } = await runChaos({ seed: 1, runs: 60, webs: 1, workers: 2, gapMs: 600, paceMs: 100 });
  expect(Object.entries(breaches).filter(([, found]) => found.length > 0)).toEqual([]);
  expect(Math.min(totals.effects, totals.votes, totals.messages)).toBeGreaterThan(0);
});
