// Which backup a database was filled from, until Reins first starts on it. It is a comment on a table, so that it commits
// with the restore and is in no later backup.
import { statSync } from "node:fs";
import pg from "pg";
import type { Header } from "./format";

export const markOf = (file: string, { createdAt }: Header): string =>
  `Restored from the backup of ${createdAt}, ${statSync(file).size} bytes`;

export async function readMark(client: pg.ClientBase): Promise<string | undefined> {
  const { rows } = await client.query<{ mark: string | null }>(
    "SELECT obj_description(to_regclass('_prisma_migrations'), 'pg_class') AS mark",
  );
  return rows[0]?.mark ?? undefined;
}

export async function writeMark(client: pg.ClientBase, mark: string): Promise<void> {
  await client.query(`COMMENT ON TABLE _prisma_migrations IS ${pg.escapeLiteral(mark)}`);
}

/** From here on the database may differ from its backup. */
export async function clearMark(client: pg.ClientBase): Promise<void> {
  if (await readMark(client)) await writeMark(client, "");
}
