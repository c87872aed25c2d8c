import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "@/lib/base/errors";
import { READY_TIMEOUT_MS } from "@/lib/base/limits/operations";
import { processWide } from "@/lib/base/process-wide";
import { shutdownSignal } from "@/lib/base/shutdown";
import { listenForHints } from "./live";
import { hadStorageFaultJustNow } from "./outage";
import { pool } from "./pool";

const SILENT = "The database is not answering.";
const CANNOT_WRITE = "The database cannot write.";

// The insert adds no row, but is refused or held up as a real one would be. A commit can also wait for a lost standby.
const PROBE = `WITH tried AS (INSERT INTO "Event" (seq) SELECT 0 WHERE false)
  SELECT FROM pg_stat_get_activity(NULL)
  WHERE wait_event = 'SyncRep' AND query_start < now() - interval '${READY_TIMEOUT_MS} milliseconds'`;

/** Checks share one probe, so that those that hang do not fill the pool. */
const held = processWide<{ probe?: Promise<string | undefined> }>("health", () => ({}));

async function probe(): Promise<string | undefined> {
  try {
    const { rowCount } = await pool().query(PROBE);
    return rowCount === 0 ? undefined : CANNOT_WRITE;
  } catch (error) {
    return /^(25006|42501|53100|55P03)$/.test((error as { code?: string }).code ?? "") ? CANNOT_WRITE : SILENT;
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
  if (hadStorageFaultJustNow()) throw new AppError("unavailable", `${CANNOT_WRITE} Its disk is full, or failing.`);
}
