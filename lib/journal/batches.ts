import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import { countOnPage, type Page } from "@/lib/base/page";
import { statement } from "@/lib/db/sql";

export type EventPointer = readonly [runId: string, seq: number | null | undefined];

// PostgreSQL knows a payload's length without reading it.
const selectSizes = statement<{ item: number; bytes: number }>(`
  SELECT item, coalesce(sum(octet_length(e.payload)), 0)::float8 AS bytes
  FROM unnest($2::text[], $3::int[], $4::int[]) AS wanted(journal, seq, item)
  JOIN "Event" e ON e."journalId" = wanted.journal AND e.seq = wanted.seq
  WHERE e."workspaceId" = $1 GROUP BY item`);

type PointersOf<Row> = (row: Row) => EventPointer[];

/** Splits rows, in their order, so that the events which one batch points at fit on a page. */
export async function inBatches<Row>(
  workspaceId: string,
  rows: readonly Row[],
  pointersOf: PointersOf<Row>,
): Promise<Row[][]> {
  if (rows.length < 2) return rows.map((row) => [row]);
  const wanted = rows.flatMap((row, item) => pointersOf(row).map(([runId, seq]) => ({ runId, seq, item })));
  const columns = (["runId", "seq", "item"] as const).map((column) => wanted.map((each) => each[column]));
  const sizes = new Map((await selectSizes([workspaceId, ...columns])).map(({ item, bytes }) => [item, bytes]));
  const batches: Row[][] = [];
  for (let start = 0, count = 0; start < rows.length; start += count) {
    count = countOnPage(rows.slice(start), (_row, i) => sizes.get(start + i) ?? 0);
    batches.push(rows.slice(start, start + count));
  }
  return batches;
}

/** Makes a page from up to `limit + 1` rows, before the events that they point at are read. */
export async function toPageOfRows<Row>(
  workspaceId: string,
  rows: readonly Row[],
  limit: number,
  cursorOf: (last: Row) => string,
  pointersOf: PointersOf<Row>,
): Promise<Page<Row>> {
  const [data = []] = await inBatches(workspaceId, rows.slice(0, limit), pointersOf);
  const last = data.at(-1);
  return { data, nextCursor: rows.length > data.length && last !== undefined ? cursorOf(last) : null };
}

/** As an SQL column: whether a row is on the page, when rows with a `payload` are in this order. */
export function fitsOnPage(order: string): string {
  return `coalesce(sum(octet_length(payload)) OVER (ORDER BY ${order} ROWS BETWEEN UNBOUNDED PRECEDING AND 1 PRECEDING), 0)
    < ${FIELD_LIMITS.pageBytes}`;
}
