import { createPrivateKey, type KeyObject, randomBytes } from "node:crypto";
import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { settings } from "./settings";

/** `secrets` encrypts stored credentials, `auth` signs sign-ins, `permit` signs runner permits, `audit` signs checkpoints. */
export const KEY_NAMES = ["secrets", "auth", "permit", "audit"] as const;
export type KeyName = (typeof KEY_NAMES)[number];

const pathOf = (name: KeyName): string => join(settings().dataDir, "keys", name);
const fromEnvironment = (name: KeyName): string | undefined => process.env[`REINS_${name.toUpperCase()}_KEY`];

/** The 32 bytes of a key, from `REINS_<NAME>_KEY` or the data folder. */
export function readKey(name: KeyName): Buffer {
  return Buffer.from(fromEnvironment(name) ?? readFileSync(pathOf(name), "utf8"), "base64");
}

export function createMissingKeys(): void {
  for (const name of KEY_NAMES) {
    if (fromEnvironment(name) || existsSync(pathOf(name))) continue;
    mkdirSync(join(settings().dataDir, "keys"), { recursive: true, mode: 0o700 });
    writeFileSync(pathOf(name), `${randomBytes(32).toString("base64")}\n`, { mode: 0o600, flag: "wx" });
  }
}

// RFC 8410: the PKCS #8 form of an Ed25519 key is this prefix and the 32-byte seed.
const ED25519_PKCS8_PREFIX = Buffer.from("302e020100300506032b657004220420", "hex");

export function signingKeyFrom(seed: Buffer): KeyObject {
  return createPrivateKey({ key: Buffer.concat([ED25519_PKCS8_PREFIX, seed]), format: "der", type: "pkcs8" });
}
