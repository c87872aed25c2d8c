import { setTimeout as sleep } from "node:timers/promises";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { isBusyError } from "./busy";

/** The disk is full, or fails. */
const STORAGE_CODES = /^(53100|58030)$/;
/** A lost connection, a refused login, a lack of resources, a shutdown, a fault of the system, and a read-only database. */
const OUTAGE_CODES = /^(08(?!P01)...|28...|53(?!400)...|57P0.|58...|25006|25P03)$/;
const NETWORK_CODES = /^(ECONN(REFUSED|RESET|ABORTED)|EPIPE|ETIMEDOUT|E(HOST|NET)(UNREACH|DOWN)|ENOTFOUND|EAI_AGAIN)$/;
/** Prisma's, for a server that cannot be reached, has timed out or has closed the connection. */
const PRISMA_CODES = /^P10(01|02|08|17)$/;
/** A lock that was not to be had in time, and a deadlock. */
const LOCK_CODES = /^(55P03|40P01)$/;
/** `pg` gives these no code. */
const LOST_LINK = /Connection terminated|is not queryable|database went silent|database did not answer/;

const FIRST_PAUSE_MS = 250;
const LONGEST_PAUSE_MS = 2000;
/** More than the longest pause, and than the time between two renewals of a lease. */
const RECENT_MS = 5000;

const seen = processWide("outage", () => ({ outageAt: -Infinity, storageFaultAt: -Infinity }));

interface Wrapper {
  code?: unknown;
  originalCode?: unknown;
  severity?: unknown;
  cause?: unknown;
  meta?: { driverAdapterError?: unknown };
}

/** Prisma wraps what the driver threw, in several ways. */
function hasCause(error: unknown, matches: (cause: Wrapper) => boolean): boolean {
  if (typeof error !== "object" || error === null) return false;
  const { cause, meta } = error as Wrapper;
  return matches(error) || hasCause(meta?.driverAdapterError ?? cause, matches);
}

function hasCode(error: unknown, codes: RegExp): boolean {
  const isOurs = (code: unknown): boolean => typeof code === "string" && codes.test(code);
  return hasCause(error, ({ code, originalCode }) => isOurs(code) || isOurs(originalCode));
}

export const isStorageFault = (error: unknown): boolean => hasCode(error, STORAGE_CODES);

/** Whether work on the database failed for the state of the server or the link, and not for what it asked. */
export function isOutage(error: unknown): boolean {
  if ([OUTAGE_CODES, NETWORK_CODES, PRISMA_CODES].some((codes) => hasCode(error, codes))) return true;
  // Whatever ends a connection. PgBouncer reports a server that is away with the code of a malformed statement.
  if (hasCause(error, ({ severity }) => severity === "FATAL")) return true;
  return error instanceof Error && LOST_LINK.test(error.message);
}

/** Whether the same work will succeed once the database is well again. */
export const willPass = (error: unknown): boolean =>
  isOutage(error) || isBusyError(error) || hasCode(error, LOCK_CODES);

/** Is told of every error on every connection. */
export function noteDatabaseError(error: unknown): void {
  if (isStorageFault(error)) noteStorageFault();
  else if (isOutage(error)) seen.outageAt = performance.now();
}

export function noteStorageFault(): void {
  seen.outageAt = seen.storageFaultAt = performance.now();
}

export const hadOutageJustNow = (): boolean => performance.now() - seen.outageAt < RECENT_MS;
/** When, by `performance.now()`. */
export const lastStorageFault = (): number => seen.storageFaultAt;
export const hadStorageFaultJustNow = (): boolean => performance.now() - seen.storageFaultAt < RECENT_MS;

/** Waits before another try. Tries spread out, so that a database that has just come back is not met by all at once. */
export function pauseAfter(failures: number): Promise<void> {
  const ms = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
  return sleep(ms * (0.5 + Math.random() / 2), undefined, { ref: false });
}

/**
 * For a result that cannot be had again: tries through an outage of any length. A try that seemed to fail may have
 * been committed, so `write` must be harmless to repeat.
 */
export async function untilWritten<Result>(write: () => Promise<Result>): Promise<Result> {
  for (let failures = 0; ; failures++) {
    try {
      return await write();
    } catch (err) {
      if (!willPass(err)) throw err;
      if (failures === 0) log.warn({ err }, "A result is kept until the database can take it");
      await pauseAfter(failures);
    }
  }
}
