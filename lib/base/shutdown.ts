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

/** Turns the signals that would end the process into `shutdownSignal`, and resolves at the first of them. */
export async function untilShutdown(): Promise<void> {
  for (const signal of ["SIGTERM", "SIGINT", "SIGHUP"]) process.on(signal, beginShutdown);
  if (!controller.signal.aborted) await once(controller.signal, "abort");
}
