import { RUN_LIMITS } from "@/lib/base/limits/runs";
import type { BudgetScope } from "@/lib/budgets/scope";
import { readBudgetUse } from "@/lib/budgets/totals";
import { type SqlConnection, type LateTransaction, statement } from "@/lib/db/sql";
import type { Answers, BudgetUse, Presence } from "@/lib/gate/queries";
import { lockCounters } from "@/lib/journal/workspace-locks";
import type { Charge, Totals } from "@/lib/policy/types";
import { chargesOf } from "./rows";
import type { UnitOfWork } from "./unit-of-work";

// By `bucket`, it finds only the erased calls that release 0.1.0 charged, which cannot be counted again.
const sumCharges = statement<{ bucket: string; used: number }>(`
  SELECT wanted.bucket, (
    coalesce((SELECT sum(amount) FROM "Charge" c
      WHERE c."workspaceId" = $1 AND c.bucket IN (wanted.counter, wanted.bucket) AND c.at > wanted.since AND c.counts
        AND c."invocationId" <> ALL ($6)), 0) +
    coalesce((SELECT sum(amount) FROM unnest($4::text[], $5::numeric[]) AS own(counter, amount) WHERE own.counter = wanted.counter), 0)
  )::float8 AS used
  FROM unnest($2::text[], $3::timestamptz[], $7::text[]) AS wanted(bucket, since, counter)`);

const selectDoubts = statement<{ key: string; ids: string[] }>(`
  SELECT wanted.key, ARRAY(
    SELECT "invocationId" FROM "Doubt" d WHERE "workspaceId" = $1 AND d.key = wanted.key AND "runId" <> $3
    ORDER BY "invocationId" DESC LIMIT ${RUN_LIMITS.namedRepeats}) AS ids
  FROM unnest($2::text[]) AS wanted(key)`);

const selectGrant = statement<{ usesLeft: number | null }>(`SELECT "usesLeft" FROM "Grant" WHERE id = $1`);
const selectUnrevoked = statement(`SELECT FROM "Grant" WHERE id = $1 AND "revokedAt" IS NULL`);
const useGrant = statement(`UPDATE "Grant" SET "usesLeft" = "usesLeft" - 1 WHERE id = $1`);

const selectRunner = statement<{ ledgerId: string | null; lastSeenAt: Date | null }>(`
  SELECT "ledgerId", "lastSeenAt" FROM "Runner" WHERE id = $1 AND "revokedAt" IS NULL`);

const selectTreeUse = statement<BudgetUse>(`
  SELECT coalesce(sum((SELECT sum(usd) FROM "Spend" s WHERE s."runId" = r.id)), 0) AS spent,
    coalesce(sum("reservedUsd") FILTER (WHERE id <> $3), 0) AS reserved
  FROM "Run" r WHERE "sessionId" = $1 AND $2 = ANY (lineage)`);

const selectOthersTokens = statement<{ tokens: number }>(`
  SELECT coalesce(sum("inputTokens" + "outputTokens"), 0) AS tokens
  FROM "Run" WHERE "sessionId" = $1 AND $2 = ANY (lineage) AND id <> $3`);

/** The charges of one commit in the making, which the database does not hold yet. */
interface Uncommitted {
  added: Charge[];
  /** Ids of invocations whose stored charges no longer count. */
  released: string[];
}

/** How much is in use of each limit that these charges are for. */
export async function readTotals(
  workspaceId: string,
  charges: readonly Charge[],
  now: number,
  { added, released }: Uncommitted = { added: [], released: [] },
  connection?: SqlConnection,
): Promise<Totals> {
  const since = charges.map(
    ({ windowSeconds }) => new Date(windowSeconds ? Math.max(0, now - windowSeconds * 1000) : 0),
  );
  const buckets = charges.map(({ bucket }) => bucket);
  const countersOf = (list: readonly Charge[]): string[] => list.map(({ counter }) => counter);
  const rows = await sumCharges(
    [workspaceId, buckets, since, countersOf(added), added.map(({ amount }) => amount), released, countersOf(charges)],
    connection,
  );
  return Object.fromEntries(rows.map(({ bucket, used }) => [bucket, used]));
}

/**
 * Answers the queries of one commit. Reading what is left of a limit, a grant or a budget begins a transaction and
 * locks the workspace's counters until the commit, which is what makes them exact.
 */
export class DatabaseQueries implements Answers {
  readonly transaction: LateTransaction;
  private readonly unit: UnitOfWork;
  private readonly workspaceId: string;
  private readonly knownDoubts = new Map<string, string[]>();
  private locked?: Promise<SqlConnection>;

  constructor(unit: UnitOfWork, transaction: LateTransaction) {
    this.unit = unit;
    this.workspaceId = unit.authority.workspaceId;
    this.transaction = transaction;
  }

  lock(): Promise<SqlConnection> {
    return (this.locked ??= lockCounters(this.workspaceId, this.transaction));
  }

  async totals(charges: readonly Charge[]): Promise<Totals> {
    const { state, events, now } = this.unit;
    const { charged, uncharged } = chargesOf(state, events);
    return readTotals(this.workspaceId, charges, now, { added: charged, released: uncharged }, await this.lock());
  }

  async doubts(key: string, nextKeys: () => string[]): Promise<string[]> {
    if (!this.knownDoubts.has(key)) {
      const keys = [...new Set([key, ...nextKeys()])];
      for (const row of await selectDoubts([this.workspaceId, keys, this.unit.state.id], this.transaction.current()))
        this.knownDoubts.set(row.key, row.ids);
    }
    return this.knownDoubts.get(key) ?? [];
  }

  async grantUsesLeft(grantId: string): Promise<number> {
    return (await selectGrant([grantId], await this.lock()))[0]?.usesLeft ?? 0;
  }

  async spendGrants(): Promise<void> {
    for (const grantId of this.unit.grantUses) await useGrant([grantId], await this.lock());
  }

  /** Needs no lock: a revocation changes the authority, which the commit checks. */
  async isGrantRevoked(grantId: string): Promise<boolean> {
    return (await selectUnrevoked([grantId], this.transaction.current())).length === 0;
  }

  async presence(runnerId: string): Promise<Presence> {
    const [runner] = await selectRunner([runnerId], this.transaction.current());
    if (!runner) return { kind: "revoked" };
    const { ledgerId, lastSeenAt } = runner;
    const seen = lastSeenAt !== null && this.unit.now - lastSeenAt.getTime() < RUN_LIMITS.runnerOfflineAfterMs;
    return seen && ledgerId !== null ? { kind: "online", ledgerId } : { kind: "offline" };
  }

  async treeUse(runId: string): Promise<BudgetUse> {
    const { id, created } = this.unit.state;
    return (await selectTreeUse([created.sessionId, runId, id], await this.lock()))[0] as BudgetUse;
  }

  async periodUse(scope: BudgetScope): Promise<BudgetUse> {
    return readBudgetUse(this.workspaceId, scope, this.unit.now, this.unit.state.id, await this.lock());
  }

  async othersTokens(runId: string): Promise<number> {
    const { id, created } = this.unit.state;
    return (await selectOthersTokens([created.sessionId, runId, id], this.transaction.current()))[0]?.tokens ?? 0;
  }
}
