import { STOP_GRACE_MS } from "@/lib/base/limits/operations";
import { callsUnderWay } from "@/lib/base/shutdown";

const LOOK_MS = 1000;

/**
 * For a process that has begun to stop: ends it if it is still there `STOP_GRACE_MS` after its last call came back.
 * Each call has a timeout of its own. Until then it tells its launcher that it is not stuck: see `supervise`.
 */
export function exitWhenOverdue(): void {
  const overdue = setTimeout(() => process.exit(1), STOP_GRACE_MS).unref();
  let told = false;
  setInterval(() => {
    const calls = callsUnderWay();
    if (calls === 0) return;
    overdue.refresh();
    if (process.connected) process.send?.("draining", () => undefined);
    if (told) return;
    told = true;
    console.warn(
      `Waiting for ${calls === 1 ? "a call that is" : `${calls} calls that are`} under way. ` +
        "Ctrl-C now stops at once, and leaves the outcome of a change unknown.",
    );
  }, LOOK_MS).unref();
}
