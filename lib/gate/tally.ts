import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { type Connection, type LateTransaction, statement } from "@/lib/db/sql";
import type { Grant } from "@/lib/journal/events/calls";
import type { Charge, Totals } from "@/lib/policy/types";

// In this order everywhere, so that no two transactions wait for each other: the authority's lock, then the tally's.
const lockTally = statement(`
  SELECT pg_advisory_xact_lock_shared(hashtextextended($1, 0)), pg_advisory_xact_lock(hashtextextended($1, 1))`);

const sumCharges = statement<{ bucket: string; used: number }>(`
  SELECT wanted.bucket, (
    coalesce((SELECT sum(amount) FROM "Charge" c
      WHERE c."workspaceId" = $1 AND c.bucket = wanted.bucket AND c.at > wanted.since AND c."invocationId" <> ALL ($6)), 0) +
    coalesce((SELECT sum(amount) FROM unnest($4::text[], $5::numeric[]) AS own(bucket, amount) WHERE own.bucket = wanted.bucket), 0)
  )::float8 AS used
  FROM unnest($2::text[], $3::timestamptz[]) AS wanted(bucket, since)`);

const selectGrant = statement(`SELECT FROM "Grant" WHERE id = $1 AND "usesLeft" > 0`);
const selectUnrevoked = statement(`SELECT FROM "Grant" WHERE id = $1 AND "revokedAt" IS NULL`);
const useGrant = statement(`UPDATE "Grant" SET "usesLeft" = "usesLeft" - 1 WHERE id = $1`);

const selectRunner = statement<{ ledgerId: string | null; lastSeenAt: Date | null }>(`
  SELECT "ledgerId", "lastSeenAt" FROM "Runner" WHERE id = $1 AND "revokedAt" IS NULL`);

export type Presence = { kind: "online"; ledgerId: string } | { kind: "offline" | "revoked" };

/** The charges of one commit in the making, which the database does not hold yet. */
export interface Uncommitted {
  added: Charge[];
  /** Ids of invocations whose stored charges no longer count. */
  released: string[];
}

/**
 * The few facts that parallel runs share and no journal holds: what is left of limits, grants and budgets. Reading one
 * takes a lock on the workspace's tally until the commit, which is what makes them exact.
 */
export class Tally {
  private locked?: Promise<Connection>;
  private readonly workspaceId: string;
  private readonly transaction: LateTransaction;
  private readonly uncommitted: () => Uncommitted;

  constructor(workspaceId: string, transaction: LateTransaction, uncommitted: () => Uncommitted) {
    this.workspaceId = workspaceId;
    this.transaction = transaction;
    this.uncommitted = uncommitted;
  }

  lock(): Promise<Connection> {
    return (this.locked ??= this.transaction.begin().then(async (connection) => {
      await lockTally([this.workspaceId], connection);
      return connection;
    }));
  }

  async totals(charges: readonly Charge[], now: number): Promise<Totals> {
    const { added, released } = this.uncommitted();
    const since = charges.map(
      ({ windowSeconds }) => new Date(windowSeconds ? Math.max(0, now - windowSeconds * 1000) : 0),
    );
    const bucketsOf = (list: readonly Charge[]): string[] => list.map(({ bucket }) => bucket);
    const rows = await sumCharges(
      [this.workspaceId, bucketsOf(charges), since, bucketsOf(added), added.map(({ amount }) => amount), released],
      await this.lock(),
    );
    return Object.fromEntries(rows.map(({ bucket, used }) => [bucket, used]));
  }

  async hasUsesLeft(grant: Grant): Promise<boolean> {
    return grant.maxUses === undefined || (await selectGrant([grant.id], await this.lock())).length > 0;
  }

  /** Needs no lock: a revocation changes the authority, which the commit checks. */
  async isRevoked(grant: Grant): Promise<boolean> {
    return (await selectUnrevoked([grant.id], this.transaction.current())).length === 0;
  }

  async spend(grant: Grant): Promise<void> {
    if (grant.maxUses !== undefined) await useGrant([grant.id], await this.lock());
  }

  async presenceOf(runnerId: string, now: number): Promise<Presence> {
    const [runner] = await selectRunner([runnerId], this.transaction.current());
    if (!runner) return { kind: "revoked" };
    const { ledgerId, lastSeenAt } = runner;
    const online =
      ledgerId !== null && lastSeenAt !== null && now - lastSeenAt.getTime() < RUN_LIMITS.runnerOfflineAfterMs;
    return online ? { kind: "online", ledgerId } : { kind: "offline" };
  }
}
