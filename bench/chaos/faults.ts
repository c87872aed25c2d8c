import { setTimeout as sleep } from "node:timers/promises";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { Deployment, Member } from "../support/deployment";
import type { Dice } from "./dice";
import type { Workload } from "./workload";

/** Longer than a takeover may take, so that one which waits for the frozen worker is seen. */
const FREEZE_MS = RUN_LIMITS.leaseMs + 8000;
const CUT_MS = 2000;

async function freeze({ command }: Member): Promise<void> {
  process.kill(-command.pid, "SIGSTOP");
  await sleep(FREEZE_MS);
  process.kill(-command.pid, "SIGCONT");
}

/**
 * Strikes in rounds, each of which holds every fault once, in a seeded order. Faults overlap, but each kind of process
 * has one down at a time, apart from a worker that is killed while another is frozen.
 */
export async function strike(
  deployment: Deployment,
  { runner, link }: Workload,
  { dice, gapMs, goOn, count }: { dice: Dice; gapMs: number; goOn: () => boolean; count: (fault: string) => void },
): Promise<void> {
  const { webs, workers } = deployment;
  for (let round = 0; round === 0 || goOn(); round++) {
    const worker = (offset: number) => workers[(round + offset) % workers.length] as Member;
    // A process refuses to start while the database is away, so those two take turns.
    let line: Promise<unknown> = Promise.resolve();
    const starting: Promise<unknown>[] = [];
    function replace(member: Member): Promise<unknown> {
      const replaced = line.then(() => member.replace());
      starting.push(replaced);
      return replaced;
    }
    const onDatabase = (fault: () => Promise<unknown>) => (line = Promise.all([line, ...starting]).then(fault));
    const faults: Record<string, () => Promise<unknown>> = {
      "worker killed": () => replace(worker(0)),
      "worker frozen": () => freeze(worker(1)),
      "web process killed": () => replace(dice.pick(`web ${round}`, webs)),
      "runner killed": () => replace(runner),
      "runner link cut": () => link.cut(CUT_MS),
      "PostgreSQL restarted": () => onDatabase(() => deployment.restartDatabase(round % 2 ? "clean" : "crash")),
      "database links cut": () =>
        onDatabase(() =>
          deployment.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE backend_type = 'client backend' AND application_name <> 'bench'`),
        ),
    };
    const struck = dice.shuffle(`round ${round}`, Object.keys(faults)).map(async (name, place) => {
      await sleep(gapMs * (place + 0.5 + dice.roll(`${round} ${name}`)));
      count(name);
      await faults[name]?.();
    });
    for (const result of await Promise.allSettled(struck)) if (result.status === "rejected") throw result.reason;
  }
}
