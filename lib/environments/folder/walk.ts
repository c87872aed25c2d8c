import type { Dirent } from "node:fs";
import { readdir } from "node:fs/promises";
import { join, sep } from "node:path";
import ignore, { type Ignore } from "ignore";
import { LRUCache } from "lru-cache";
import { PATTERN_LIMITS } from "@/lib/base/limits/patterns";
import { orUndefined } from "@/lib/base/or-undefined";
import { shorten } from "@/lib/base/text";
import { withinTimeLimit } from "@/lib/base/time-limit";
import { readInside } from "./confine";

export interface Entry {
  /** Relative to the root. */
  path: string;
  dirent: Dirent;
}

/** Everything under a directory, nearest first and by name. It follows no link, and opens what `enter` accepts. */
export async function* walk(root: string, start: string, enter: (entry: Entry) => boolean): AsyncGenerator<Entry> {
  const directories = [start];
  for (const directory of directories) {
    // A directory that is unreadable, or was just removed by a command, has nothing to show.
    const dirents = await readdir(join(root, directory), { withFileTypes: true }).catch(() => []);
    const prefix = directory === "." ? "" : directory + sep;
    for (const dirent of dirents.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const entry = { path: prefix + dirent.name, dirent };
      yield entry;
      if (dirent.isDirectory() && enter(entry)) directories.push(entry.path);
    }
  }
}

/** Git's own store and installed packages: large, and nobody's work. */
export function isMachinery({ dirent }: Entry): boolean {
  return dirent.name === ".git" || dirent.name === "node_modules";
}

/** Of two rules in one directory, the later one wins. */
const IGNORE_FILES = [".git/info/exclude", ".gitignore"];

type Rules = Pick<Ignore, "test">;

/** The library backtracks, for a time that multiplies with each wildcard in a line. */
const MOST_PLAIN_WILDCARDS = 3;

function compile(text: string): Rules {
  const rules = ignore({ allowRelativePaths: true, ignorecase: false }).add(text);
  const mayStall = (line: string): boolean =>
    !line.startsWith("#") && (line.match(/\*+/g)?.length ?? 0) > MOST_PLAIN_WILDCARDS;
  const costly = text.split("\n").find(mayStall);
  if (costly === undefined) return rules;
  return {
    test(path) {
      const verdict = orUndefined(() => withinTimeLimit(() => rules.test(path), PATTERN_LIMITS.patternMs));
      if (verdict) return verdict;
      compiled.delete(text);
      throw new Error(
        `A .gitignore file takes more than ${PATTERN_LIMITS.patternMs} ms (patternMs) on one path. Simplify lines such as ${shorten(costly, 80)}`,
      );
    },
  };
}

/** Each remembers its answers, so it is kept from one command to the next, but not for ever. */
const compiled = new LRUCache<string, Rules>({
  max: 200,
  ttl: 10 * 60_000,
  memoMethod: compile,
});

/**
 * Tells what the folder's `.gitignore` files leave out. Git itself is not asked, because it would run whatever the
 * repository's settings name, outside the sandbox. A directory that was asked for by name, `start`, is never left out.
 */
export function gitIgnores(root: string, start: string): (entry: Entry) => boolean {
  const rules = new Map<string, Rules | undefined>();
  function rulesIn(directory: string): Rules | undefined {
    if (!rules.has(directory)) {
      const text = IGNORE_FILES.map((name) => textIn(root, join(directory, name))).join("\n");
      rules.set(directory, text.trim() ? compiled.memo(text) : undefined);
    }
    return rules.get(directory);
  }
  function ignored(path: string, isDirectory: boolean, from: number): boolean {
    const steps = path.split(sep);
    // The nearest file that says anything about a path decides.
    for (let depth = steps.length - 1; depth >= from; depth--) {
      const own = rulesIn(steps.slice(0, depth).join(sep) || ".");
      const verdict = own?.test(steps.slice(depth).join("/") + (isDirectory ? "/" : ""));
      if (verdict?.ignored || verdict?.unignored) return verdict.ignored;
    }
    return false;
  }
  const from = start !== "." && ignored(start, true, 0) ? start.split(sep).length : 0;
  return (entry) => isMachinery(entry) || ignored(entry.path, entry.dirent.isDirectory(), from);
}

function textIn(root: string, path: string): string {
  // Git too passes over one that is a link or cannot be read.
  return orUndefined(() => readInside(root, path)?.toString()) ?? "";
}
