import { PATTERN_LIMITS } from "./limits/patterns";

const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[\w^]*\}?|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]?|\{(\d+)(?:,(\d*))?\}|./gs;

/** No character after this one has another case. */
const LAST_CASED = 0x1e943;
const FOLDS_PER_INSTRUCTION = 50;

/** A range that ends beyond ASCII, or else an escape, which is passed over. */
const WIDE_RANGE = /(\\x\{[\dA-Fa-f]+\}|\P{ASCII})?-(\\x\{[\dA-Fa-f]+\}|\P{ASCII})|\\./gsu;

function codePointOf(written: string): number {
  return written.startsWith("\\") ? Number.parseInt(written.slice(3), 16) : (written.codePointAt(0) ?? 0);
}

/** Ignoring case takes the compiler a step for each character in a range. */
function foldingIn(pattern: string): number {
  if (!/\(\?[msU]*i/.test(pattern)) return 0;
  let folds = 0;
  for (const [token] of pattern.matchAll(TOKEN)) {
    if (!token.startsWith("[")) continue;
    for (const [, first = "", last] of token.matchAll(WIDE_RANGE))
      if (last)
        folds += Math.max(0, Math.min(codePointOf(last), LAST_CASED) - Math.min(codePointOf(first), LAST_CASED));
  }
  return folds / FOLDS_PER_INSTRUCTION;
}

function instructionsIn(pattern: string): number {
  const outer: number[] = [];
  let [sum, last] = [0, 0];
  for (const [token, least, most] of pattern.matchAll(TOKEN)) {
    if (token === "(") {
      outer.push(sum);
      [sum, last] = [0, 0];
    } else if (token === ")") {
      last = sum;
      sum += outer.pop() ?? 0;
    } else if (least === undefined) {
      last = token.startsWith("\\Q") ? token.length : 1;
      sum += last;
    } else {
      // The parser refuses a count above 1,000 in its own words.
      const more = last * (Math.min(Math.max(Number(least), Number(most ?? 0), 1), 1000) - 1);
      [sum, last] = [sum + more, last + more];
    }
  }
  return sum;
}

/** About what compiling an RE2 pattern would cost, in instructions. Throws if that is too much to try. */
export function checkRe2Size(pattern: string): number {
  const instructions = instructionsIn(pattern) + foldingIn(pattern);
  if (instructions > PATTERN_LIMITS.instructions) throw new Error("This regular expression is too large");
  return instructions;
}
