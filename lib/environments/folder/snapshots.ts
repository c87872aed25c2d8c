import { createHash } from "node:crypto";
import { createReadStream, lstatSync, readlinkSync } from "node:fs";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import { sha256Hex } from "@/lib/base/hash";
import { FOLDER_LIMITS } from "@/lib/base/limits/runners";
import type { ChangedFile } from "../types";
import { openInside } from "./confine";
import { isMachinery, walk } from "./walk";

/** By path. While `stamp` is the same, so is the content. */
export type Snapshot = Map<string, { stamp?: string; sha256: string }>;

/** File times are coarse, so a file this fresh could change again and keep them. */
const SETTLED_AFTER_MS = 50;

async function hashOfFile(root: string, path: string): Promise<string> {
  const hash = createHash("sha256");
  await pipeline(createReadStream("", { fd: openInside(root, path) }), hash);
  return hash.digest("hex");
}

/** The hash of every file outside `.git` and `node_modules`, or undefined if there is too much to read. */
export async function takeSnapshot(root: string, earlier?: Snapshot): Promise<Snapshot | undefined> {
  const snapshot: Snapshot = new Map();
  let entries = 0;
  let bytes = 0;
  for await (const { path, dirent } of walk(root, ".", (entry) => !isMachinery(entry))) {
    if (++entries > FOLDER_LIMITS.walkedEntries || bytes > FOLDER_LIMITS.hashedBytes) return undefined;
    try {
      if (dirent.isSymbolicLink()) snapshot.set(path, { sha256: sha256Hex(readlinkSync(join(root, path), "buffer")) });
      if (!dirent.isFile()) continue;
      const { ino, size, mtimeMs, ctimeMs } = lstatSync(join(root, path));
      if ((bytes += size) > FOLDER_LIMITS.hashedBytes) return undefined;
      const stamp = Date.now() - ctimeMs > SETTLED_AFTER_MS ? `${ino} ${size} ${mtimeMs} ${ctimeMs}` : undefined;
      const known = earlier?.get(path);
      snapshot.set(path, stamp && known?.stamp === stamp ? known : { stamp, sha256: await hashOfFile(root, path) });
    } catch {
      // It cannot be read, or was removed just now.
    }
  }
  return snapshot;
}

export function changesBetween(before: Snapshot, after: Snapshot): ChangedFile[] {
  return [...new Set([...before.keys(), ...after.keys()])]
    .map((path) => ({ path, before: before.get(path)?.sha256 ?? null, after: after.get(path)?.sha256 ?? null }))
    .filter((file) => file.before !== file.after);
}
