import pino from "pino";
import { processWide } from "./process-wide";
import { setting } from "./settings";

/** Only these parts of an error are logged, because SDK errors also carry prompts and headers. */
function describeError(error: unknown): object {
  return error instanceof Error
    ? { type: error.name, message: error.message, stack: error.stack }
    : { message: String(error) };
}

const MAX_UNWRITTEN_CHARS = 16_000_000;

/** An unheard error of the log's file would end the process, with every result that it has in hand. */
function survivingFullDisk(logger: pino.Logger): pino.Logger {
  const stream = Reflect.get(logger, pino.symbols.streamSym) as NodeJS.EventEmitter;
  Object.assign(stream, { maxLength: MAX_UNWRITTEN_CHARS }).on("error", () => {
    // The flush at exit would try for as long as the disk is full.
    Object.assign(stream, { flushSync: () => undefined });
  });
  return logger;
}

/** One JSON object a line. Pass an error as `{ err }`. */
export const log = processWide("log", () =>
  survivingFullDisk(
    pino({
      level: setting("REINS_LOG_LEVEL"),
      base: { pid: process.pid },
      timestamp: pino.stdTimeFunctions.isoTime,
      formatters: { level: (level) => ({ level }) },
      serializers: { err: describeError },
    }),
  ),
);
