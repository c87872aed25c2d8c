import { LRUCache } from "lru-cache";
import { RE2JS } from "re2js";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { checkRe2Size } from "@/lib/base/re2-size";
import { spend } from "./budget";

/** Compiled regular expressions kept in memory. */
const CACHED_REGEXES = 500;

const INSTRUCTIONS_PER_STEP = 16;

const compiled = new LRUCache<string, RE2JS>({ max: CACHED_REGEXES });

/** Throws if the pattern is not RE2, or is too large. */
export function regexOf(pattern: string): RE2JS {
  const cached = compiled.get(pattern);
  if (cached) return cached;
  checkRe2Size(pattern);
  const regex = RE2JS.compile(pattern);
  if (regex.programSize() > POLICY_LIMITS.regexSize) throw new Error("This regular expression is too large");
  compiled.set(pattern, regex);
  return regex;
}

/** CEL's `matches`. The library's own uses JavaScript's engine, which can backtrack for hours. */
export function matchesRegex(text: string, pattern: string): boolean {
  const regex = regexOf(pattern);
  spend(Math.ceil((text.length * regex.programSize()) / INSTRUCTIONS_PER_STEP));
  return regex.test(text);
}
