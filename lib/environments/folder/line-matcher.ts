import type { RE2JS } from "re2js";
import { messageOf } from "@/lib/base/errors";
import { PATTERN_LIMITS } from "@/lib/base/limits/patterns";
import { compileRe2 } from "@/lib/base/re2";
import { withinTimeLimit } from "@/lib/base/time-limit";

/** Characters times instructions that take a few hundredths of a second at most. */
const QUICK_STEPS = 1_000_000;

/** A search's pattern, which can cost its own size for each character of a line. */
export class LineMatcher {
  readonly #pattern: string;
  #compiled?: RE2JS;
  #steps = 0;

  constructor(pattern: string) {
    this.#pattern = pattern;
    try {
      if (/[\\^$.|?*+()[\]{}]/.test(pattern)) this.#compiled = compileRe2(pattern);
    } catch (error) {
      throw new Error(`${messageOf(error)}. To find a special character itself, put a backslash before it.`);
    }
  }

  /** Where a line matches, or -1. Throws if finding out takes too long. */
  find(line: string): number {
    const compiled = this.#compiled;
    const steps = line.length * (compiled?.programSize() ?? 1);
    this.#steps += steps;
    if (!compiled) return line.indexOf(this.#pattern);
    const find = (): number => {
      if (!compiled.test(line)) return -1;
      const matcher = compiled.matcher(line);
      return matcher.find() ? matcher.start() : 0;
    };
    if (steps < QUICK_STEPS) return find();
    try {
      return withinTimeLimit(find, PATTERN_LIMITS.patternMs);
    } catch (error) {
      this.#compiled = compileRe2(this.#pattern);
      throw error;
    }
  }

  /** Whether it has worked for long enough since it last said so. */
  needsBreath(): boolean {
    if (this.#steps < QUICK_STEPS) return false;
    this.#steps = 0;
    return true;
  }
}
