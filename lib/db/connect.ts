import type pg from "pg";
import { AppError, messageOf } from "@/lib/base/errors";
import { WatchedClient } from "./watched-client";

/** Whatever the server's own settings are, values travel in the forms that the drivers assume. Prisma's assumes UTC. */
export const SESSION_SETTINGS =
  "SET timezone = 'UTC'; SET datestyle = 'ISO, MDY'; SET intervalstyle = postgres; SET extra_float_digits = 3";

/** A connection of its own, for work that holds session locks or runs before the pool can. */
export async function connect(url: string): Promise<pg.Client> {
  const client = new WatchedClient({ connectionString: url });
  try {
    await client.connect();
    await client.query(SESSION_SETTINGS);
  } catch (error) {
    const reason = messageOf(error instanceof AggregateError ? error.errors[0] : error);
    throw new AppError("unavailable", `Cannot connect to PostgreSQL at ${client.host}:${client.port}: ${reason}.`);
  }
  return client;
}

export async function withConnection<Result>(
  url: string,
  work: (client: pg.Client) => Promise<Result>,
): Promise<Result> {
  const client = await connect(url);
  try {
    return await work(client);
  } finally {
    await client.end();
  }
}

/** The URL of another database on the same server. */
export function urlOfDatabase(url: string, name: string): string {
  return Object.assign(new URL(url), { pathname: `/${name}` }).href;
}
