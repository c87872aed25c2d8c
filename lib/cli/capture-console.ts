import { format, stripVTControlCharacters } from "node:util";
import { log } from "@/lib/base/log";

const LEVEL_OF_METHOD = { log: "debug", info: "debug", warn: "warn", error: "error" } as const;

/** Node and libraries write to the console, whole errors included. In the log they are JSON, with no request data. */
export function captureConsole(): void {
  process.removeAllListeners("warning").on("warning", ({ name, message }) => log.warn(`${name}: ${message}`));
  for (const method of ["log", "info", "warn", "error"] as const) {
    console[method] = (...args: unknown[]): void => {
      const text = format(...args.filter((arg) => !(arg instanceof Error)));
      log[LEVEL_OF_METHOD[method]]({ err: args.find((arg) => arg instanceof Error) }, stripVTControlCharacters(text));
    };
  }
}
