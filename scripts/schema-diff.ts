import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { PrismaPg } from "@prisma/adapter-pg";
import { bindMigrationAwareSqlAdapterFactory } from "@prisma/driver-adapter-utils";
import { SchemaEngine } from "@prisma/schema-engine-wasm";
import pg from "pg";
import { PACKAGE_ROOT } from "@/lib/base/package-root";
import { startScratchServer } from "@/lib/cli/postgres/scratch";
import { type Migration, migrate } from "@/lib/db/migrate";

const SCHEMA_DIR = join(PACKAGE_ROOT, "prisma", "schema");
const { CHAR, TEXT } = pg.types.builtins;

/** The engine panics on rows about constraints, which it would ignore anyway, and its adapter cannot read "char". */
function poolForEngine(url: string): pg.Pool {
  const pool = new pg.Pool({ connectionString: url });
  const query = pool.query.bind(pool) as (...args: unknown[]) => Promise<pg.QueryResult>;
  return Object.assign(pool, {
    async query(...args: unknown[]): Promise<pg.QueryResult> {
      const result = await query(...args);
      if (result.fields.some(({ name }) => name === "constraint_type")) result.rows = [];
      for (const field of result.fields) if (field.dataTypeID === Number(CHAR)) field.dataTypeID = TEXT;
      return result;
    },
  });
}

/**
 * The SQL that takes a database from these migrations to the Prisma schema, or nothing if they agree. It uses Prisma's
 * WebAssembly engine, an internal API to recheck at each upgrade, because the native engine is not in any npm package.
 */
export async function missingSql(migrations: Migration[]): Promise<string | undefined> {
  const files = readdirSync(SCHEMA_DIR).map((path) => ({
    path,
    content: readFileSync(join(SCHEMA_DIR, path), "utf8"),
  }));
  await using server = await startScratchServer();
  await migrate(server.url, migrations);
  const pool = poolForEngine(server.url);
  try {
    Object.assign(globalThis, { PRISMA_WASM_PANIC_REGISTRY: { set_message: console.error } });
    const engine = await SchemaEngine.new(
      { datamodels: files.map(({ path, content }) => [path, content]) },
      () => undefined,
      bindMigrationAwareSqlAdapterFactory(new PrismaPg(pool)),
    );
    const { stdout, exitCode } = await engine.diff({
      from: { tag: "schemaDatasource", files, configDir: SCHEMA_DIR },
      to: { tag: "schemaDatamodel", files },
      script: true,
      exitCode: true,
      filters: { externalTables: [], externalEnums: [] },
    });
    return exitCode === 0 ? undefined : (stdout ?? "");
  } finally {
    await pool.end();
  }
}
