import type { Deployment } from "../../support/deployment";

// A sequence counts the refusals, because it is not rolled back with them.
const SCHEMA = `
  CREATE SCHEMA chaos;
  CREATE TABLE chaos.disk AS SELECT false AS is_full;
  CREATE SEQUENCE chaos.refusals;
  CREATE FUNCTION chaos.refuse() RETURNS trigger LANGUAGE plpgsql AS $$
  BEGIN
    IF NOT (SELECT is_full FROM chaos.disk) THEN RETURN NULL; END IF;
    PERFORM nextval('chaos.refusals');
    RAISE disk_full USING HINT = 'Check free disk space.',
      MESSAGE = format('could not extend file "%s": No space left on device', pg_relation_filepath(TG_RELID));
  END $$`;

export type DatabaseDisk = Awaited<ReturnType<typeof prepareDatabaseDisk>>;

/** Lets every table of Reins refuse writes with the error that PostgreSQL gives for a full disk, SQLSTATE 53100. */
export async function prepareDatabaseDisk({ sql }: Deployment) {
  await sql(SCHEMA);
  const tables = await sql<{ name: string }>(
    "SELECT format('%I', tablename) AS name FROM pg_tables WHERE schemaname = 'public'",
  );
  for (const { name } of tables)
    await sql(`CREATE TRIGGER full_disk BEFORE INSERT OR UPDATE ON ${name} EXECUTE FUNCTION chaos.refuse()`);
  return {
    setFull: (full: boolean) => sql("UPDATE chaos.disk SET is_full = $1", [full]),
    async refusals(): Promise<number> {
      const [row] = await sql<{ count: number }>(
        "SELECT last_value::int + is_called::int AS count FROM chaos.refusals",
      );
      return row?.count ?? 0;
    },
  };
}
