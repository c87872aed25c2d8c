import pg from "pg";
import { log } from "@/lib/base/log";
import { processWide } from "@/lib/base/process-wide";
import { settings } from "@/lib/base/settings";
import { SESSION_SETTINGS } from "./connect";
import { WatchedClient } from "./watched-client";

/** How long a process may be silent inside any other transaction, such as a change of configuration. */
const SILENT_TRANSACTION_MS = 60_000;

const POOL_SIZE = 10;

const held = processWide<{ pool?: pg.Pool }>("pool", () => ({}));

export function databaseUrl(): string {
  const url = settings().databaseUrl;
  if (!url) throw new Error("DATABASE_URL is not set.");
  return url;
}

/** The process's connections, opened on first use so that a build needs no database. */
export function pool(): pg.Pool {
  if (!held.pool) {
    held.pool = new pg.Pool({
      Client: WatchedClient,
      connectionString: databaseUrl(),
      max: POOL_SIZE,
      idleTimeoutMillis: 300_000,
      // A search is estimated as if it read every run, so it would be compiled for longer than it takes.
      onConnect: (client) =>
        client.query(
          `${SESSION_SETTINGS}; SET jit = off; SET idle_in_transaction_session_timeout = ${SILENT_TRANSACTION_MS}`,
        ),
    });
    // Without a listener, a database restart would end the process.
    held.pool.on("error", (err) => log.warn({ err }, "An idle database connection was lost"));
    // One that was opened while the database could not write may never be able to, as with a former primary.
    held.pool.on("release", (_error, client: pg.ClientBase) => {
      if ((client as WatchedClient).readOnly) void (client as WatchedClient).end();
    });
  }
  return held.pool;
}

export async function closePool(): Promise<void> {
  const open = held.pool;
  held.pool = undefined;
  await open?.end();
}
