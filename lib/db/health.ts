import { setTimeout as sleep } from "node:timers/promises";
import { AppError } from "@/lib/base/errors";
import { READY_TIMEOUT_MS } from "@/lib/base/limits/operations";
import { shutdownSignal } from "@/lib/base/shutdown";
import { pool } from "./pool";

/** Whether this process should be sent requests. Migrations and keys were checked before it began to listen. */
export async function requireReady(): Promise<void> {
  if (shutdownSignal().aborted) throw new AppError("unavailable", "Reins is stopping.");
  const answered = pool()
    .query("SELECT 1")
    .then(Boolean, () => false);
  if (!(await Promise.race([answered, sleep(READY_TIMEOUT_MS, false, { ref: false })]))) {
    throw new AppError("unavailable", "The database is not answering.");
  }
}
