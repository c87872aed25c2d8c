import { setTimeout as sleep } from "node:timers/promises";
import { GATEWAY_LIMITS } from "@/lib/base/limits/gateway";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { messageOf } from "@/lib/base/errors";
import type { Context } from "./jobs/job";
import type { Workload } from "./workload";

/** Unfinished runs and busy clients. With more, no job is started. */
const MOST_OPEN = 120;
/** With nothing ending for this long, what remains is stuck. The longest wait by design is for a client that has gone. */
const STUCK_MS = GATEWAY_LIMITS.collectMs + RUN_LIMITS.gatewayIdleMs + 45_000;
const LOOK_MS = 100;

export type Driver = ReturnType<typeof driverOf>;

/** Starts the jobs, and knows how many are open from one query for all of them. */
export function driverOf({ deployment, dice }: Context, workload: Workload) {
  const { kinds } = workload;
  const clients = new Set<string>();
  const failures: string[] = [];
  let [started, unfinished] = [0, 0];
  let progress = { open: Infinity, at: Date.now() };
  const isStuck = () => Date.now() - progress.at > STUCK_MS;

  function start(kind: string, number: number): void {
    const job = `${kind}-${number}`;
    clients.add(job);
    progress = { open: Infinity, at: Date.now() };
    void workload
      .start(job)
      .catch((error: unknown) => failures.push(`${job} failed: ${messageOf(error)}`))
      .finally(() => clients.delete(job));
  }
  /** Counts unfinished runs, and calls whose outcome waits for a person though their run has ended. */
  async function look(): Promise<void> {
    const [row] = await deployment.sql<{ count: number }>(`SELECT (
      (SELECT count(*) FROM "Run" WHERE "workspaceId" = w.id AND status IN ('queued', 'running', 'waiting')) +
      (SELECT count(*) FROM "Invocation" WHERE "workspaceId" = w.id AND "needsPerson"))::int AS count FROM "Workspace" w`);
    unfinished = row?.count ?? 0;
    const open = unfinished + clients.size;
    if (open < progress.open) progress = { open, at: Date.now() };
  }

  let [planned, extras] = [0, 0];
  return {
    look,
    isStuck,
    /** Jobs beyond the planned ones are numbered from a million, so that the seed alone fixes each planned job. */
    provoke: (kind: string) => start(kind, 1_000_000 + ++extras),
    status: () => ({ started, extras, unfinished, clients: clients.size }),
    /** Deals the kinds like cards, so that each comes once before any comes again. */
    async startAll(count: number, paceMs: number, forMs = Infinity): Promise<void> {
      planned = count;
      for (const end = Date.now() + forMs; started < count && !isStuck() && Date.now() < end; await sleep(paceMs)) {
        if (unfinished + clients.size >= MOST_OPEN) continue;
        start(
          dice.shuffle(`deal ${Math.floor(started / kinds.length)}`, kinds)[started % kinds.length] as string,
          ++started,
        );
      }
    },
    async untilEnded(): Promise<void> {
      for (; !isStuck(); await sleep(LOOK_MS)) {
        if (clients.size + unfinished > 0) continue;
        // The count may be older than the last client's last run.
        await look();
        if (unfinished === 0) return;
      }
    },
    unfinishedJobs: () => [
      ...(started < planned ? [`only ${started} jobs started`] : []),
      ...failures,
      ...[...clients].map((job) => `the client of ${job} still waits`),
    ],
  };
}
