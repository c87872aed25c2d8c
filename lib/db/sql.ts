import type pg from "pg";
import { sha256Hex } from "@/lib/base/hash";
import type { Transaction } from "./client";
import { pool } from "./pool";

/** The pool, or the connection of an open transaction. */
export type SqlConnection = Pick<pg.ClientBase, "query">;

export type Statement<Row> = (values: unknown[], on?: SqlConnection) => Promise<Row[]>;

/** A prepared statement, for the paths that every step or request takes. Everything else goes through Prisma. */
export function statement<Row extends pg.QueryResultRow = never>(text: string): Statement<Row> {
  const name = sha256Hex(text).slice(0, 24);
  return async (values, on = pool()) => (await on.query<Row>({ name, text, values })).rows;
}

/** Lets a `statement` run inside one of Prisma's transactions. */
export function connectionOf(tx: Transaction): SqlConnection {
  const query = async ({ text, values = [] }: pg.QueryConfig<unknown[]>): Promise<{ rows: unknown }> => ({
    rows: await tx.$queryRawUnsafe(text, ...values),
  });
  return { query } as SqlConnection;
}

/** A transaction that is opened only if it turns out to be needed, since most commits are one statement. */
export interface LateTransaction {
  begin: () => Promise<SqlConnection>;
  /** The transaction's connection. Nothing until it has begun, so that a statement goes to the pool. */
  current: () => SqlConnection | undefined;
  /** Rolls back and gives the connection up. The transaction may then begin again. */
  undo: () => Promise<void>;
  /** Calls `listener`, perhaps more than once, when the transaction is about to end or has lost its connection. */
  onEnd: (listener: () => void) => void;
}

/**
 * Commits if `keep` accepts the result. Once it has begun, `work` must use no other connection: asking the pool for a
 * second one can deadlock.
 */
export async function withLateTransaction<Result>(
  work: (transaction: LateTransaction) => Promise<Result>,
  keep: (result: Result) => boolean = () => true,
  opening = "BEGIN",
): Promise<Result> {
  let client: pg.PoolClient | undefined;
  const listeners: (() => void)[] = [];
  const ending = (): void => listeners.forEach((listener) => listener());
  async function begin(): Promise<SqlConnection> {
    if (!client) {
      client = (await pool().connect()).on("error", ending);
      await client.query(opening);
    }
    return client;
  }
  function release(broken = false): void {
    client?.off("error", ending).release(broken);
    client = undefined;
  }
  async function undo(): Promise<void> {
    // A connection that cannot roll back is closed rather than reused.
    await client?.query("ROLLBACK").then(
      () => release(),
      () => release(true),
    );
  }
  try {
    const result = await work({ begin, current: () => client, undo, onEnd: (listener) => listeners.push(listener) });
    ending();
    await client?.query(keep(result) ? "COMMIT" : "ROLLBACK");
    release();
    return result;
  } catch (error) {
    ending();
    await undo();
    throw error;
  }
}

export function inTransaction<Result>(work: (connection: SqlConnection) => Promise<Result>): Promise<Result> {
  return withLateTransaction(async ({ begin }) => work(await begin()));
}
