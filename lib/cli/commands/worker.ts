import { setFlagsFromString } from "node:v8";
import { runInUtc } from "@/lib/base/clock";
import { log } from "@/lib/base/log";
import { beginShutdown, forcedSignal, untilShutdown } from "@/lib/base/shutdown";
import { closeJobs, workOn } from "@/lib/db/jobs";
import { requireMatchingKeys } from "@/lib/db/key-check";
import { closeLive } from "@/lib/db/live";
import { closePool } from "@/lib/db/pool";
import { JOBS, SERVICES } from "../background";
import { clearMark } from "../backup/restored-mark";
import { captureConsole } from "../capture-console";
import { openSession } from "../database-session";
import { exitWhenOverdue } from "../drain";
import { requireMigrated } from "../require-migrated";

export async function worker(): Promise<void> {
  runInUtc();
  // On a large machine, V8 would let the heap grow to four times what is in use before it collects.
  setFlagsFromString("--heap-growing-percent=50");
  const shutdown = untilShutdown();
  const session = await openSession({ embedded: "join" });
  await requireMigrated(session.client);
  await requireMatchingKeys(session.client);
  // Workers that start together may collide, and one is enough.
  await clearMark(session.client).catch(() => undefined);
  session.keepAlive((err) => {
    log.error({ err }, "The worker cannot go on");
    process.exitCode = 1;
    beginShutdown();
  });

  captureConsole();
  const working = workOn(JOBS);
  const services = SERVICES.map((startService) => startService());
  await working;
  log.info("A worker is ready");
  await shutdown;

  exitWhenOverdue();
  forcedSignal().addEventListener("abort", () => process.exit(1));
  session.delayServerStop();
  await Promise.all(services.map((service) => service.stop()));
  await closeJobs();
  await closeLive();
  await closePool();
  await session[Symbol.asyncDispose]();
  // Idle connections to models and tools would keep the process waiting.
  process.exit();
}
