import { ACCESS_LIMITS } from "@/lib/base/limits/access";
import { PATTERN_LIMITS } from "@/lib/base/limits/patterns";
import { MASK } from "./embedded";
import { formsOf, type NamedSecret, shortFormsOf } from "./secret-forms";

export interface Masker {
  (text: string): string;
  /**
   * How many characters at the end of a streamed text must wait for the next chunk, because they could be the start of
   * a secret. Mask and send the rest, and put these in front of the next chunk.
   */
  holdBack: (text: string) => number;
}

type Span = [start: number, end: number];

const PREFIX_CHARS = ACCESS_LIMITS.minMaskedChars;

/** The start of a word, which may follow an escape such as `\n` or `%20`. */
const WORD_START = String.raw`(?:(?<![A-Za-z\d])|(?<=\\[nrt]|%[\dA-Fa-f]{2}))`;

const anyOf = (texts: Iterable<string>): string =>
  [...texts].map((text) => text.replace(/[$()*+.?[\\\]^{|}]/g, "\\$&")).join("|") || "(?!)";
const longestFirst = (texts: string[]): string[] => texts.toSorted((a, b) => b.length - a.length);

/** Gives the function that finds the stretches of a text that secrets cover. Overlapping ones become one. */
function spanFinder(forms: string[], words: string[]): (text: string) => Span[] {
  const byPrefix = Map.groupBy(longestFirst(forms), (form) => form.slice(0, PREFIX_CHARS));
  const asWord = words.length > 0 ? `|${WORD_START}(${anyOf(longestFirst(words))})(?![A-Za-z\\d])` : "";
  const prefixes = new RegExp(anyOf(byPrefix.keys()) + asWord, "g");
  return (text) => {
    const spans: Span[] = [];
    let comparisons = 0;
    // A secret that repeats itself can nearly match at every place of a text that does so too.
    function standsAt(form: string, start: number): boolean {
      if (comparisons > PATTERN_LIMITS.maskComparisons) return true;
      let left = form.length;
      while (left > 0 && form.charCodeAt(left - 1) === text.charCodeAt(start + left - 1)) left--;
      comparisons += form.length - left + 1;
      return left === 0;
    }
    prefixes.lastIndex = 0;
    for (let match = prefixes.exec(text); match; match = prefixes.exec(text)) {
      const start = match.index;
      prefixes.lastIndex = start + 1;
      const form = match[1] ?? byPrefix.get(match[0])?.find((candidate) => standsAt(candidate, start));
      if (!form) continue;
      const last = spans.at(-1);
      if (last && start < last[1]) last[1] = Math.max(last[1], start + form.length);
      else spans.push([start, start + form.length]);
    }
    return spans;
  };
}

/** Building one costs far more than using it, so keep it for as long as the secrets stay the same. */
export function createMasker(secrets: Iterable<string | NamedSecret>): Masker {
  const named = [...secrets].map((secret) => (typeof secret === "string" ? { name: "", value: secret } : secret));
  const long = [...new Set(named.flatMap(formsOf))];
  const words = [...new Set(named.flatMap(shortFormsOf))];
  const forms = [...long, ...words];
  if (forms.length === 0) return Object.assign((text: string) => text, { holdBack: () => 0 });

  const findSpans = spanFinder(long, words);
  const byFirstChar = Map.groupBy(forms, (form) => form.charAt(0));
  const longest = forms.reduce((most, form) => Math.max(most, form.length), 0);

  function mask(text: string): string {
    let masked = "";
    let from = 0;
    for (const [start, end] of findSpans(text)) {
      masked += text.slice(from, start) + MASK;
      from = end;
    }
    return masked + text.slice(from);
  }

  function holdBack(text: string): number {
    for (let at = Math.max(0, text.length - longest + 1); at < text.length; at++) {
      const tail = text.slice(at);
      if (!byFirstChar.get(text.charAt(at))?.some((form) => form.length > tail.length && form.startsWith(tail)))
        continue;
      // Cutting inside a whole secret would let its first part out.
      const cut = findSpans(text).find(([start, end]) => start < at && at < end)?.[0] ?? at;
      return text.length - cut;
    }
    return 0;
  }

  return Object.assign(mask, { holdBack });
}

/** Masks every string and key of a JSON value. Masking its text instead could cut through a number or an escape. */
export function maskJson<Value>(mask: (text: string) => string, value: Value): Value {
  if (typeof value === "string") return mask(value) as Value;
  if (typeof value !== "object" || value === null) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => maskJson(mask, item)) as Value;
  return Object.fromEntries(Object.entries(value).map(([key, item]) => [mask(key), maskJson(mask, item)])) as Value;
}
