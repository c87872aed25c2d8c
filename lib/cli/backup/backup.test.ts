import { randomBytes } from "node:crypto";
import { readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import type pg from "pg";
import { beforeEach, expect, test, vi } from "vitest";
import { useNewInstall } from "@/testing/install-in-process";
import { replaceSecrets } from "@/lib/access/secrets";
import { readStoredSecrets } from "@/lib/db/stored-secrets";
import { hasKey, KEY_NAMES, keyFile, newKey, nextKeyFile, readKey } from "@/lib/base/keys";
import { db } from "@/lib/db/client";
import { withConnection } from "@/lib/db/connect";
import { enqueue, type Job } from "@/lib/db/jobs";
import { adoptKeys } from "@/lib/db/key-check";
import { appliedMigrations, migrate, readMigrations } from "@/lib/db/migrate";
import { databaseUrl, pool } from "@/lib/db/pool";
import { changeWorkspace } from "@/lib/journal/change-workspace";
import { pruneDeliveriesJob } from "@/lib/notify/deliver";
import { backup } from "../commands/backup";
import { restore } from "../commands/restore";
import { clearMark } from "./restored-mark";
import { listTables } from "./tables";

const { moveTo, folder, printed } = useNewInstall();
const AWKWARD = 'tab\t line\n\r\\.\n\\N "q" \u2028\u2029 お客様 🧵';
const query = <Result>(work: (client: pg.Client) => Promise<Result>) => withConnection(databaseUrl(), work);
let file: string;

async function everyRow(client: pg.Client) {
  const rows: Record<string, unknown> = {};
  for (const { table } of await listTables(client)) {
    rows[table] = (await client.query(`SELECT md5(t::text) FROM "${table}" t ORDER BY 1`)).rows;
  }
  return rows;
}

beforeEach(async () => {
  await moveTo("migrated");
  await query(adoptKeys);
  file = join(folder(), "reins.backup");
  await changeWorkspace("ws_1", async ({ tx, record }) => {
    await tx.workspace.create({ data: { id: "ws_1", name: AWKWARD } });
    await replaceSecrets(tx, { workspaceId: "ws_1", ownerId: "conn_1" }, { apiKey: "marker-secret" });
    const long = `${AWKWARD.repeat(5000)}${randomBytes(50_000).toString("hex")}`;
    record({
      type: "workspace.created",
      data: { by: "operator", target: { kind: "workspace", id: "ws_1", name: long } },
    });
  });
});

test("a round trip gives back every row and key, and the secrets still decrypt", async () => {
  const [rows, keys] = [await query(everyRow), KEY_NAMES.map(readKey)];
  await backup(file, { keys: true });
  for (const path of [file, `${file}.keys`]) expect(statSync(path).mode & 0o777).toBe(0o600);
  const text = gunzipSync(readFileSync(file)).toString();
  for (const secret of ["marker-secret", ...keys.map((key) => key.toString("base64"))])
    expect(text).not.toContain(secret);
  await expect(backup(file, { keys: true })).rejects.toThrow(/exists already/);
  await expect(restore(file, {})).rejects.toThrow(/not empty/);

  await moveTo("empty");
  await restore(file, { resume: true });
  expect(await query(everyRow)).toEqual(rows);
  expect(KEY_NAMES.map(readKey)).toEqual(keys);
  expect(await readStoredSecrets(db(), { workspaceId: "ws_1" })).toMatchObject([{ value: "marker-secret" }]);
  await expect(pool().query(`DELETE FROM "Event"`)).rejects.toThrow(/append-only/);
  await expect(pool().query(`DELETE FROM "Workspace"`)).rejects.toThrow(/foreign key/);
});

test("a job that was waiting is waiting again", async () => {
  await enqueue(pruneDeliveriesJob as Job<object>, { id: "dlv_1" }, { delaySeconds: 3600 });
  await backup(file, { keys: true });
  await moveTo("empty");
  await restore(file, {});
  const { rows } = await pool().query("SELECT name, data, start_after > now() + '50 min' AS later FROM pgboss.job");
  expect(rows).toEqual([{ name: pruneDeliveriesJob.name, data: { id: "dlv_1" }, later: true }]);
});

test("a backup without keys restores only beside the same keys", async () => {
  const keys = KEY_NAMES.map((name) => [name, readKey(name).toString("base64")] as const);
  await backup(file, { keys: false });
  await moveTo("empty");
  await expect(restore(file, {})).rejects.toThrow(/secrets key .* is missing. Put .*reins.backup.keys beside/);
  for (const [name, key] of keys) vi.stubEnv(`REINS_${name.toUpperCase()}_KEY`, key);
  await restore(file, {});
  expect(await db().workspace.count()).toBe(1);
});

test("a restore stops every workspace, with or without unfinished runs", async () => {
  await backup(file, { keys: true });
  await moveTo("empty");
  await restore(file, {});
  expect(await db().workspace.findMany()).toMatchObject([{ stopped: true }]);
  expect(await db().event.count({ where: { type: "workspace.stopped" } })).toBe(1);
});

test("a restore that fails at its very end leaves nothing, and one that committed is finished by the next", async () => {
  await enqueue(pruneDeliveriesJob as Job<object>, { id: "dlv_1" });
  await backup(file, { keys: true });
  const keys = KEY_NAMES.map(readKey);
  await moveTo("empty");
  const jobs = async () => (await pool().query("SELECT FROM pgboss.job")).rowCount;
  await pool().query(`
    CREATE FUNCTION cut() RETURNS event_trigger LANGUAGE plpgsql AS $$ BEGIN
      IF current_query() LIKE '%Restored from%' THEN RAISE 'cut'; END IF; END $$;
    CREATE EVENT TRIGGER cut ON ddl_command_start EXECUTE FUNCTION cut()`);
  await expect(restore(file, {})).rejects.toThrow("cut");
  expect([await query(listTables), await jobs(), KEY_NAMES.some(hasKey)]).toEqual([[], 0, false]);

  await pool().query("DROP EVENT TRIGGER cut");
  await restore(file, {});
  // As if it had been killed just after its commit.
  for (const name of KEY_NAMES) renameSync(keyFile(name), nextKeyFile(name));
  await restore(file, {});
  expect(printed()).toMatch(/already restored here.*\nThe stop switch is on/);
  const stops = await db().event.count({ where: { type: "workspace.stopped" } });
  expect([KEY_NAMES.map(readKey), await jobs(), stops]).toEqual([keys, 1, 1]);

  await query(clearMark);
  await expect(restore(file, {})).rejects.toThrow(/not empty/);
});

test("a backup that loses the database leaves no file", async () => {
  await query(async (client) => {
    await client.query(`BEGIN; LOCK "Workspace"`);
    const failed = expect(backup(file, { keys: true })).rejects.toThrow(/terminat/i);
    const cut = `SELECT pg_terminate_backend(pid) FROM pg_stat_activity
      WHERE datname = current_database() AND wait_event_type = 'Lock'`;
    await expect.poll(async () => (await pool().query(cut)).rowCount, { timeout: 20_000 }).toBe(1);
    await failed;
  });
  expect(readdirSync(folder()).filter((name) => name.startsWith("reins.backup"))).toEqual([]);
});

test.each([
  ["", false],
  [".keys", true],
])("a backup leaves alone a FILE%s that appears while it runs", async (ending, keys) => {
  const running = backup(file, { keys });
  writeFileSync(file + ending, "another backup's");
  await expect(running).rejects.toThrow(/exists already/);
  expect(readFileSync(file + ending, "utf8")).toBe("another backup's");
  expect(readdirSync(folder()).filter((name) => name.startsWith("reins.backup"))).toHaveLength(1);
});

test("the keys of another backup are refused, and leave nothing in the way of the right ones", async () => {
  await backup(file, { keys: true });
  const right = readFileSync(`${file}.keys`, "utf8");
  await moveTo("empty");
  writeFileSync(`${file}.keys`, JSON.stringify({ ...JSON.parse(right), audit: newKey().toString("base64") }));
  await expect(restore(file, {})).rejects.toThrow(/keys of another backup/);
  writeFileSync(`${file}.keys`, right.slice(0, 50));
  await expect(restore(file, {})).rejects.toThrow(/keys is damaged/);
  writeFileSync(`${file}.keys`, right);
  await restore(file, {});
  expect(await db().workspace.count()).toBe(1);
});

test("a restore never replaces another key", async () => {
  await backup(file, { keys: true });
  await moveTo("empty");
  vi.stubEnv("REINS_AUDIT_KEY", newKey().toString("base64"));
  await expect(restore(file, {})).rejects.toThrow(/REINS_AUDIT_KEY holds another key/);
  expect(await query(listTables)).toEqual([]);
});

test("a backup of an older schema is restored, then upgraded", async () => {
  const known = readMigrations();
  const older = known.slice(0, 1);
  await moveTo("empty");
  await migrate(databaseUrl(), older);
  await query(adoptKeys);
  await backup(file, { keys: true });
  await moveTo("empty");
  await restore(file, {});
  expect(await query(appliedMigrations)).toHaveLength(known.length);
});

test("a file that is cut, altered, foreign or from a newer release restores nothing", async () => {
  await backup(file, { keys: true });
  const whole = readFileSync(file);
  const text = gunzipSync(whole).toString();
  const wrongChecksum = Buffer.from(whole);
  wrongChecksum.writeUInt32LE(0, whole.length - 8);
  await moveTo("empty");

  const cases: [Buffer, RegExp][] = [
    [whole.subarray(0, whole.length / 2), /is damaged/],
    [whole.subarray(0, whole.length - 4), /is damaged/],
    [wrongChecksum, /is damaged/],
    [gzipSync(text.replace('{"end":true}\n', "")), /is damaged/],
    [Buffer.from("-- PostgreSQL database dump\n"), /not a backup/],
    [Buffer.alloc(0), /not a backup/],
    [gzipSync(text.replace('"version":1', '"version":2')), /newer release/],
    [gzipSync(text.replace(readMigrations()[0].name, "from_the_future")), /newer release/],
  ];
  for (const [content, message] of cases) {
    writeFileSync(file, content);
    await expect(restore(file, {})).rejects.toThrow(message);
    expect(await query(listTables)).toEqual([]);
  }
  await expect(restore(`${file}.missing`, {})).rejects.toThrow(/Cannot read .* \(ENOENT\)/);
});

test("a backup that cannot be written says why", async () => {
  await expect(backup(join(file, "nowhere", "b"), { keys: true })).rejects.toThrow(/Cannot write .* \(ENOENT\)/);
});
