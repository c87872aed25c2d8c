/** Ten runs that each read 16 results of 9 MB in one turn, on one worker with a heap of 512 MB. */
import { setTimeout as sleep } from "node:timers/promises";
import { call } from "@/testing/model-server";
import { deploy } from "../support/deployment";
import { aim, say, usageOf } from "../support/measure";
import { countRuns, setStage } from "../support/stage";

const RUNS = Number(process.env.RUNS ?? 10);
const READS = Number(process.env.READS ?? 16);

await using deployment = await deploy({ webs: 1, workers: 0 });
const worker = await deployment.add(["worker"], /A worker is ready/, { NODE_OPTIONS: "--max-old-space-size=512" });
const calls = Array.from({ length: READS }, (_, i) => call("shop.get_order", { order: `${i}` }, `call_${i}`));
await using stage = await setStage(deployment, (_, { results }) => (results.length > 0 ? "done" : { calls }));
const body = "Lorem ipsum dolor sit amet. ".repeat(321_000);
stage.shop.on("/orders", () => ({ body }));

const start = performance.now();
for (let i = 0; i < RUNS; i++) await deployment.api.start(`Job ${i}.`);
let megabytes = 0;
while (deployment.isAlive(worker) && (await countRuns(deployment, ["queued", "running"])) > 0) {
  megabytes = Math.max(megabytes, usageOf(worker).megabytes);
  await sleep(250);
}
const [read] = await deployment.sql<{ count: number }>(
  `SELECT count(*)::int FROM "Invocation" WHERE status = 'succeeded' AND attempts = 1`,
);
say(`${read?.count} results in ${((performance.now() - start) / 1000).toFixed(0)} s`);
say(`The worker held at most ${megabytes.toFixed(0)} MB, heap and buffers together`);
aim("the worker lives", deployment.isAlive(worker));
aim("every read succeeds at its first attempt", read?.count === RUNS * READS);
aim("every run completes", (await countRuns(deployment, ["completed"])) === RUNS);
