import { createContext, Script } from "node:vm";
import { processWide } from "./process-wide";

const RUN = new Script("work()");
const context = processWide("time-limit", () => createContext({}));

const MOST_TRIES = 3;
/** Work that had less of its time than this on a processor was held up, and was not slow. */
const FAIR_SHARE = 0.1;

/** Unlike a clock, it stands still while the machine is busy with something else. */
export function cpuMs(): number {
  const { user, system } = process.threadCpuUsage();
  return (user + system) / 1000;
}

/**
 * Throws if synchronous work takes too long. It is cut off anywhere, so what it was changing must not be used again.
 * It starts afresh if the time passed while the process stood still.
 */
export function withinTimeLimit<Result>(work: () => Result, timeout: number): Result {
  for (let tries = 1; ; tries++) {
    const start = cpuMs();
    context.work = work;
    try {
      // Only a script can be stopped from outside while it runs.
      return RUN.runInContext(context, { timeout }) as Result;
    } catch (error) {
      const timedOut = (error as { code?: string } | undefined)?.code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
      if (!timedOut || tries === MOST_TRIES || cpuMs() - start >= timeout * FAIR_SHARE) throw error;
    } finally {
      context.work = undefined;
    }
  }
}

/** A time limit for each piece of work, and one for all that follow each other without a pause. */
export class TimeLimit {
  readonly #eachMs: number;
  readonly #togetherMs: number;
  #spentMs = 0;

  constructor(eachMs: number, togetherMs: number) {
    this.#eachMs = eachMs;
    this.#togetherMs = togetherMs;
  }

  run<Result>(work: () => Result): Result {
    return this.#spend((left) => withinTimeLimit(work, Math.min(left, this.#eachMs)));
  }

  /** For work that is known to end soon, and would cost less than the thread that watches it. It still adds up. */
  runSmall<Result>(work: () => Result): Result {
    return this.#spend(work);
  }

  #spend<Result>(work: (leftMs: number) => Result): Result {
    const left = Math.floor(this.#togetherMs - this.#spentMs);
    if (left < 1) throw new Error("No time is left.");
    if (this.#spentMs === 0) queueMicrotask(() => (this.#spentMs = 0));
    const start = cpuMs();
    try {
      return work(left);
    } finally {
      this.#spentMs += cpuMs() - start;
    }
  }
}
