import { createContext, Script } from "node:vm";
import { processWide } from "./process-wide";

const RUN = new Script("work()");
const context = processWide("time-limit", () => createContext({}));

/** Throws if synchronous work takes too long. It is cut off anywhere, so what it was changing must not be used again. */
export function withinTimeLimit<Result>(work: () => Result, timeout: number): Result {
  context.work = work;
  try {
    // Only a script can be stopped from outside while it runs.
    return RUN.runInContext(context, { timeout }) as Result;
  } finally {
    context.work = undefined;
  }
}

/** Unlike a clock, it stands still while the machine is busy with something else. */
export function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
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
    return this.#spend(
      () => performance.now(),
      (left) => withinTimeLimit(work, Math.min(left, this.#eachMs)),
    );
  }

  /** For work that is known to end soon, and would cost less than the thread that watches it. It still adds up. */
  runSmall<Result>(work: () => Result): Result {
    return this.#spend(cpuMs, work);
  }

  #spend<Result>(now: () => number, work: (leftMs: number) => Result): Result {
    const left = Math.floor(this.#togetherMs - this.#spentMs);
    if (left < 1) throw new Error("No time is left.");
    if (this.#spentMs === 0) queueMicrotask(() => (this.#spentMs = 0));
    const start = now();
    try {
      return work(left);
    } finally {
      this.#spentMs += now() - start;
    }
  }
}
