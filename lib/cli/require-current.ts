import type pg from "pg";
import { AppError } from "@/lib/base/errors";
import { requireMatchingKeys } from "@/lib/db/key-check";
import { appliedMigrations, pendingMigrations, readMigrations } from "@/lib/db/migrate";

/** Only `reins start` migrates and makes keys. Every other command needs a database that it has prepared. */
export async function requireCurrent(client: pg.ClientBase): Promise<void> {
  if (pendingMigrations(readMigrations(), await appliedMigrations(client)).length > 0) {
    throw new AppError("conflict", "This database is not yet set up for this release. Run `reins start` first.");
  }
  await requireMatchingKeys(client);
}
