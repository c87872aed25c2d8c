import { existsSync, statfsSync, statSync } from "node:fs";
import type pg from "pg";
import { messageOf } from "@/lib/base/errors";
import { KEY_NAMES, keyFile } from "@/lib/base/keys";
import {
  MAX_CLOCK_SKEW_MS,
  MIN_FREE_DISK_BYTES,
  OVERDUE_RUN_SECONDS,
  READY_TIMEOUT_MS,
} from "@/lib/base/limits/operations";
import { setting, settings } from "@/lib/base/settings";
import { requireMatchingKeys } from "@/lib/db/key-check";
import { appliedMigrations, pendingMigrations, readMigrations, requireSupportedServer } from "@/lib/db/migrate";
import { localUrl } from "./local-url";

/** A check that finds a fault throws it. */
export interface Diagnosis {
  level: "ok" | "warn" | "fail";
  text: string;
}

const ok = (text: string): Diagnosis => ({ level: "ok", text });
const warn = (text: string): Diagnosis => ({ level: "warn", text });

async function valueOf<Value>(client: pg.ClientBase, expression: string): Promise<Value> {
  return (await client.query<{ value: Value }>(`SELECT (${expression}) AS value`)).rows[0]?.value as Value;
}

export const DATABASE_CHECKS: Record<string, (client: pg.ClientBase) => Promise<Diagnosis>> = {
  async Database(client) {
    const major = await requireSupportedServer(client);
    if ((await valueOf(client, "current_setting('fsync')")) === "off") {
      return warn(`PostgreSQL ${major} has fsync off, so a power cut can lose what was acknowledged.`);
    }
    return ok(
      `PostgreSQL ${major}, ${await valueOf<string>(client, "pg_size_pretty(pg_database_size(current_database()))")}.`,
    );
  },

  async Migrations(client) {
    const pending = pendingMigrations(readMigrations(), await appliedMigrations(client));
    return pending.length === 0 ? ok("All applied.") : warn(`\`reins start\` will apply ${pending.length} more.`);
  },

  async Keys(client) {
    await requireMatchingKeys(client);
    const exposed = KEY_NAMES.map(keyFile).find((path) => existsSync(path) && statSync(path).mode & 0o004);
    return exposed ? warn(`Every user of this machine may read ${exposed}.`) : ok("They match the database.");
  },

  async Clock(client) {
    const before = Date.now();
    const theirs = (await valueOf<Date>(client, "clock_timestamp()")).getTime();
    const skew = Math.max(before - theirs, theirs - Date.now());
    if (skew <= MAX_CLOCK_SKEW_MS) return ok("It agrees with the database's.");
    return warn(
      `It is ${Math.round(skew / 1000)} s from the database's, which Reins goes by. Check that the database's is right.`,
    );
  },

  async Workers(client) {
    const overdue = await valueOf<number>(
      client,
      `SELECT count(*)::int FROM "Run" WHERE "wakeAt" < now() - interval '${OVERDUE_RUN_SECONDS} seconds'
       AND ("leaseUntil" IS NULL OR "leaseUntil" < now())`,
    );
    return overdue === 0 ? ok("No run is overdue.") : warn(`Overdue runs: ${overdue}. Start a worker, or one more.`);
  },
};

async function checkHealth(url: string): Promise<Diagnosis> {
  try {
    const response = await fetch(`${url}/api/v1/health`, { signal: AbortSignal.timeout(2 * READY_TIMEOUT_MS) });
    await response.body?.cancel();
    return response.ok ? ok(`${url} is ready.`) : warn(`${url} answers ${response.status}.`);
  } catch (error) {
    return warn(`${url} does not answer (${messageOf((error as Error).cause ?? error) || "connection refused"}).`);
  }
}

export const MACHINE_CHECKS: Record<string, () => Promise<Diagnosis | undefined>> = {
  async Disk() {
    const { dataDir } = settings();
    if (!existsSync(dataDir)) return undefined;
    const { bavail, bsize } = statfsSync(dataDir);
    const text = `${((bavail * bsize) / 1024 ** 3).toFixed(1)} GiB free for ${dataDir}.`;
    return bavail * bsize < MIN_FREE_DISK_BYTES ? warn(`Only ${text}`) : ok(text);
  },

  Web: () => checkHealth(localUrl()),

  async "Public URL"() {
    const { url, loopbackOnly } = settings();
    if (loopbackOnly) return setting("REINS_URL") ? checkHealth(url) : undefined;
    if (!setting("REINS_URL")) return warn("REINS_URL is not set, so links and sign-in point at localhost.");
    if (url.startsWith("http:")) return warn(`${url} has no TLS, so passwords and tokens travel in the clear.`);
    if (settings().trustedProxies.length === 0) {
      return warn("REINS_TRUSTED_PROXIES is not set, so all clients share the proxy's sign-in limit.");
    }
    return checkHealth(url);
  },
};
