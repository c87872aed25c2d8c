import { PATTERN_LIMITS } from "./limits/patterns";

const TOKEN =
  /\\Q.*?(?:\\E|$)|\\[pPx]\{[\w^]*\}?|\\.|\[\^?\]?(?:\[:\^?\w+:\]|\\.|[^\]\\])*\]?|\{(\d+)(?:,(\d*))?\}|./gs;

/** No character after this one has another case. */
const LAST_CASED = 0x1e943;
const FOLDS_PER_INSTRUCTION = 50;

/** Ignoring case takes the compiler a step for each character in a range. */
function foldingIn(pattern: string): number {
  if (!/\(\?[msU]*i/.test(pattern)) return 0;
  let folds = 0;
  for (const [, hex, last = ""] of pattern.matchAll(/-(?:\\x\{([\dA-Fa-f]+)\}|(\P{ASCII}))/gu))
    folds += Math.min(hex ? Number.parseInt(hex, 16) : (last.codePointAt(0) ?? 0), LAST_CASED);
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
