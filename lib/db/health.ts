import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "@/lib/base/errors";
import { READY_TIMEOUT_MS } from "@/lib/base/limits/operations";
import { processWide } from "@/lib/base/process-wide";
import { shutdownSignal } from "@/lib/base/shutdown";
import { listenForHints } from "./live";
import { hadStorageFaultJustNow, isStorageFault, lastStorageFault } from "./outage";
import { pool } from "./pool";
import { withLateTransaction } from "./sql";

const SILENT = "The database is not answering.";
const CANNOT_WRITE = "The database cannot write.";
const DISK_FULL = `${CANNOT_WRITE} Its disk is full, or failing.`;

// It adds no row, but is refused or held up as a real one would be.
const EMPTY_WRITE = `INSERT INTO "Event" (seq) SELECT 0 WHERE false`;

// Too large for the room that is left in a page, even if it is compressed.
const REAL_WRITE = `INSERT INTO "Event" ("journalId", seq, "workspaceId", type, at, payload, salt, "payloadHash", hash)
  SELECT gen_random_uuid(), 1, '', '', now(), string_agg(gen_random_uuid()::text, ''), '', '', '' FROM generate_series(1, 2000)`;

const STUCK_COMMITS = `SELECT FROM pg_stat_get_activity(NULL)
  WHERE wait_event = 'SyncRep' AND query_start < now() - interval '${READY_TIMEOUT_MS} milliseconds'`;

/** Checks share one probe, so that those that hang do not fill the pool. */
const held = processWide<{ probe?: Promise<string | undefined>; lastFaultOver?: number }>("health", () => ({}));

const codeOf = (error: unknown): string => (error as { code?: string }).code ?? "";

/** Only a real write shows that the disk has room. It is tried at first and after a fault, and is rolled back. */
async function tryWrite(): Promise<void> {
  const fault = lastStorageFault();
  await pool().query(EMPTY_WRITE);
  if (fault === held.lastFaultOver) return;
  await withLateTransaction(
    async ({ begin }) => (await begin()).query(REAL_WRITE),
    () => false,
  );
  held.lastFaultOver = fault;
}

async function waitsForLostStandby(): Promise<boolean> {
  try {
    return (await pool().query(STUCK_COMMITS)).rowCount !== 0;
  } catch (error) {
    // Some servers keep their activity from users.
    if (codeOf(error) === "42501") return false;
    throw error;
  }
}

async function probe(): Promise<string | undefined> {
  try {
    await tryWrite();
    return (await waitsForLostStandby()) ? CANNOT_WRITE : undefined;
  } catch (error) {
    if (isStorageFault(error)) return DISK_FULL;
    return /^(25006|42501|55P03)$/.test(codeOf(error)) ? CANNOT_WRITE : SILENT;
  } finally {
    held.probe = undefined;
  }
}

/** Whether this process should be sent requests. Migrations and keys were checked before it began to listen. */
export async function requireReady(): Promise<void> {
  if (shutdownSignal().aborted) throw new AppError("unavailable", "Reins is stopping.");
  // Only a real write finds that the disk is full, and that may be another process's.
  listenForHints();
  const fault = await Promise.race([(held.probe ??= probe()), sleep(READY_TIMEOUT_MS, SILENT, { ref: false })]);
  if (fault) throw new AppError("unavailable", fault);
  if (hadStorageFaultJustNow()) throw new AppError("unavailable", DISK_FULL);
}
