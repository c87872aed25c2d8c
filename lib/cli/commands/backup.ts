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

export async function backup(file: string, options: { keys: boolean }): Promise<void> {
  const taken = [file, keysFileOf(file)].find((path) => existsSync(path));
  if (taken) throw new AppError("conflict", `${taken} exists already. Name a new file.`);
  await using session = await openSession({ embedded: "borrow" });
  await requireMigrated(session.client, { orOlder: true });
  if (options.keys) await requireMatchingKeys(session.client);

  const partial = `${file}.${process.pid}.partial`;
  // The rename finishes a backup. Until then, its keys are only in the way of the next attempt.
  const paths = [partial, file, keysFileOf(file)].map((path) => resolve(path));
  using _cleanup = onDeath('rm -f "$1"; [ -e "$2" ] || rm -f "$3"', paths);
  try {
    // Opened here, because a stream might create it only after a failure had been cleaned up.
    const output = createWriteStream(partial, { fd: openSync(partial, "wx", 0o600), flush: true });
    await pipeline(dumpDatabase(session.client), createGzip(), output);
    if (options.keys) writeKeysFile(file);
    renameSync(partial, file);
  } catch (error) {
    const unfinished = existsSync(file) ? [partial] : [partial, keysFileOf(file)];
    for (const path of unfinished) if (existsSync(path)) rmSync(path);
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall ? new AppError("invalid", `Cannot write ${file} (${code}).`) : error;
  }

  const caution = options.keys
    ? `Its keys are in ${keysFileOf(file)}. Keep that elsewhere, as you would a password: a restore needs both.`
    : "It holds no keys, and cannot be restored without them.";
  console.log(`Wrote ${file} (${Math.ceil(statSync(file).size / 1024)} KiB). ${caution}`);
}
