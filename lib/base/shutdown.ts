import { once, setMaxListeners } from "node:events";
import { processWide } from "./process-wide";

const controller = processWide("shutdown", () => {
  const created = new AbortController();
  setMaxListeners(0, created.signal);
  return created;
});

/** Aborts when this process has been asked to stop. Whatever only waits, such as a long poll, should end then. */
export const shutdownSignal = (): AbortSignal => controller.signal;

export const beginShutdown = (): void => controller.abort();

export const STOP_SIGNALS = ["SIGTERM", "SIGINT", "SIGHUP"] as const;

/** One Ctrl-C arrives several times, since the programs that started this one pass it on. */
const ECHO_MS = 1000;

const drain = processWide("drain", () => ({ calls: 0, forced: new AbortController() }));

/** Aborts at a Ctrl-C while this process is already stopping: a person will not wait for the calls under way. */
export const forcedSignal = (): AbortSignal => drain.forced.signal;

/** Turns the signals that would end the process into `shutdownSignal`, and resolves at the first of them. */
export async function untilShutdown(): Promise<void> {
  for (const signal of STOP_SIGNALS) process.on(signal, beginShutdown);
  if (!controller.signal.aborted) await once(controller.signal, "abort");
  setTimeout(() => process.on("SIGINT", () => drain.forced.abort()), ECHO_MS).unref();
}

/** Counts a tool call as under way until it is disposed of. A stopping process waits for these. */
export function callUnderWay(): Disposable {
  drain.calls++;
  return {
    [Symbol.dispose](): void {
      drain.calls--;
    },
  };
}

export const callsUnderWay = (): number => drain.calls;
