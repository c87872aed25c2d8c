import pg from "pg";
import { LOCK_WAIT_MS } from "@/lib/base/limits/operations";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { settings } from "@/lib/base/settings";
import { SESSION_SETTINGS } from "./connect";
import { SharedPool } from "./shared-pool";
import { WatchedClient } from "./watched-client";

/** How long a process may be silent inside any other transaction, such as a change of configuration. */
const SILENT_TRANSACTION_MS = 60_000;

const POOL_SIZE = 10;

const held = processWide<{ pool?: pg.Pool; leases?: pg.Pool }>("pool", () => ({}));

export function databaseUrl(): string {
  const url = settings().databaseUrl;
  if (!url) throw new Error("DATABASE_URL is not set.");
  return url;
}

function open(Pool: typeof pg.Pool, max: number): pg.Pool {
  const opened = new Pool({
    Client: WatchedClient,
    connectionString: databaseUrl(),
    max,
    idleTimeoutMillis: 300_000,
    // A search is estimated as if it read every run, so it would be compiled for longer than it takes.
    onConnect: (client) =>
      client.query(`${SESSION_SETTINGS}; SET jit = off; SET lock_timeout = ${LOCK_WAIT_MS};
        SET idle_in_transaction_session_timeout = ${SILENT_TRANSACTION_MS}`),
  });
  // Without a listener, a database restart would end the process.
  opened.on("error", (err) => log.warn({ err }, "An idle database connection was lost"));
  // One that was opened while the database could not write may never be able to, as with a former primary.
  opened.on("release", (_error, client: pg.ClientBase) => {
    if ((client as WatchedClient).readOnly) void (client as WatchedClient).end();
  });
  return opened;
}

/** The process's connections, opened on first use so that a build needs no database. */
export function pool(): pg.Pool {
  return (held.pool ??= open(SharedPool, POOL_SIZE));
}

/** One more connection, on which leases are renewed however busy the others are. */
export function leasePool(): pg.Pool {
  return (held.leases ??= open(pg.Pool, 1));
}

export async function closePool(): Promise<void> {
  const pools = [held.pool, held.leases];
  held.pool = held.leases = undefined;
  await Promise.all(pools.map(async (each) => each?.end()));
}
