import { accessSync, constants } from "node:fs";
import { dirname, join } from "node:path";
import { FOLDER_LIMITS } from "@/lib/base/limits/runners";
import { isGitPath, isSecretPath } from "../folder/guarded-paths";
import { type Entry, isMachinery, walk } from "../folder/walk";
import type { Confinement } from "./confinement";

export type Guards = Pick<Confinement, "frozen" | "hidden" | "anchored">;

export const NO_GUARDS: Guards = { frozen: [], hidden: [], anchored: [] };

function canLookInto(directory: string): boolean {
  try {
    accessSync(directory, constants.R_OK | constants.X_OK);
    return true;
  } catch {
    return false;
  }
}

/**
 * What to keep from one command in a guarded folder. A command must not be able to put a secret where the next search
 * for them does not look, so their directories cannot be moved, and one that cannot be searched is hidden whole.
 */
export async function guardsIn(root: string): Promise<Guards> {
  if (!canLookInto(root)) throw new Error("The folder cannot be read, so its secret files cannot be found.");
  const frozen: string[] = [];
  const hidden: Guards["hidden"] = [];
  const anchored = new Set<string>();
  let entries = 0;
  const enter = (entry: Entry): boolean =>
    !isMachinery(entry) && !isSecretPath(entry.path) && canLookInto(join(root, entry.path));
  for await (const { path, dirent } of walk(root, ".", enter)) {
    if (++entries > FOLDER_LIMITS.walkedEntries) {
      throw new Error(
        `The folder has over ${FOLDER_LIMITS.walkedEntries} entries, too many to find its secret files in.`,
      );
    }
    const full = join(root, path);
    const isDirectory = dirent.isDirectory();
    if (dirent.isSymbolicLink()) continue;
    if (isSecretPath(path) || (isDirectory && !canLookInto(full))) hidden.push({ path: full, isDirectory });
    else if (isGitPath(path)) frozen.push(full);
    else continue;
    for (let above = dirname(full); above !== root; above = dirname(above)) anchored.add(above);
  }
  return { frozen, hidden, anchored: [...anchored].sort() };
}
