import { spawn } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterEach, beforeEach, expect, test, vi } from "vitest";
import { withConnection } from "@/lib/db/connect";
import { migrate, readMigrations } from "@/lib/db/migrate";
import { openCluster } from "./cluster";
import { findPrograms, packagedPrograms, SERVER_USER } from "./programs";

let dataDir: string;

beforeEach(() => {
  dataDir = mkdtempSync(join(tmpdir(), "reins-cluster-"));
  return () => rmSync(dataDir, { recursive: true, force: true });
});
afterEach(() => vi.unstubAllEnvs());

test("the PostgreSQL from npm runs the migrations, and keeps its data and port over a restart", async () => {
  chmodSync(dataDir, 0o755);
  const programs = await packagedPrograms(join(dataDir, "postgres-programs"));
  expect(programs?.major).toBe(18);
  const cluster = await openCluster(dataDir, { durable: false, programs });
  try {
    const url = await cluster.start();
    expect(await migrate(url)).toHaveLength(readMigrations().length);
    const { rows } = await withConnection(url, (client) => client.query("SELECT 'École' ILIKE 'éCOLE' AS same"));
    expect(rows).toEqual([{ same: true }]);
    await cluster.stop();
    // This time the programs are chosen by the version that wrote the folder.
    expect(await (await openCluster(dataDir, { durable: false })).start()).toBe(url);
    expect(await migrate(url)).toEqual([]);
  } finally {
    await cluster.stop();
  }
});

test("a data folder whose PostgreSQL is not installed is refused by version", async () => {
  mkdirSync(join(dataDir, "postgres", "data"), { recursive: true });
  writeFileSync(join(dataDir, "postgres", "data", "PG_VERSION"), "99\n");
  await expect(openCluster(dataDir)).rejects.toThrow(/Found no PostgreSQL 99, which wrote this data folder/);
});

test("REINS_PG_BIN is never passed over", async () => {
  vi.stubEnv("REINS_PG_BIN", dataDir);
  await expect(openCluster(dataDir)).rejects.toThrow(/REINS_PG_BIN .* does not hold a working PostgreSQL 15 or later/);
});

test("a data folder that cannot be made is named", async () => {
  writeFileSync(join(dataDir, "file"), "");
  await expect(openCluster(join(dataDir, "file", "data"))).rejects.toThrow(/Cannot write to .* \(ENOTDIR\)/);
});

test("a lock file whose process id now belongs to another program is reported, whatever the folder's name", async () => {
  chmodSync(dataDir, 0o755);
  const programs = await findPrograms(join(dataDir, "postgres-programs"));
  const folder = join(dataDir, `a $b "c" \`d\` 'e'`);
  const cluster = await openCluster(folder, { durable: false, programs });
  const lockFile = join(folder, "postgres", "data", "postmaster.pid");
  await cluster.start();
  const lock = readFileSync(lockFile, "utf8");
  await cluster.stop();
  const other = spawn("cat", { ...SERVER_USER, cwd: "/" });
  writeFileSync(lockFile, lock.replace(/^\d+/, String(other.pid)));
  await expect(cluster.start()).rejects.toThrow(/locked, but does not answer.* delete .*postmaster\.pid/);
  other.stdin.end();
});
