import type { LateTransaction } from "@/lib/db/sql";
import type { World } from "./world";

/** Takes the locks that an append under a limit holds until its transaction ends. */
export async function lockCounters({ owner }: World, transaction: LateTransaction) {
  const connection = await transaction.begin();
  await connection.query(
    "SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0)), pg_advisory_xact_lock(hashtextextended($1, 1))",
    [owner.workspaceId],
  );
}
