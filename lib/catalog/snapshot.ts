import { db, type Transaction } from "@/lib/db/client";

const SNAPSHOT_TIMEOUT_MS = 60_000;

/** Runs reads that must all see the configuration as it was at one moment. */
export async function inSnapshot<Result>(read: (tx: Transaction) => Promise<Result>): Promise<Result> {
  return db().$transaction(read, {
    isolationLevel: "RepeatableRead",
    timeout: SNAPSHOT_TIMEOUT_MS,
    maxWait: SNAPSHOT_TIMEOUT_MS,
  });
}
