import type { HistoryEntry } from "../types";
import { celVersion } from "./version";

/** Deeper than a condition can name. It keeps a hostile result from overflowing the stack. */
const MAX_DEPTH = 200;

/**
 * JSON as the CEL library can read it. The library tells an object's type by `constructor`, which a key of that name
 * hides, so such an object becomes a Map. Whatever holds none is given back as it is.
 */
export function readable(value: unknown, depth = 0): unknown {
  if (typeof value !== "object" || value === null || depth > MAX_DEPTH || celVersion() === 1) return value;
  const given = Array.isArray(value) ? value : Object.values(value);
  const items = given.map((item) => readable(item, depth + 1));
  const hidesType = Object.hasOwn(value, "constructor");
  if (!hidesType && items.every((item, i) => item === given[i])) return value;
  if (Array.isArray(value)) return items;
  const entries = Object.keys(value).map((key, i) => [key, items[i]] as const);
  return hidesType ? new Map(entries) : Object.fromEntries(entries);
}

const entries = new WeakMap<HistoryEntry, object>();
// By the parsed result, which is let go of if it is long.
const results = new WeakMap<object, unknown>();

/** A result stays unparsed until a condition reads it, and is converted once. */
export function readableHistory(history: readonly HistoryEntry[]): object[] {
  if (celVersion() === 1) return [...history];
  return history.map((entry) => {
    let known = entries.get(entry);
    if (!known) {
      known = {
        tool: entry.tool,
        args: readable(entry.args),
        get result(): unknown {
          const { result } = entry;
          if (typeof result !== "object" || result === null) return result;
          if (!results.has(result)) results.set(result, readable(result));
          return results.get(result);
        },
      };
      entries.set(entry, known);
    }
    return known;
  });
}
