import { constants } from "node:os";
import { STOP_GRACE_MS } from "@/lib/base/limits/operations";
import { STOP_SIGNALS } from "@/lib/base/shutdown";

export interface Interruption extends Disposable {
  signal: AbortSignal;
}

let exitCode: number | undefined;

/** The exit code for the signal that interrupted this command, if one did. */
export const interruptedWith = (): number | undefined => exitCode;

/** Turns the signals that would end a short command into an abort, so that it undoes its work on the way out. */
export function catchInterruption(): Interruption {
  const controller = new AbortController();
  function interrupt(signal: NodeJS.Signals): void {
    exitCode ??= 128 + constants.signals[signal];
    setTimeout(() => process.exit(exitCode), STOP_GRACE_MS).unref();
    controller.abort();
  }
  for (const signal of STOP_SIGNALS) process.on(signal, interrupt);
  return {
    signal: controller.signal,
    [Symbol.dispose](): void {
      for (const signal of STOP_SIGNALS) process.off(signal, interrupt);
    },
  };
}
