import { LRUCache } from "lru-cache";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { processWide } from "@/lib/base/process-wide";
import { type LateTransaction, statement } from "@/lib/db/sql";
import { type Ahead, readAhead } from "@/lib/gate/queries";
import type { UnitOfWork } from "./unit-of-work";

const selectDoubts = statement<{ key: string; ids: string[] }>(`
  SELECT wanted.key, ARRAY(
    SELECT "invocationId" FROM "Doubt" d WHERE "workspaceId" = $1 AND d.key = wanted.key AND "runId" <> $3
    ORDER BY "invocationId" DESC LIMIT ${RUN_LIMITS.namedRepeats}) AS ids
  FROM unnest($2::text[]) AS wanted(key)`);

/** The runs that an append has lately refused for a doubt. */
const refused = processWide("doubtingRuns", () => new LRUCache<string, true>({ max: 10_000, ttl: 60_000 }));

/**
 * Which changes of other runs are in doubt, for one commit. Nearly always none is, so that is assumed without a query
 * and the append checks it. Once it has been wrong, the run asks.
 */
export class Doubts {
  private readonly unit: UnitOfWork;
  private readonly transaction: LateTransaction;
  private readonly known = new Map<string, string[]>();
  private readonly assumed = new Set<string>();

  constructor(unit: UnitOfWork, transaction: LateTransaction) {
    this.unit = unit;
    this.transaction = transaction;
  }

  async about(key: string, ahead: Ahead<string>): Promise<string[]> {
    const { authority, state } = this.unit;
    if (!refused.has(state.id)) {
      this.assumed.add(key);
      return [];
    }
    if (!this.known.has(key)) {
      const keys = [...new Set([key, ...ahead(readAhead(this.known.size))])];
      for (const row of await selectDoubts([authority.workspaceId, keys, state.id], this.transaction.current()))
        this.known.set(row.key, row.ids);
    }
    return this.known.get(key) ?? [];
  }

  /** The keys that were taken to be in no doubt. */
  assumptions(): string[] | undefined {
    return this.assumed.size > 0 ? [...this.assumed] : undefined;
  }

  stopAssuming(): void {
    refused.set(this.unit.state.id, true);
  }
}
