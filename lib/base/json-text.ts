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
