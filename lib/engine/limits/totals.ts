import { type SqlConnection, statement } from "@/lib/db/sql";
import type { Charge, Totals } from "@/lib/policy/types";

/** The stored charges that one limit counts at one moment, as the SQL function `limit_use` takes them. */
export interface LimitWindow {
  bucket: string;
  counter: string;
  /** 0 for a limit with no window. */
  windowSeconds: number;
  since: Date;
}

export function windowOf({ bucket, counter, windowSeconds = 0 }: Charge, now: number): LimitWindow {
  const since = new Date(windowSeconds ? Math.max(0, now - windowSeconds * 1000) : 0);
  return { bucket, counter, windowSeconds, since };
}

const selectUse = statement<{ bucket: string; used: string }>(
  `SELECT wanted->>'bucket' AS bucket, limit_use($1, wanted, $3)::text AS used FROM jsonb_array_elements($2) wanted`,
);

/** The stored totals by bucket, as exact decimals. It waits for no lock, and leaves none in a transaction. */
export function readStoredTotals(
  workspaceId: string,
  charges: readonly Charge[],
  now: number,
  transaction?: SqlConnection,
): Promise<{ bucket: string; used: string }[]> {
  const windows = JSON.stringify(charges.map((charge) => windowOf(charge, now)));
  return selectUse([workspaceId, windows, transaction === undefined], transaction);
}

/** How much is in use of each limit that these charges are for. */
export async function readTotals(workspaceId: string, charges: readonly Charge[], now: number): Promise<Totals> {
  const rows = await readStoredTotals(workspaceId, charges, now);
  return Object.fromEntries(rows.map(({ bucket, used }) => [bucket, Number(used)]));
}
