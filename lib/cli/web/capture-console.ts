import { format, stripVTControlCharacters } from "node:util";
import { log } from "@/lib/base/log";

const LEVEL_OF_METHOD = { log: "debug", info: "debug", warn: "warn", error: "error" } as const;

/** Next.js writes to the console, whole errors included. Through the log they are JSON, and carry no request data. */
export function captureConsole(): void {
  for (const method of ["log", "info", "warn", "error"] as const) {
    console[method] = (...args: unknown[]): void => {
      const text = format(...args.filter((arg) => !(arg instanceof Error)));
      log[LEVEL_OF_METHOD[method]]({ err: args.find((arg) => arg instanceof Error) }, stripVTControlCharacters(text));
    };
  }
}
