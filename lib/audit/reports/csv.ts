import { stringify } from "csv-stringify/sync";
import { AUDIT_LIMITS } from "@/lib/base/limits/audit";
import { shorten } from "@/lib/base/text";

/** A spreadsheet whose locale splits at semicolons or tabs begins a cell after one too. */
const BEFORE_FORMULA = /(?:^|[;\t\r\n])(?:[^\S\t\r\n]|")*(?=[=+\-@＝＋－＠])/g;

const cellOf = (text: string | null): string =>
  shorten(text ?? "", AUDIT_LIMITS.cellChars).replace(BEFORE_FORMULA, "$&'");

/** CSV that Excel opens as UTF-8, and in which no cell can become a formula. */
export async function* csvOf<Row>(
  rows: AsyncIterable<Row> | Iterable<Row>,
  columns: Record<string, (row: Row) => string | null>,
): AsyncGenerator<string> {
  const options = { quoted: true, record_delimiter: "windows" } as const;
  yield stringify([Object.keys(columns)], { ...options, bom: true });
  for await (const row of rows) yield stringify([Object.values(columns).map((read) => cellOf(read(row)))], options);
}
