import { setTimeout as sleep } from "node:timers/promises";
import pLimit from "p-limit";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { Member } from "../../support/deployment";
import { type Faults, listenFor, type Scene, until } from "./scene";

/** Longer than a takeover may take, so that one which waits for the frozen worker is seen. */
const FREEZE_MS = RUN_LIMITS.leaseMs + 8000;
const CUT_MS = 2000;
const FULL_MS = 1500;
/** In every fourth round, the database stays full for longer than a lease lasts. */
const LONG_FULL_MS = 15_000;

async function freeze({ command }: Member): Promise<void> {
  process.kill(-command.pid, "SIGSTOP");
  await sleep(FREEZE_MS);
  process.kill(-command.pid, "SIGCONT");
}

async function fillDatabase({ disk, takeovers, provoke }: Scene, ms: number): Promise<boolean> {
  const before = await disk.refusals();
  using _ = takeovers.suspend();
  await disk.setFull(true);
  const refused = await until(
    async () => (await disk.refusals()) > before,
    () => provoke("allowed"),
  );
  await sleep(ms);
  await disk.setFull(false);
  return refused;
}

async function fillRunner({ workload, hosts, provoke }: Scene): Promise<boolean> {
  const refuses = listenFor(workload.runner, "the disk is full");
  hosts.set("runner", { diskFull: true });
  const refused = await until(refuses, () => provoke("shell"));
  await sleep(FULL_MS);
  hosts.set("runner", { diskFull: false });
  return refused;
}

async function haltInApply({ workload, hosts, provoke }: Scene): Promise<boolean> {
  const isHalfway = listenFor(workload.runner, "halfway through an apply");
  hosts.set("runner", { haltInApply: true });
  const halted = await until(isHalfway, () => provoke("copy"));
  hosts.set("runner", { haltInApply: false });
  return halted;
}

/** Faults overlap, but each kind of process has one down at a time, apart from a worker that is killed while another is frozen. */
export function crashes(scene: Scene, round: number, quick: boolean): Faults {
  const { deployment, workload, dice } = scene;
  const { webs, workers } = deployment;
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
  const onRunner = pLimit(1);
  const { runner, links } = workload;
  return {
    "worker killed": () => replace(worker(0)),
    "worker frozen": () => freeze(worker(1)),
    "web process killed": () => replace(dice.pick(`web ${round}`, webs)),
    "runner killed": () => onRunner(() => replace(runner)),
    "runner link cut": () => links.runner.cut(CUT_MS),
    "runner's disk full": () => onRunner(() => fillRunner(scene)),
    "PostgreSQL restarted": () => onDatabase(() => deployment.restartDatabase(round % 2 ? "clean" : "crash")),
    "database's disk full": () => onDatabase(() => fillDatabase(scene, round % 4 === 2 ? LONG_FULL_MS : FULL_MS)),
    "database links cut": () =>
      onDatabase(() =>
        deployment.sql(`SELECT pg_terminate_backend(pid) FROM pg_stat_activity
            WHERE backend_type = 'client backend' AND application_name <> 'bench'`),
      ),
    ...(!quick && {
      "runner killed halfway through an apply": () =>
        onRunner(async () => {
          const halted = await haltInApply(scene);
          await replace(runner);
          return halted;
        }),
    }),
  };
}
