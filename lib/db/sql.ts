import type pg from "pg";
import { sha256Hex } from "@/lib/base/hash";
import { pool } from "./pool";

/** The pool, or the connection of an open transaction. */
export type Connection = Pick<pg.ClientBase, "query">;

export type Statement<Row> = (values: unknown[], on?: Connection) => Promise<Row[]>;

/** A prepared statement, for the paths that every step or request takes. Everything else goes through Prisma. */
export function statement<Row extends pg.QueryResultRow = never>(text: string): Statement<Row> {
  const name = sha256Hex(text).slice(0, 24);
  return async (values, on = pool()) => (await on.query<Row>({ name, text, values })).rows;
}

/** `work` must use only the connection it is given: asking the pool for a second one can deadlock. */
export async function inTransaction<Result>(work: (connection: Connection) => Promise<Result>): Promise<Result> {
  const connection = await pool().connect();
  try {
    await connection.query("BEGIN");
    const result = await work(connection);
    await connection.query("COMMIT");
    connection.release();
    return result;
  } catch (error) {
    // A connection that cannot roll back is closed rather than reused.
    await connection.query("ROLLBACK").then(
      () => connection.release(),
      () => connection.release(true),
    );
    throw error;
  }
}
