import type { Deployment } from "./deployment";

const ID_COLUMNS = new Set(["id", "runId", "journalId", "sessionId", "invocationId", "idempotencyKey"]);

/** Gives the function that adds copies of every run that exists now. The copies' hashes do not verify. */
export async function copierOf({ sql }: Deployment, { runnable }: { runnable: boolean }) {
  const sources = {
    Run: "true",
    Session: "true",
    Event: `"journalId" <> "workspaceId"`,
    Invocation: "true",
    Approval: "true",
  };
  for (const [table, where] of Object.entries(sources)) {
    await sql(`CREATE TABLE "original${table}" AS SELECT * FROM "${table}" WHERE ${where}`);
  }

  function valueOf(column: string): string {
    if (ID_COLUMNS.has(column)) return `"${column}" || n`;
    if (column === "lineage") return "ARRAY[lineage[1] || n]";
    if (column === "sealedSeq") return "seq";
    // An engine that opens a copy must find the copy's own ids in its journal.
    if (column === "payload" && runnable) return `regexp_replace(payload, $3, '\\&' || n, 'g')`;
    return `"${column}"`;
  }
  const prefixes = await sql<{ prefix: string }>(
    ["Run", "Session", "Invocation", "Approval"]
      .map((table) => `SELECT split_part(id, '_', 1) AS prefix FROM "${table}"`)
      .join(" UNION "),
  );
  const anyId = `\\m(?:${prefixes.map(({ prefix }) => prefix).join("|")})_\\w{26}`;

  let made = 1;
  /** `total` counts the originals as one. */
  return async function multiplyTo(total: number): Promise<void> {
    for (const table of ["Session", "Event", "Run", "Invocation", "Approval"]) {
      const columns = await sql<{ name: string }>(
        "SELECT column_name AS name FROM information_schema.columns WHERE table_name = $1 ORDER BY ordinal_position",
        [table],
      );
      await sql(
        `INSERT INTO "${table}" SELECT ${columns.map(({ name }) => valueOf(name)).join(", ")}
         FROM generate_series($1::int, $2::int) n, "original${table}" WHERE $3::text IS NOT NULL`,
        [made + 1, total, anyId],
      );
    }
    made = total;
    await sql("VACUUM ANALYZE");
    await sql("CHECKPOINT");
  };
}
