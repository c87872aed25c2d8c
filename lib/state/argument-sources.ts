import { isJsonObject, type Json } from "@/lib/base/json";
import { POLICY_LIMITS } from "@/lib/base/limits/policy";
import { SESSION_LIMITS } from "@/lib/base/limits/sessions";
import { newBudget, withinBudget } from "@/lib/policy/cel/budget";
import { Sources } from "@/lib/policy/sources";
import { attachmentsOf } from "./attachments";
import { argumentsOf, type Call } from "./call";
import { PASSAGES, passagesBefore } from "./passages";
import { charsOfKinds, pastOf } from "./past";
import type { Related } from "./related";
import type { RunState } from "./run-state";

/** Where one text or number in a call's arguments came from. */
export interface ArgumentSource {
  argument: string;
  /** Such as `to`, or `items[0].sku`. */
  path: string;
  /** What `sources()` gives, or `reins` if it is bound, `editor` if a person changed it, and `user` for an attachment. */
  from: string[];
}

const FILE_FIELDS = ["name", "mediaType", "bytes", "sha256"] as const;

function* valuesIn(value: Json, path: string): Generator<[string, string | number]> {
  if (typeof value === "string" || typeof value === "number") yield [path, value];
  else if (typeof value === "object" && value !== null)
    for (const [key, item] of Object.entries(value))
      yield* valuesIn(item, Array.isArray(value) ? `${path}[${key}]` : `${path}.${key}`);
}

/** For approvers. A long text is left out, since nobody expects to find it word for word. */
export function argumentSourcesOf(
  call: Call,
  state: RunState,
  related: Related,
  instructions: string,
): ArgumentSource[] {
  const { origin, bound = [] } = call;
  if (origin.kind === "apply" || origin.kind === "probe") return [];
  const replaced = origin.kind === "edit" ? state.calls.get(origin.of) : undefined;
  const searchable = charsOfKinds(pastOf(state, related), PASSAGES.keeps) <= SESSION_LIMITS.tracedChars;
  const passages = searchable ? passagesBefore(call, state, related) : undefined;
  const sources = new Sources({ passages, instructions: [instructions] });
  const budget = newBudget();
  const found: ArgumentSource[] = [];
  const attachments = attachmentsOf(state, related);
  const isAttached = (value: Json): boolean =>
    isJsonObject(value) &&
    Object.keys(value).length === FILE_FIELDS.length &&
    attachments.some((file) => FILE_FIELDS.every((field) => file[field] === value[field]));
  for (const [argument, whole] of Object.entries(argumentsOf(call))) {
    const before = replaced && new Map(valuesIn(argumentsOf(replaced)[argument] ?? null, argument));
    const attached = [whole].flat().every(isAttached) ? "user" : undefined;
    for (const [path, value] of valuesIn(whole, argument)) {
      if (found.length >= POLICY_LIMITS.tracedValues) return found;
      if (value === "" || String(value).length > POLICY_LIMITS.quotedChars) continue;
      const setBy = bound.includes(argument) ? "reins" : before && before.get(path) !== value ? "editor" : attached;
      try {
        found.push({ argument, path, from: setBy ? [setBy] : withinBudget(budget, () => sources.of(value)) });
      } catch {
        // The session is too large to search. Saying nothing is true, and "from nowhere" would not be.
      }
    }
  }
  return found;
}
