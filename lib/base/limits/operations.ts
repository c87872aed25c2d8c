/** How long a stopping process has after its last call under way has come back, before it is killed. */
export const STOP_GRACE_MS = 25_000;

/** How long an apply, once in force, waits for the tools of connections that it did not change. */
export const RECHECK_TOOLS_MS = 3_000;

/** After this many failed starts of one process in a row, the launcher stops everything and exits. */
export const MAX_FAILED_STARTS = 5;

// The first wait before starting a process or the database again. For a process it doubles each time.
export const RESTART_DELAY_MS = 250;

// How long the readiness check waits for the database.
export const READY_TIMEOUT_MS = 3_000;

/** The shortest `REINS_OPERATOR_TOKEN` or `REINS_METRICS_TOKEN`. */
export const MIN_SETTING_TOKEN_CHARS = 16;

/** `reins doctor` takes a run that has been due this long, with nobody holding it, as a sign of too few workers. */
export const OVERDUE_RUN_SECONDS = 30;

/** `reins doctor` warns when this machine's clock and the database's differ by more than this. */
export const MAX_CLOCK_SKEW_MS = 2_000;

/** `reins doctor` warns when the embedded database has less room than this to grow. */
export const MIN_FREE_DISK_BYTES = 1024 ** 3;

// How long a process may be silent inside a run's commit. Then PostgreSQL drops it, which frees its locks.
export const SILENT_COMMIT_MS = 4_000;

// How long a run's commit waits for a lock before it starts again, so that a frozen process leaves the queue too.
export const COMMIT_LOCK_WAIT_MS = 2_000;

// How long a commit keeps its connection while another process finishes with the workspace's counters.
export const COUNTERS_WAIT_MS = 250;

/** How long a request waits for the changes ahead of it in its workspace. Then it is answered with 503. */
export const LOCK_WAIT_MS = 75_000;

/** How long a query waits for one of its workspace's connections to the database. Then a request is answered with 503. */
export const CONNECTION_WAIT_MS = 30_000;
