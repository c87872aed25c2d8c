import { type ChildProcess, spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "@/lib/base/errors";
import { MAX_FAILED_STARTS, RESTART_DELAY_MS, STOP_GRACE_MS } from "@/lib/base/limits/operations";
import { log } from "@/lib/base/log";
import { forcedSignal } from "@/lib/base/shutdown";

/** A process that ends sooner than this after starting has failed to start. */
const STABLE_AFTER_MS = 30_000;
/** Enough for a runner to end its commands. */
const FORCED_STOP_MS = 5_000;

export interface NodeProcess {
  name: string;
  /** Node's arguments. */
  args: string[];
  env: NodeJS.ProcessEnv;
}

/** Keeps a process running until `stop` aborts and it has ended. Rejects if it keeps failing to start. */
export async function supervise({ name, args, env }: NodeProcess, stop: AbortSignal): Promise<void> {
  let failedStarts = 0;
  while (!stop.aborted) {
    const started = performance.now();
    // The channel is how the child learns that the launcher was killed: see `followParent`.
    const child = spawn(process.execPath, args, { env, stdio: ["ignore", "inherit", "inherit", "ipc"] });
    log.debug({ process: name, childPid: child.pid }, "A process was started");
    const ending = await untilEnded(child, stop);
    failedStarts = performance.now() - started < STABLE_AFTER_MS ? failedStarts + 1 : 0;
    if (failedStarts >= MAX_FAILED_STARTS) {
      throw new AppError("unavailable", `The ${name} process keeps ending (${ending}). Its output is above.`);
    }
    // Ctrl-C reaches the children too, and one of them may end before the launcher has heard of it.
    await sleep(RESTART_DELAY_MS * 2 ** failedStarts, undefined, { signal: stop }).catch(() => undefined);
    if (!stop.aborted) log.error({ process: name, ending }, "A process ended, and is being started again");
  }
}

function untilEnded(child: ChildProcess, stop: AbortSignal): Promise<string> {
  const killAfter = (ms: number): NodeJS.Timeout => setTimeout(() => child.kill("SIGKILL"), ms).unref();
  function terminate(): void {
    child.kill("SIGTERM");
    const overdue = killAfter(STOP_GRACE_MS);
    // It keeps saying so while it has calls under way: see `exitWhenOverdue`.
    child.on("message", () => overdue.refresh());
    forcedSignal().addEventListener("abort", () => {
      child.kill("SIGINT");
      killAfter(FORCED_STOP_MS);
    });
  }
  stop.addEventListener("abort", terminate);
  return new Promise<string>((resolve) => {
    child.on("error", (error) => resolve(error.message));
    child.on("exit", (code, signal) => resolve(signal ?? `exit code ${code}`));
  }).finally(() => stop.removeEventListener("abort", terminate));
}
