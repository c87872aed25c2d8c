import { RE2JS, RE2JSSyntaxException } from "re2js";
import { PATTERN_LIMITS } from "./limits/patterns";
import { checkRe2Size } from "./re2-size";
import { TimeLimit } from "./time-limit";

/** A smaller program compiles within a millisecond or two. */
const QUICK_INSTRUCTIONS = 1_000;

const compiling = new TimeLimit(PATTERN_LIMITS.patternMs, PATTERN_LIMITS.patternsMs);

/** Compiles one of somebody's many patterns in bounded time and memory. Throws if it is not RE2, or is too large. */
export function compileRe2(pattern: string, flags = 0): RE2JS {
  if (checkRe2Size(pattern) < QUICK_INSTRUCTIONS) return RE2JS.compile(pattern, flags);
  try {
    return compiling.run(() => RE2JS.compile(pattern, flags));
  } catch (error) {
    if (error instanceof RE2JSSyntaxException) throw error;
    throw new Error("These regular expressions take too long to compile", { cause: error });
  }
}
