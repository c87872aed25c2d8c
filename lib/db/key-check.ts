import { existsSync, renameSync } from "node:fs";
import type pg from "pg";
import { AppError } from "@/lib/base/errors";
import {
  createMissingKeys,
  fingerprintOf,
  hasKey,
  KEY_NAMES,
  type KeyName,
  keyFile,
  keySource,
  keyVariable,
  nextKeyFile,
  readKey,
  readKeyFile,
} from "@/lib/base/keys";

export async function storedFingerprints(client: pg.ClientBase): Promise<Map<string, string>> {
  const { rows } = await client.query<{ name: string; fingerprint: string }>(`SELECT * FROM "KeyFingerprint"`);
  return new Map(rows.map(({ name, fingerprint }) => [name, fingerprint]));
}

export async function storeFingerprint(client: pg.ClientBase, name: KeyName, key: Buffer): Promise<void> {
  await client.query(`INSERT INTO "KeyFingerprint" VALUES ($1, $2) ON CONFLICT (name) DO UPDATE SET fingerprint = $2`, [
    name,
    fingerprintOf(key),
  ]);
}

/** A rotation or a restore puts a key beside its place until its commit, and may have been killed just after. */
function finishRotation(name: KeyName, fingerprint?: string): void {
  const next = nextKeyFile(name);
  if (existsSync(next) && fingerprintOf(readKeyFile(next)) === fingerprint) renameSync(next, keyFile(name));
}

/** Refuses unless this process holds every key that the database was written with. */
export async function requireMatchingKeys(client: pg.ClientBase): Promise<void> {
  const stored = await storedFingerprints(client);
  for (const name of KEY_NAMES) {
    if (!stored.has(name)) throw new AppError("conflict", "This database has no keys yet. Run `reins start` first.");
    finishRotation(name, stored.get(name));
    if (!hasKey(name)) {
      const advice = `Put it back at ${keyFile(name)}, or set ${keyVariable(name)}.`;
      throw new AppError("conflict", `The ${name} key that this database was written with is missing. ${advice}`);
    }
    if (fingerprintOf(readKey(name)) !== stored.get(name)) {
      throw new AppError("conflict", `${keySource(name)} is not the ${name} key that this database was written with.`);
    }
  }
}

/** Binds keys to a new database, making those that no setting gives. A database that has keys never gets others. */
export async function adoptKeys(client: pg.ClientBase): Promise<void> {
  await client.query(`BEGIN; LOCK "KeyFingerprint" IN EXCLUSIVE MODE`);
  const stored = await storedFingerprints(client);
  const unbound = KEY_NAMES.filter((name) => !stored.has(name));
  createMissingKeys(unbound);
  for (const name of unbound) await storeFingerprint(client, name, readKey(name));
  await client.query("COMMIT");
  await requireMatchingKeys(client);
}
