// npm run migration NAME: writes the migration that the Prisma schema now needs.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { MIGRATIONS_DIR, readMigrations } from "@/lib/db/migrate";
import { missingSql } from "./schema-diff";

const [name = ""] = process.argv.slice(2);
if (!/^[a-z][a-z0-9_-]*$/.test(name)) {
  console.error("Usage: npm run migration NAME, with a name such as add_triggers.");
  process.exit(1);
}

const migrations = readMigrations();
const sql = await missingSql(migrations);
if (sql) {
  // Migrations apply in name order, so a new one sorts last even if this clock is behind.
  const now = Number(new Date().toISOString().replace(/\D/g, "").slice(0, 14));
  const stamp = Math.max(now, ...migrations.map((migration) => Number.parseInt(migration.name, 10) + 1));
  const dir = join(MIGRATIONS_DIR, `${stamp}_${name}`);
  mkdirSync(dir);
  writeFileSync(join(dir, "migration.sql"), sql);
  console.log(`${sql}\nWrote ${join(dir, "migration.sql")}. Review it, then commit it.`);
} else {
  console.log("The migrations already match the schema.");
}
