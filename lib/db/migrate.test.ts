import { expect, test } from "vitest";
import { createDatabase } from "@/e2e/support/database";
import { sha256Hex } from "@/lib/base/hash";
import { withConnection } from "./connect";
import { appliedMigrations, migrate, readMigrations } from "./migrate";

const migration = (name: string, sql: string) => ({ name, sql, checksum: sha256Hex(sql) });
const first = migration("1_first", "CREATE TABLE a (n int)");
const second = migration("2_second", "CREATE TABLE b (n int)");

test("processes that start together apply each migration once", async () => {
  const url = await createDatabase("empty");
  const applied = await Promise.all([migrate(url), migrate(url), migrate(url)]);
  expect(applied.flat()).toEqual(readMigrations().map(({ name }) => name));
});

test("a user who may not install extensions gets every migration, and one index fewer", async () => {
  const indexesAs = async (role: "none" | "pg_monitor") => {
    const url = new URL(await createDatabase("empty"));
    await withConnection(url.href, (client) => client.query("GRANT ALL ON SCHEMA public TO pg_monitor"));
    url.searchParams.set("options", `-c role=${role}`);
    expect(await migrate(url.href)).toHaveLength(readMigrations().length);
    const { rows } = await withConnection(url.href, (client) => client.query("SELECT indexname FROM pg_indexes"));
    return new Set(rows.map(({ indexname }) => indexname));
  };
  const [all, fewer] = [await indexesAs("none"), await indexesAs("pg_monitor")];
  expect([...all.difference(fewer)]).toEqual(["Run_title"]);
});

test("a failing migration leaves nothing of itself", async () => {
  const url = await createDatabase("empty");
  const broken = migration("2_second", "CREATE TABLE b (n int); SELECT 1 / 0");
  await expect(migrate(url, [first, broken])).rejects.toThrow(/2_second failed and was rolled back: division by zero/);
  expect(await withConnection(url, appliedMigrations)).toMatchObject([{ name: "1_first" }]);
  expect(await migrate(url, [first, second])).toEqual(["2_second"]);
});

test("a database from a newer release, or with another history, is refused", async () => {
  const url = await createDatabase("empty");
  await migrate(url, [first, second]);
  await expect(migrate(url, [first])).rejects.toThrow(/newer release of Reins \(migration 2_second\)/);
  await expect(migrate(url, [migration("1_first", "SELECT 1"), second])).rejects.toThrow(/1_first has changed/);
});
