/** PostgreSQL's code for a lock that was not to be had in time. */
const LOCK_NOT_AVAILABLE = "55P03";

/** A wait for a lock or a connection has reached its bound. What waited has not been done, and may be tried again. */
export class BusyError extends Error {
  override readonly name = "BusyError";
}

/** Next.js loads a module once for each bundle, so `instanceof BusyError` would miss some. */
export function isBusyError(error: unknown): error is BusyError {
  return error instanceof Error && error.name === "BusyError";
}

export function isLockRefusal(error: unknown): boolean {
  return (error as { code?: string } | undefined)?.code === LOCK_NOT_AVAILABLE;
}

/** Ends a transaction that has met a lock, just as PostgreSQL's own `lock_timeout` would. */
export function lockRefusal(): Error {
  return Object.assign(new Error("The workspace's configuration is being changed."), { code: LOCK_NOT_AVAILABLE });
}
