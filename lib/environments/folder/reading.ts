import { statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { clock } from "@/lib/base/clock";
import { FOLDER_LIMITS } from "@/lib/base/limits/runners";
import { shorten } from "@/lib/base/text";
import { ANY_NAME } from "@/lib/policy/path-rules";
import { type Folder, resolveInside } from "./confine";
import type { FolderArguments } from "./definitions";
import { isGitPath, isSecretPath } from "./guarded-paths";
import { isRestricted } from "./restrictions";
import { BinaryFileError, EncodingError, linesInside } from "./text-lines";
import { LineMatcher } from "./line-matcher";
import { type Entry, gitIgnores, walk } from "./walk";

const LINES_BETWEEN_BREATHS = 2000;

function isDirectory(folder: Folder, resolved: string): boolean {
  const stats = statSync(join(folder.root, resolved), { throwIfNoEntry: false });
  if (!stats) throw new Error(`${resolved} does not exist.`);
  return stats.isDirectory();
}

export async function listFiles(folder: Folder, { path }: FolderArguments<"list_files">): Promise<string> {
  const start = resolveInside(folder, path, { tool: "list_files" });
  if (!isDirectory(folder, start)) return start;
  const ignored = gitIgnores(folder.root, start);
  const names: string[] = [];
  let more = "";
  const closed = (directory: string): boolean =>
    [directory, join(directory, ANY_NAME)].some((it) => isRestricted(folder.restrictions, "list_files", it));
  // If rules ask about the directory that the call names, a person has approved this listing.
  const approved = isRestricted(folder.restrictions, "list_files", start);
  const opens = (entry: Entry): boolean => !ignored(entry) && (approved || !closed(entry.path));
  for await (const entry of walk(folder.root, start, opens)) {
    if (names.length === FOLDER_LIMITS.listedEntries) {
      more = `\n[These are the nearest ${names.length} entries. List a directory to see more of it.]`;
      break;
    }
    names.push(entry.dirent.isDirectory() ? `${entry.path}/` : entry.path);
  }
  return names.length > 0 ? names.sort().join("\n") + more : "The directory is empty.";
}

async function* filesToSearch(folder: Folder, start: string): AsyncGenerator<string> {
  if (!isDirectory(folder, start)) return yield start;
  const ignored = gitIgnores(folder.root, start);
  for await (const entry of walk(folder.root, start, (directory) => !ignored(directory))) {
    if (entry.dirent.isFile() && !ignored(entry)) yield entry.path;
  }
}

/** Of a long line, the part around the match. */
function excerpt(line: string, at: number): string {
  const from = line.length > FOLDER_LIMITS.matchChars ? at - Math.floor(FOLDER_LIMITS.matchChars / 3) : 0;
  return shorten(from > 0 ? `…${line.slice(from)}` : line, FOLDER_LIMITS.matchChars).toWellFormed();
}

export async function search(folder: Folder, input: FolderArguments<"search">, signal: AbortSignal): Promise<string> {
  const matcher = new LineMatcher(input.pattern);
  const deadline = clock.now() + FOLDER_LIMITS.searchMs;
  const found: string[] = [];
  const undecoded: string[] = [];
  let skipped = 0;
  function answer(note?: string): string {
    const unread = skipped > 0 && `Files not searched because they are guarded, too large or unreadable: ${skipped}.`;
    const foreign =
      undecoded.length > 0 &&
      `Not searched to the end, because they are not UTF-8 text: ${shorten(undecoded.join(", "), FOLDER_LIMITS.matchChars)}. A command such as grep -a can search them.`;
    return [
      found.join("\n") || "No line matches.",
      ...[note, unread, foreign].filter(Boolean).map((it) => `[${it}]`),
    ].join("\n");
  }

  const start = resolveInside(folder, input.path ?? ".", { tool: "search" });
  const { restrictions, guarded, root } = folder;
  // As with a listing, rules on searches have already had their say about the path that the call names.
  const approved = input.path !== undefined && isRestricted(restrictions, "search", start);
  const isGuarded = (path: string): boolean =>
    isSecretPath(path) ||
    (guarded && isGitPath(path)) ||
    isRestricted(restrictions, "read_file", path) ||
    (!approved && isRestricted(restrictions, "search", path));

  for await (const path of filesToSearch(folder, start)) {
    if (isGuarded(path)) {
      skipped++;
      continue;
    }
    let number = 0;
    try {
      for (const text of linesInside(root, path)) {
        if (number++ % LINES_BETWEEN_BREATHS === 0 || matcher.needsBreath()) {
          await breathe(undefined, { signal });
          if (clock.now() > deadline) return answer("The search ran out of time. Give a narrower path.");
        }
        const line = text.replace(/\r?\n$/, "");
        const at = matcher.find(line);
        if (at < 0) continue;
        if (found.length === FOLDER_LIMITS.matches) return answer("More lines match. Give a narrower pattern or path.");
        found.push(`${path}:${number}: ${excerpt(line, at)}`);
      }
    } catch (error) {
      signal.throwIfAborted();
      if (error instanceof EncodingError) undecoded.push(path);
      else if (!(error instanceof BinaryFileError)) skipped++;
    }
  }
  return answer();
}
