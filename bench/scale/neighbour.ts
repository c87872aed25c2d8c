/** A workspace's short run beside each of another's loads. `npx tsx bench/scale/neighbour.ts NAME...` runs some. */
import { fork } from "node:child_process";
import { once } from "node:events";
import { setTimeout as sleep } from "node:timers/promises";
import { apiOf } from "../support/api";
import { deploy } from "../support/deployment";
import { LOADS } from "../support/loads";
import { aim, quantile, say } from "../support/measure";

const SAMPLES = 5;
const WARM_UPS = 20;
/** Between samples, so that they meet different parts of a load. */
const PAUSE_MS = 400;

const chosen = (process.argv.length > 2 ? process.argv.slice(2) : Object.keys(LOADS)).map((name) => {
  const load = LOADS[name];
  if (!load) throw new Error(`There is no load named ${name}. Choose from: ${Object.keys(LOADS).join(", ")}.`);
  return [name, ...load] as const;
});

await using deployment = await deploy({ webs: 1, workers: 1 });
const { url } = deployment.web;
using neighbour = fork(new URL("../support/short-runs.ts", import.meta.url), [url, deployment.token]);
const failed = new AbortController();
neighbour.once("exit", () => failed.abort());
const answer = async () => (await once(neighbour, "message", { signal: failed.signal }))[0] as number;
await answer();

async function timeRuns(count: number, pauseMs: number): Promise<number[]> {
  const samples: number[] = [];
  while (samples.length < count) {
    await sleep(pauseMs);
    neighbour.send("run");
    samples.push(await answer());
  }
  return samples;
}

async function untilSettled(workspace: string): Promise<void> {
  const busy = `SELECT FROM "Run" WHERE status IN ('queued', 'running')
    AND "workspaceId" = (SELECT id FROM "Workspace" WHERE name = $1) LIMIT 1`;
  while ((await deployment.sql(busy, [workspace])).length > 0) await sleep(100);
}

await timeRuns(WARM_UPS, 0);
for (const [name, what, load] of chosen) {
  const calm = quantile(await timeRuns(SAMPLES, PAUSE_MS), 0.5);
  let samples: number[] = [];
  const failure = await load({
    url,
    api: apiOf([url], await deployment.addWorkspace(name)),
    settled: () => untilSettled(name),
    measure: async () => void (samples = await timeRuns(SAMPLES, PAUSE_MS)),
  }).catch((error: unknown) => String(error));
  // The loads after it are still measured.
  if (failure) {
    aim(`${name} runs to its end, but: ${failure}`, false);
    continue;
  }
  const [median, slowest] = [quantile(samples, 0.5), quantile(samples, 1)];
  const figures = `${calm.toFixed(0)} ms calm, ${median.toFixed(0)} ms beside it, ${slowest.toFixed(0)} ms at most`;
  say(`${name}, ${what}: ${figures}: ${(median / calm).toFixed(1)} ×`);
  aim("within 3 × its calm time", median <= 3 * calm);
}
