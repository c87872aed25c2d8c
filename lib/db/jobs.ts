import type pg from "pg";
import type { PgBoss, QueueOptions } from "pg-boss";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import type { Transaction } from "./client";
import { databaseTime } from "./database-clock";
import { databaseUrl } from "./pool";
import { WatchedClient } from "./watched-client";

/** How long a stopping worker lets background jobs finish. Those that do not are tried again. */
const JOB_DRAIN_MS = 10_000;

/** Background work other than runs. A job is delivered at least once, so running it twice must be harmless. */
export interface Job<Data extends object = Record<string, never>> {
  /** Stored with queued jobs, so it never changes. */
  name: string;
  /** Also runs on this UTC schedule, with no data, on one worker at a time. */
  cron?: string;
  /** Further attempts after `run` throws or its worker dies, each after twice the wait. Default: 3. */
  retries?: number;
  /** Default: 5. */
  firstRetrySeconds?: number;
  /** Default: 900. */
  timeoutSeconds?: number;
  /** How many each worker runs at once. Default: 1. */
  concurrency?: number;
  run(data: Data, attempt: { signal: AbortSignal; last: boolean }): Promise<unknown>;
}

export interface EnqueueOptions {
  /** The job exists only if this transaction commits. */
  tx?: Transaction;
  /** The same, for the transaction of a plain connection. */
  client?: pg.ClientBase;
  delaySeconds?: number;
}

const DEFAULT_RETRIES = 3;
const HEARTBEAT_SECONDS = 30;
/** A new job wakes a worker at once. Polling finds the delayed ones and the retries. */
const POLL_SECONDS = 5;
const KEEP_FINISHED_SECONDS = 3600;

interface Queues {
  boss: Promise<PgBoss>;
  created: Set<string>;
}

const held = processWide<{ queues?: Queues }>("jobs", () => ({}));

/** pg-boss has a small pool of its own, so a transaction that enqueues never waits for the pool that it came from. */
async function startBoss(works: boolean): Promise<PgBoss> {
  const { PgBoss, systemClock } = await import("pg-boss");
  const boss = new PgBoss({
    // It passes its options on to its pool. The connection on which it listens has a heartbeat of its own.
    ...{ Client: WatchedClient },
    connectionString: databaseUrl(),
    clock: { ...systemClock, now: () => Math.floor(databaseTime()) },
    max: works ? 3 : 1,
    supervise: works,
    schedule: works,
    useListenNotify: works,
    registerInstance: false,
    flowIntervalSeconds: 3600,
  });
  boss.on("error", (err) => log.warn({ err }, "The job queue met an error"));
  return boss.start();
}

async function queueFor(job: Job<never>, works = false): Promise<PgBoss> {
  const queues = (held.queues ??= { boss: startBoss(works), created: new Set<string>() });
  const boss = await queues.boss.catch((error: unknown) => {
    held.queues = undefined;
    throw error;
  });
  if (!queues.created.has(job.name)) {
    // A periodic job that overruns has at most one more waiting behind it.
    const policy = job.cron ? "stately" : "standard";
    await boss.createQueue(job.name, { policy, notify: true, heartbeatSeconds: HEARTBEAT_SECONDS });
    queues.created.add(job.name);
  }
  return boss;
}

function termsOf(job: Job<never>): QueueOptions {
  return {
    retryLimit: job.retries ?? DEFAULT_RETRIES,
    retryDelay: job.firstRetrySeconds ?? 5,
    retryBackoff: true,
    expireInSeconds: job.timeoutSeconds ?? 900,
    deleteAfterSeconds: KEEP_FINISHED_SECONDS,
  };
}

export async function enqueue<Data extends object>(
  job: Job<Data>,
  data: Data,
  { tx, client, delaySeconds }: EnqueueOptions = {},
): Promise<void> {
  const boss = await queueFor(job);
  const { fromPrisma } = await import("pg-boss");
  await boss.send(job.name, data, {
    ...termsOf(job),
    ...(delaySeconds && { startAfter: delaySeconds }),
    ...(tx && { db: fromPrisma(tx) }),
    ...(client && { db: { executeSql: (text, values) => client.query(text, values) } }),
  });
}

/** Works on these jobs until `closeJobs`. Call it before this process enqueues any. */
export async function workOn(jobs: Job<never>[]): Promise<void> {
  for (const job of jobs) {
    const boss = await queueFor(job, true);
    if (job.cron) await boss.schedule(job.name, job.cron, {}, termsOf(job));
    const options = {
      localConcurrency: job.concurrency ?? 1,
      pollingIntervalSeconds: POLL_SECONDS,
      notifyPollingIntervalSeconds: POLL_SECONDS,
    };
    const workerId = await boss.work<never>(job.name, options, async (batch) => {
      for (const { data, signal, retryCount } of batch) {
        try {
          await job.run(data, { signal, last: retryCount >= (job.retries ?? DEFAULT_RETRIES) });
        } catch (err) {
          log.warn({ err, job: job.name, attempt: retryCount + 1 }, "A background job failed");
          // pg-boss stores what is thrown, and an SDK's error can carry headers and prompts.
          throw new Error("See the worker's log.");
        } finally {
          // Otherwise the worker would sleep between the jobs of a backlog.
          boss.notifyWorker(workerId);
        }
      }
    });
  }
}

/** Lets running jobs finish for a while, then disconnects. */
export async function closeJobs(): Promise<void> {
  const open = held.queues;
  const boss = await open?.boss.catch(() => undefined);
  await boss?.stop({ timeout: JOB_DRAIN_MS });
  held.queues = undefined;
}
