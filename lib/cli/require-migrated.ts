import type pg from "pg";
import { AppError } from "@/lib/base/errors";
import { appliedMigrations, pendingMigrations, readMigrations } from "@/lib/db/migrate";

/** Only `reins start` migrates. Every other command needs a database that it has prepared. */
export async function requireMigrated(client: pg.ClientBase, { orOlder = false } = {}): Promise<void> {
  const applied = await appliedMigrations(client);
  const pending = pendingMigrations(readMigrations(), applied);
  if (orOlder ? applied.length === 0 : pending.length > 0) {
    throw new AppError("conflict", "This database is not yet set up for this release. Run `reins start` first.");
  }
}
