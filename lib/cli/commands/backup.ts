import { createWriteStream, existsSync, renameSync, rmSync, statSync } from "node:fs";
import { pipeline } from "node:stream/promises";
import { createGzip } from "node:zlib";
import { AppError } from "@/lib/base/errors";
import { KEY_NAMES, readKey } from "@/lib/base/keys";
import { withConnection } from "@/lib/db/connect";
import { requireMatchingKeys } from "@/lib/db/key-check";
import { dumpDatabase } from "../backup/dump";
import { openSession } from "../database-session";
import { requireMigrated } from "../require-migrated";

export async function backup(file: string, options: { keys: boolean }): Promise<void> {
  if (existsSync(file)) throw new AppError("conflict", `${file} exists already. Name a new file.`);
  await using session = await openSession({ embedded: "borrow" });
  await requireMigrated(session.client, { orOlder: true });
  if (options.keys) await requireMatchingKeys(session.client);
  const keys = Object.fromEntries(
    options.keys ? KEY_NAMES.map((name) => [name, readKey(name).toString("base64")]) : [],
  );

  const partial = `${file}.${process.pid}.partial`;
  try {
    await withConnection(session.url, (client) => {
      const output = createWriteStream(partial, { flags: "wx", mode: 0o600, flush: true });
      return pipeline(dumpDatabase(client, keys), createGzip(), output);
    });
    renameSync(partial, file);
  } catch (error) {
    rmSync(partial, { force: true });
    const { syscall, code } = error as NodeJS.ErrnoException;
    throw syscall ? new AppError("invalid", `Cannot write ${file} (${code}).`) : error;
  }

  const caution = options.keys
    ? "It holds the keys, so guard it as you would a password."
    : "It holds no keys, and cannot be restored without them.";
  console.log(`Wrote ${file} (${Math.ceil(statSync(file).size / 1024)} KiB). ${caution}`);
}
