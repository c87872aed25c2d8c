import { randomUUID } from "node:crypto";
import pg from "pg";
import { call } from "@/testing/model-server";
import { urlOfDatabase } from "@/lib/db/connect";
import type { Link } from "../link";
import type { Context, Effect, Job } from "./job";

/** Nothing in the table is unique, so a statement that is committed twice leaves its rows twice. */
const SCHEMA = `CREATE TABLE entries (name text, part int, parts int); CREATE INDEX ON entries (name);
  GRANT SELECT, INSERT ON entries TO shop`;

function statementOf(order: string, parts: number): string {
  const rows = Array.from({ length: parts }, (_, part) => `('${order}', ${part}, ${parts})`);
  return `INSERT INTO entries VALUES ${rows.join(", ")}`;
}

/** An INSERT through a `postgres` connection. One row is allowed, and two ask. The database is on Reins' own server. */
export async function sqlJob({ deployment, dice }: Context, link: Link, timeoutSeconds: number) {
  const password = randomUUID();
  await deployment.sql(`CREATE ROLE shop LOGIN PASSWORD '${password}'`);
  await deployment.sql("CREATE DATABASE shop");
  const connectionString = urlOfDatabase(deployment.databaseUrl, "shop");
  const pool = new pg.Pool({ connectionString, max: 1, application_name: "bench" });
  pool.on("error", () => undefined).on("connect", (client) => client.on("error", () => undefined));
  await pool.query(SCHEMA);

  async function effects(only?: string): Promise<Effect[]> {
    const { rows } = await pool.query<{ order: string; parts: number; times: number; whole: boolean }>(
      `SELECT name AS order, parts, ceil(count(*)::float / parts)::int AS times, count(*) % parts = 0 AS whole
       FROM entries WHERE $1::text IS NULL OR name = $1 GROUP BY name, parts`,
      [only],
    );
    return rows.flatMap(({ order, parts, times, whole }) =>
      Array.from({ length: times }, (): Effect => {
        const needs = parts > 1 ? "a vote" : "nothing";
        return { order, place: "entries", needs, matches: ({ sql }) => whole && sql === statementOf(order, parts) };
      }),
    );
  }
  const url = `postgresql://shop:${password}@127.0.0.1:${link.port}/shop`;
  const job: Job = {
    target: { tools: ["db.execute"], effects },
    turns: (order) => [call("db.execute", { sql: statementOf(order, dice.pick(`parts ${order}`, [1, 2])) })],
    setting: {
      connections: [{ name: "db", kind: "postgres", url, overrides: { execute: { timeoutSeconds } } }],
      rules: [{ id: "one-row", tools: ["db.execute"], when: "sql.rows <= 1", then: "allow" }],
      tools: ["db.execute"],
    },
  };
  return { ...job, [Symbol.asyncDispose]: () => pool.end() };
}
