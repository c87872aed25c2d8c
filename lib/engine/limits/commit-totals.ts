import { type LateTransaction, statement } from "@/lib/db/sql";
import type { LimitNeed } from "@/lib/gate/gate";
import { type Ahead, readAhead } from "@/lib/gate/queries";
import { sumDecimals } from "@/lib/policy/decimal";
import type { Charge, Totals } from "@/lib/policy/types";
import { chargesOf } from "../rows";
import type { UnitOfWork } from "../unit-of-work";
import { type LimitWindow, readStoredTotals, windowOf } from "./totals";

interface StoredCharge {
  /** Its counter. */
  bucket: string;
  amount: string;
  at: Date;
  counts: boolean;
}

const selectCharges = statement<StoredCharge & { invocationId: string }>(
  `SELECT "invocationId", bucket, amount::text, at, counts FROM "Charge" WHERE "invocationId" = ANY ($1)`,
);

/** The limits' totals as one commit in the making sees them: what is stored, read once, and its own events on top. */
export class CommitTotals {
  private readonly unit: UnitOfWork;
  private readonly transaction: LateTransaction;
  private readonly stored = new Map<string, string>();
  private readonly chargesByCall = new Map<string, StoredCharge[]>();

  constructor(unit: UnitOfWork, transaction: LateTransaction) {
    this.unit = unit;
    this.transaction = transaction;
  }

  async totals(charges: readonly Charge[], ahead: Ahead<Charge>): Promise<Totals> {
    const { state, events, now, authority } = this.unit;
    const isUnread = ({ bucket }: Charge): boolean => !this.stored.has(bucket);
    if (charges.some(isUnread)) {
      const wanted = [...charges, ...ahead(readAhead(this.stored.size))].filter(isUnread);
      const distinct = [...new Map(wanted.map((charge) => [charge.bucket, charge])).values()];
      for (const row of await readStoredTotals(authority.workspaceId, distinct, now, this.transaction.current()))
        this.stored.set(row.bucket, row.used);
    }
    const { charged, uncharged, resolved } = chargesOf(state, events);
    const corrections = await this.corrections([...uncharged.map((id) => ({ id, counts: false })), ...resolved]);
    const totalOf = (charge: Charge): number => {
      const { bucket, counter, since } = windowOf(charge, now);
      const own = [
        ...charged.filter((it) => it.counter === counter),
        ...corrections.filter((it) => it.bucket === counter && it.at > since),
      ];
      return Number(sumDecimals([this.storedIn(bucket), ...own.map(({ amount }) => amount)]));
    };
    return Object.fromEntries(charges.map((charge) => [charge.bucket, totalOf(charge)]));
  }

  /** The most that may be stored when the commit is made, for a call to fit as it did when it was judged. */
  conditionFor({ charge, used, max }: LimitNeed): LimitWindow & { most: string } {
    const most = sumDecimals([this.storedIn(charge.bucket), max, -used, -charge.amount]);
    return { ...windowOf(charge, this.unit.now), most };
  }

  private storedIn(bucket: string): string {
    const total = this.stored.get(bucket);
    if (total === undefined) throw new Error(`The total of ${bucket} was never read.`);
    return total;
  }

  /** What it adds to the stored totals, or takes from them, that these calls now count or do not. */
  private async corrections(calls: readonly { id: string; counts: boolean }[]): Promise<StoredCharge[]> {
    const unread = calls.map(({ id }) => id).filter((id) => !this.chargesByCall.has(id));
    if (unread.length > 0) {
      const rows = Map.groupBy(await selectCharges([unread], this.transaction.current()), (row) => row.invocationId);
      for (const id of unread) this.chargesByCall.set(id, rows.get(id) ?? []);
    }
    return calls.flatMap(({ id, counts }) =>
      (this.chargesByCall.get(id) ?? [])
        .filter((charge) => charge.counts !== counts)
        .map((charge) => (counts ? charge : { ...charge, amount: `-${charge.amount}` })),
    );
  }
}
