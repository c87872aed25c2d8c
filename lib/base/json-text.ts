// Reads the shape of JSON text without building its value, which can take a hundred times the text's size.

function closingQuote(json: string, opening: number): number {
  for (let at = json.indexOf('"', opening + 1); at >= 0; at = json.indexOf('"', at + 1)) {
    let before = at - 1;
    while (json[before] === "\\") before--;
    if ((at - before) % 2 === 1) return at;
  }
  return json.length;
}

/** Whether lists and objects nest more than `limit` levels deep. */
export function textNestsDeeperThan(json: string, limit: number): boolean {
  for (let at = 0, depth = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') at = closingQuote(json, at);
    else if (char === "]" || char === "}") depth--;
    else if ((char === "[" || char === "{") && ++depth > limit) return true;
  }
  return false;
}

/** Whether it holds more than `limit` values, at any depth. */
export function textHoldsMoreThan(json: string, limit: number): boolean {
  // Each value but the last takes a character and a comma.
  if (json.length < 2 * limit) return false;
  for (let at = 0, values = 1, opened = false; at < json.length; at++) {
    const char = json.charAt(at);
    if (char <= " ") continue;
    if ((char === "," || (opened && char !== "]" && char !== "}")) && ++values > limit) return true;
    opened = char === "[" || char === "{";
    if (char === '"') at = closingQuote(json, at);
  }
  return false;
}

export interface WrittenNumber {
  text: string;
  at: number;
  /** The keys and the places in lists that lead to it. */
  path: () => (string | number)[];
}

/** The numbers of a valid JSON document that are long or more than plain digits, which parsing may change. */
export function* unusualNumbersIn(json: string): Generator<WrittenNumber> {
  const number = /[-+.\deE]+/y;
  // For each list that is open its index, and for each object where its latest key begins.
  const open: { isList: boolean; place: number; key?: string }[] = [];
  const keyAt = (at: number): string => JSON.parse(json.slice(at, closingQuote(json, at) + 1)) as string;
  const path = (): (string | number)[] =>
    open.map((level) => (level.isList ? level.place : (level.key ??= keyAt(level.place))));
  for (let at = 0, string = 0; at < json.length; at++) {
    const char = json.charAt(at);
    const inner = open.at(-1);
    if (char === '"') [string, at] = [at, closingQuote(json, at)];
    else if (char === "[" || char === "{") open.push({ isList: char === "[", place: 0 });
    else if (char === "]" || char === "}") open.pop();
    else if (char === "," && inner?.isList) inner.place++;
    else if (char === ":" && inner) [inner.place, inner.key] = [string, undefined];
    else if (char === "-" || (char >= "0" && char <= "9")) {
      number.lastIndex = at;
      number.test(json);
      const text = json.slice(at, number.lastIndex);
      if (text.length > 15 || /^-0|[.eE]/.test(text)) yield { text, at, path };
      at += text.length - 1;
    }
  }
}

function memberOf(json: string, key: string): string {
  if (!json.trimStart().startsWith("{")) return "";
  let [found, start, colon] = ["", 0, 0];
  for (let at = 0, depth = 0; at < json.length; at++) {
    const char = json[at];
    if (char === '"') at = closingQuote(json, at);
    else if (char === "[" || char === "{") start = ++depth === 1 ? at : start;
    else if (char === ":" && depth === 1) colon = at;
    else if ((char === "," && depth === 1) || ((char === "]" || char === "}") && --depth === 0)) {
      // Of two members with one name, JSON.parse keeps the last.
      if (colon > start && JSON.parse(json.slice(start + 1, colon)) === key) found = json.slice(colon + 1, at).trim();
      start = at;
    }
  }
  return found;
}

/** The text of a member of a valid JSON document, exactly as it was written. Empty if there is none. */
export function rawMemberOf(json: string, path: readonly string[]): string {
  return path.reduce(memberOf, json);
}

/** Rewrites the strings of a valid JSON document, and what stands between them. */
function rewrite(json: string, string: (text: string) => string, between: (text: string) => string): string {
  let [written, at] = ["", 0];
  for (let opening = json.indexOf('"'); opening >= 0; opening = json.indexOf('"', at)) {
    const end = closingQuote(json, opening) + 1;
    written += between(json.slice(at, opening)) + string(json.slice(opening, end));
    at = end;
  }
  return written + between(json.slice(at));
}

/** A valid JSON document as `JSON.stringify` would write it, except that numbers stay as they were written. */
export function withoutSpaces(json: string): string {
  return rewrite(
    json,
    (text) => JSON.stringify(JSON.parse(text)),
    (text) => text.replace(/\s+/g, ""),
  );
}

function quotedIfLarge(number: string): string {
  return /^-?\d+$/.test(number) && !Number.isSafeInteger(Number(number)) ? `"${number}"` : number;
}

/** A valid JSON document in which each whole number beyond 2^53, which parsing would round, is a string. */
export function withLargeIntegersQuoted(json: string): string {
  return rewrite(
    json,
    (text) => text,
    (text) => text.replace(/-?\d[\d.eE+-]*/g, quotedIfLarge),
  );
}

/** The same for every number beyond 2^53, however it is written. */
export function withLargeNumbersQuoted(json: string): string {
  let [written, from] = ["", 0];
  for (const { text, at } of unusualNumbersIn(json)) {
    if (Math.abs(Number(text)) <= Number.MAX_SAFE_INTEGER) continue;
    written += `${json.slice(from, at)}"${text}"`;
    from = at + text.length;
  }
  return written + json.slice(from);
}

/** Python writes NaN and Infinity into JSON, which has no such numbers. They become strings. */
export function withNonFiniteQuoted(json: string): string {
  return rewrite(
    json,
    (text) => text,
    (text) => text.replace(/NaN|-?Infinity/g, '"$&"'),
  );
}
