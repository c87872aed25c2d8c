import { setTimeout as delay } from "node:timers/promises";
import { LOCK_WAIT_MS } from "@/lib/base/limits/operations";
import { processWide } from "@/lib/base/process-wide";
import { BusyError } from "./busy";
import type { LateTransaction, SqlConnection } from "./sql";

// Waiting for a lock happens here, in the process, where it holds no connection. Only the first in a lock's queue asks
// the database, and it gives its connection back between tries.

const FIRST_PAUSE_MS = 2;
const LONGEST_PAUSE_MS = 100;

/** By lock: whoever waits behind its holder, in order. */
const queues = processWide("lockQueues", () => new Map<string, Set<() => void>>());

function waitedTooLong(): BusyError {
  return new BusyError(
    `The workspace is busy with other changes, which did not end within ${LOCK_WAIT_MS / 1000} s. Try again.`,
  );
}

/** Waits for those in this process who asked for the lock earlier. Gives the function that lets the next one on. */
export async function queueFor(lock: string): Promise<() => void> {
  const queue = queues.get(lock) ?? new Set();
  if (queues.has(lock)) {
    const { promise, resolve, reject } = Promise.withResolvers<void>();
    const timer = setTimeout(() => queue.delete(resolve) && reject(waitedTooLong()), LOCK_WAIT_MS);
    queue.add(resolve);
    await promise;
    clearTimeout(timer);
  } else queues.set(lock, queue);
  let left = false;
  return () => {
    if (left) return;
    left = true;
    const [next] = queue;
    if (!next) return void queues.delete(lock);
    queue.delete(next);
    next();
  };
}

/** Repeats `attempt`, with growing pauses, until it gives something. `since` is when the wait began. */
export async function keepTrying<Result>(
  attempt: () => Promise<Result | undefined>,
  since = performance.now(),
): Promise<Result> {
  for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
    const result = await attempt();
    if (result !== undefined) return result;
    if (performance.now() - since > LOCK_WAIT_MS) throw waitedTooLong();
    await delay(pause);
  }
}

/** Begins the transaction with a lock, which `take` tries to get. It must not have begun yet. */
export async function beginWithLock(
  transaction: LateTransaction,
  lock: string,
  take: (connection: SqlConnection) => Promise<boolean>,
): Promise<SqlConnection> {
  if (transaction.current()) throw new Error(`The lock ${lock} must be the first thing in its transaction.`);
  const since = performance.now();
  transaction.onEnd(await queueFor(lock));
  return keepTrying(async () => {
    const connection = await transaction.begin();
    if (await take(connection)) return connection;
    await transaction.undo();
  }, since);
}
