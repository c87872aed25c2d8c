import { isUtf8 } from "node:buffer";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setImmediate as breathe } from "node:timers/promises";
import { RE2JS } from "re2js";
import { clock } from "@/lib/base/clock";
import { messageOf } from "@/lib/base/errors";
import { FOLDER_LIMITS } from "@/lib/base/limits/runners";
import { shorten } from "@/lib/base/text";
import { type Folder, readInside, resolveInside } from "./confine";
import type { FolderArguments } from "./definitions";
import { encodingOf, linesOf, textOf } from "./file-text";
import { isGitPath, isSecretPath } from "./guarded-paths";
import { gitIgnores, walk } from "./walk";

const LINES_BETWEEN_BREATHS = 2000;

export function readFile(folder: Folder, { path, offset = 1, limit = Infinity }: FolderArguments<"read_file">): string {
  const content = readInside(folder.root, resolveInside(folder, path));
  if (!content) throw new Error(`${path} does not exist.`);
  const text = textOf(content);
  if (text === undefined) throw new Error(`${path} is a binary file of ${content.length} bytes, not text.`);
  const lines = linesOf(text);
  if (offset > Math.max(lines.length, 1)) throw new Error(`${path} has only ${lines.length} lines.`);

  let part = "";
  let last = offset - 1;
  for (const line of lines.slice(last, last + limit)) {
    if (part && part.length + line.length > FOLDER_LIMITS.readChars) break;
    part += line;
    last++;
  }
  const notes = [
    part.length > FOLDER_LIMITS.readChars && `Line ${last} has ${part.length} characters, and was cut.`,
    last < lines.length && `These are lines ${offset} to ${last} of ${lines.length}. Go on with offset ${last + 1}.`,
    encodingOf(content) === "utf-8" &&
      !isUtf8(content) &&
      "This file is not UTF-8. Its other bytes are shown as \uFFFD.",
  ].filter(Boolean);
  return shorten(part, FOLDER_LIMITS.readChars) + (notes.length > 0 ? `\n[${notes.join(" ")}]` : "");
}

function isDirectory(folder: Folder, resolved: string): boolean {
  const stats = statSync(join(folder.root, resolved), { throwIfNoEntry: false });
  if (!stats) throw new Error(`${resolved} does not exist.`);
  return stats.isDirectory();
}

export async function listFiles(folder: Folder, { path }: FolderArguments<"list_files">): Promise<string> {
  const start = resolveInside(folder, path);
  if (!isDirectory(folder, start)) return start;
  const ignored = gitIgnores(folder.root, start);
  const names: string[] = [];
  let more = "";
  for await (const entry of walk(folder.root, start, (directory) => !ignored(directory))) {
    if (names.length === FOLDER_LIMITS.listedEntries) {
      more = `\n[These are the nearest ${names.length} entries. List a directory to see more of it.]`;
      break;
    }
    names.push(entry.dirent.isDirectory() ? `${entry.path}/` : entry.path);
  }
  return names.length > 0 ? names.sort().join("\n") + more : "The directory is empty.";
}

function matcherOf(pattern: string): (line: string) => boolean {
  if (!/[\\^$.|?*+()[\]{}]/.test(pattern)) return (line) => line.includes(pattern);
  try {
    const compiled = RE2JS.compile(pattern);
    return (line) => compiled.test(line);
  } catch (error) {
    throw new Error(`${messageOf(error)}. To find a special character itself, put a backslash before it.`);
  }
}

async function* filesToSearch(folder: Folder, start: string): AsyncGenerator<string> {
  if (!isDirectory(folder, start)) return yield start;
  const ignored = gitIgnores(folder.root, start);
  for await (const entry of walk(folder.root, start, (directory) => !ignored(directory))) {
    if (entry.dirent.isFile() && !ignored(entry)) yield entry.path;
  }
}

export async function search(folder: Folder, input: FolderArguments<"search">, signal: AbortSignal): Promise<string> {
  const matches = matcherOf(input.pattern);
  const deadline = clock.now() + FOLDER_LIMITS.searchMs;
  const found: string[] = [];
  let skipped = 0;
  function answer(note?: string): string {
    const unread = skipped > 0 && `Files not searched because they are guarded, too large or unreadable: ${skipped}.`;
    return [found.join("\n") || "No line matches.", ...[note, unread].filter(Boolean).map((it) => `[${it}]`)].join(
      "\n",
    );
  }

  for await (const path of filesToSearch(folder, resolveInside(folder, input.path ?? "."))) {
    const lines = folder.guarded && (isSecretPath(path) || isGitPath(path)) ? undefined : linesIn(folder, path);
    if (!lines) skipped++;
    for (const [i, line] of (lines ?? []).entries()) {
      if (i % LINES_BETWEEN_BREATHS === 0) {
        await breathe(undefined, { signal });
        if (clock.now() > deadline) return answer("The search ran out of time. Give a narrower path.");
      }
      if (!matches(line)) continue;
      if (found.length === FOLDER_LIMITS.matches) return answer("More lines match. Give a narrower pattern or path.");
      found.push(`${path}:${i + 1}: ${shorten(line, FOLDER_LIMITS.matchChars)}`);
    }
  }
  return answer();
}

/** None for a binary file, and undefined for one that cannot be read. */
function linesIn({ root }: Folder, path: string): string[] | undefined {
  try {
    const content = readInside(root, path);
    return (content && textOf(content)?.split(/\r?\n/)) ?? [];
  } catch {
    return undefined;
  }
}
