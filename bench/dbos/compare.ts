/** One agent loop on Reins and on DBOS, by turns, on one PostgreSQL server with `fsync` on. A step is a turn and its call. */
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { openCluster } from "@/lib/cli/postgres/cluster";
import { urlOfDatabase, withConnection } from "@/lib/db/connect";
import { aim, quantile, times } from "../support/measure";
import { type Engine, startDbos, startReins } from "./engines";
import { startWorld } from "./world";

const SAMPLES = 5;
/** Lets writes that follow a run's end arrive, and a waiting run fall asleep. */
const SETTLE_MS = 200;

await using stack = new AsyncDisposableStack();
const folder = mkdtempSync(join(tmpdir(), "reins-bench-"));
stack.defer(() => rmSync(folder, { recursive: true, force: true, maxRetries: 5 }));
const cluster = await openCluster(folder);
const server = await cluster.start();
stack.defer(() => cluster.stop());
const world = stack.use(await startWorld());

async function newDatabase(name: string) {
  await withConnection(server, (client) => client.query(`CREATE DATABASE ${name}`));
  return urlOfDatabase(server, name);
}

const reins = stack.use(await startReins(await newDatabase("on_reins"), world));
const dbos = stack.use(await startDbos(await newDatabase("on_dbos"), world));

async function msPerStep(engine: Engine, runs: number, steps: number, resultBytes?: number) {
  const jobs = times(runs).map(() => world.newJob(steps, resultBytes));
  const ms = await engine.run(jobs);
  return ms / jobs.flatMap((job) => world.effectTimes(job)).length;
}

async function approvalMs(engine: Engine) {
  const samples: number[] = [];
  for (const job of times(SAMPLES).map(() => world.newJob(1))) {
    await engine.ask(job);
    await sleep(SETTLE_MS);
    const votedAt = await engine.approve(job);
    const ms = (world.effectTimes(job)[0] as number) - votedAt;
    if (ms < 0) throw new Error("A call was made before its approval.");
    samples.push(ms);
  }
  return quantile(samples, 0.5);
}

/** The stored size of every value in the database, without indexes and dead rows. */
function bytesIn({ databaseUrl }: Engine) {
  return withConnection(databaseUrl, async (client) => {
    const { rows: sums } = await client.query<{ text: string }>(`
      SELECT format('SELECT coalesce(sum(pg_column_size(%I)), 0)::float8 AS bytes FROM %s', attname, attrelid::regclass) AS text
      FROM pg_attribute JOIN pg_stat_user_tables ON relid = attrelid JOIN pg_class ON pg_class.oid = relid
      WHERE attnum > 0 AND NOT attisdropped AND relkind = 'r'`);
    const { rows } = await client.query<{ bytes: number }>(sums.map(({ text }) => text).join(" UNION ALL "));
    return rows.reduce((all, { bytes }) => all + bytes, 0);
  });
}

async function kilobytesKept(engine: Engine) {
  const before = await bytesIn(engine);
  await msPerStep(engine, 1, 200, 1024);
  await sleep(SETTLE_MS);
  return ((await bytesIn(engine)) - before) / 1024;
}

async function compare(what: string, [bound, ratio]: ["at most" | "at least", number], measure: typeof approvalMs) {
  const samples = new Map([reins, dbos].map((engine) => [engine, [] as number[]]));
  for (const round of times(SAMPLES))
    for (const engine of round % 2 ? [reins, dbos] : [dbos, reins]) samples.get(engine)?.push(await measure(engine));
  const [ours, theirs] = [...samples.values()].map((values) => quantile(values, 0.5)) as [number, number];
  const figures = `${ours.toFixed(1)} against ${theirs.toFixed(1)}, ${(ours / theirs).toFixed(2)} ×`;
  aim(`${what}: ${figures} (${bound} ${ratio})`, bound === "at most" ? ours <= ratio * theirs : ours >= ratio * theirs);
}

// Opens the connections, and gives the JIT compiler work.
for (const engine of [reins, dbos]) {
  await msPerStep(engine, 10, 2);
  for (const _ of times(40)) await msPerStep(engine, 1, 5);
}
await compare("Milliseconds for a step, in a run of 20", ["at most", 0.75], (engine) => msPerStep(engine, 1, 20));
await compare("Milliseconds from approval to effect", ["at most", 1.5], approvalMs);
await compare(
  "Steps a second, with 50 runs at once",
  ["at least", 1.5],
  async (engine) => 1000 / (await msPerStep(engine, 50, 10)),
);
await compare("Kilobytes kept by 200 steps with 1 KB results", ["at most", 2], kilobytesKept);
