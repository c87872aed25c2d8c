import { randomBytes } from "node:crypto";
import { createWriteStream, existsSync, openSync, renameSync, rmSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { AppError } from "@/lib/base/errors";
import { requireMatchingKeys } from "@/lib/db/key-check";
import { dumpDatabase } from "../backup/dump";
import { keysFileOf, writeKeysFile } from "../backup/keys-file";
import { openSession } from "../database-session";
import { onDeath } from "../on-death";
import { requireMigrated } from "../require-migrated";

function requireFree(file: string): void {
  const taken = [file, keysFileOf(file)].find((path) => existsSync(path));
  if (taken) throw new AppError("conflict", `${taken} exists already. Name a new file.`);
}

/** The rename finishes a backup. Until then, its keys are only in the way of the next attempt. */
function finishWithKeys(partial: string, file: string): void {
  using _cleanup = onDeath('[ -e "$1" ] || rm -f "$2"', [resolve(file), resolve(keysFileOf(file))]);
  try {
    writeKeysFile(file);
    renameSync(partial, file);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== "EEXIST") rmSync(keysFileOf(file), { force: true });
    throw error;
  }
}

export async function backup(file: string, options: { keys: boolean }): Promise<void> {
  requireFree(file);
  await using session = await openSession({ embedded: "borrow" });
  await requireMigrated(session.client, { orOlder: true });
  if (options.keys) await requireMatchingKeys(session.client);

  const partial = `${file}.${randomBytes(4).toString("hex")}.partial`;
  using _cleanup = onDeath('rm -f "$1"', [resolve(partial)]);
  try {
    // Opened here, because a stream might create it only after a failure had been cleaned up.
    const output = createWriteStream(partial, { fd: openSync(partial, "wx", 0o600), flush: true });
    await pipeline(dumpDatabase(session.client), createGzip(), output);
    // A dump takes a while, and another backup may have taken the name since.
    requireFree(file);
    (options.keys ? finishWithKeys : renameSync)(partial, file);
  } catch (error) {
    if (existsSync(partial)) rmSync(partial);
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall ? new AppError("invalid", `Cannot write ${file} (${code}).`) : error;
  }

  const caution = options.keys
    ? `Its keys are in ${keysFileOf(file)}. Keep that elsewhere, as you would a password: a restore needs both.`
    : "It holds no keys, and cannot be restored without them.";
  console.log(`Wrote ${file} (${Math.ceil(statSync(file).size / 1024)} KiB). ${caution}`);
}
