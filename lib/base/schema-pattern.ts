// The `pattern` of a JSON Schema. Matching is not bounded here: json-schema.ts runs it under a time limit.
import { RE2JS } from "re2js";
import { messageOf } from "./errors";
import { orUndefined } from "./or-undefined";
import { compileRe2 } from "./re2";
import { shorten } from "./text";

export interface Pattern {
  test(text: string): boolean;
  /** Ajv tells patterns apart by their text. */
  toString(): string;
}

const PYTHON_SPELLINGS: Record<string, string> = { "\\A": "^", "\\Z": "$", "\\z": "$", "(?P<": "(?<" };

function inJavaScript(pattern: string): RegExp | undefined {
  const source = pattern.replace(/\\.|\(\?P</gs, (piece) => PYTHON_SPELLINGS[piece] ?? piece);
  // Schemas mean the Unicode mode, which refuses needless escapes such as \_ that other languages allow.
  return orUndefined(() => new RegExp(source, "u")) ?? orUndefined(() => new RegExp(source));
}

const inRe2 = (pattern: string): RE2JS => compileRe2(RE2JS.translateRegExp(pattern), RE2JS.LOOKBEHINDS);

/** Runs in RE2, which never backtracks, unless it needs what RE2 lacks, such as lookahead. Throws if it is invalid. */
export function compilePattern(pattern: string): Pattern {
  const native = inJavaScript(pattern);
  let engine: Pick<Pattern, "test"> | undefined;
  try {
    if (!native) engine = inRe2(pattern);
  } catch (error) {
    throw new Error(`the pattern ${shorten(pattern, 80)} is not valid (${messageOf(error)})`, { cause: error });
  }
  return {
    test(text) {
      // Compiled on first use, and so within the time limit. An engine that the limit stopped is not used again.
      const running = engine ?? (native ? (orUndefined(() => inRe2(pattern)) ?? native) : inRe2(pattern));
      engine = undefined;
      const found = running.test(text);
      engine = running;
      return found;
    },
    toString: () => pattern,
  };
}

/** Whether it has lookaround or a backreference, for which providers refuse a whole request. */
export function needsBacktracking(pattern: string): boolean {
  return pattern.matchAll(/\\.|\(\?<?[=!]/gs).some(([piece]) => /^(\(|\\[1-9k])/.test(piece));
}
