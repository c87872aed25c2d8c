import { createCipheriv, createDecipheriv, randomBytes } from "node:crypto";
import { sha256Hex } from "@/lib/base/hash";
import { readKey } from "@/lib/base/keys";
import type { Transaction } from "@/lib/db/client";

/** The provider, connection, channel or trigger that holds some secrets. */
export interface SecretOwner {
  workspaceId: string;
  ownerId: string;
}

export interface Secret {
  ownerId: string;
  name: string;
  value: string;
}

interface Place extends SecretOwner {
  name: string;
}

interface Sealed {
  keyId: string;
  ciphertext: Uint8Array<ArrayBuffer>;
}

/** A transaction, or `db()`. */
type Store = Pick<Transaction, "secret">;

const CIPHER = "aes-256-gcm";
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

export function keyIdOf(key: Buffer): string {
  return sha256Hex(Buffer.concat([Buffer.from("reins key id\0"), key])).slice(0, 16);
}

/** Authenticated with the value, so that a row copied to another place does not decrypt. */
function bindingOf({ workspaceId, ownerId, name }: Place): Buffer {
  return Buffer.from(JSON.stringify([workspaceId, ownerId, name]));
}

/** The stored form is the nonce, the encrypted value and the tag. */
export function encryptSecret(key: Buffer, place: Place, value: string): Sealed {
  const nonce = randomBytes(NONCE_BYTES);
  const cipher = createCipheriv(CIPHER, key, nonce).setAAD(bindingOf(place));
  const ciphertext = Buffer.concat([nonce, cipher.update(value, "utf8"), cipher.final(), cipher.getAuthTag()]);
  return { keyId: keyIdOf(key), ciphertext };
}

export function decryptSecret(key: Buffer, { keyId, ciphertext, ...place }: Place & Sealed): string {
  if (keyId !== keyIdOf(key)) {
    throw new Error(`A secret was stored under the key ${keyId}, but this process has the key ${keyIdOf(key)}.`);
  }
  const decipher = createDecipheriv(CIPHER, key, ciphertext.subarray(0, NONCE_BYTES), { authTagLength: TAG_BYTES })
    .setAAD(bindingOf(place))
    .setAuthTag(ciphertext.subarray(-TAG_BYTES));
  return Buffer.concat([decipher.update(ciphertext.subarray(NONCE_BYTES, -TAG_BYTES)), decipher.final()]).toString();
}

async function readWhere(store: Store, where: { workspaceId: string; ownerId?: string }): Promise<Secret[]> {
  const rows = await store.secret.findMany({ where, orderBy: { name: "asc" } });
  if (rows.length === 0) return [];
  const key = readKey("secrets");
  return rows.map((row) => ({ ownerId: row.ownerId, name: row.name, value: decryptSecret(key, row) }));
}

export function readWorkspaceSecrets(store: Store, workspaceId: string): Promise<Secret[]> {
  return readWhere(store, { workspaceId });
}

/** An owner's secrets by name. */
export async function readSecrets(
  store: Store,
  { workspaceId, ownerId }: SecretOwner,
): Promise<Record<string, string>> {
  const secrets = await readWhere(store, { workspaceId, ownerId });
  return Object.fromEntries(secrets.map(({ name, value }) => [name, value]));
}

/** Makes `values` the owner's only secrets, and says whether any was added, dropped or given another value. */
export async function replaceSecrets(tx: Store, owner: SecretOwner, values: Record<string, string>): Promise<boolean> {
  const { workspaceId, ownerId } = owner;
  const before = await readSecrets(tx, owner);
  const after = Object.entries(values);
  if (after.length === Object.keys(before).length && after.every(([name, value]) => before[name] === value)) {
    return false;
  }
  const key = readKey("secrets");
  await deleteSecrets(tx, owner);
  await tx.secret.createMany({
    data: after.map(([name, value]) => {
      const place = { workspaceId, ownerId, name };
      return { ...place, ...encryptSecret(key, place, value) };
    }),
  });
  return true;
}

/** Says whether the owner had any. */
export async function deleteSecrets(tx: Store, { workspaceId, ownerId }: SecretOwner): Promise<boolean> {
  return (await tx.secret.deleteMany({ where: { workspaceId, ownerId } })).count > 0;
}
