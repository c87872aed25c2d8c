import { LRUCache } from "lru-cache";
import { MEMORY_LIMITS } from "@/lib/base/limits/memory";
import { processWide } from "@/lib/base/process-wide";

/** Short, so that an erased session soon leaves memory too. */
const KEPT_MS = 120_000;

const recent = processWide(
  "parsed-results",
  () =>
    new LRUCache<object, { value: unknown }>({
      maxSize: MEMORY_LIMITS.parsedResultChars,
      ttl: KEPT_MS,
      ttlAutopurge: true,
    }),
);

/** Something that is worked out from a result's text when first needed. Of long results, only the latest are kept so. */
export function fromResult<Value>(result: { readonly text: string }, make: (text: string) => Value): () => Value {
  const key = {};
  let short: { value: Value } | undefined;
  return () => {
    const known = short ?? recent.get(key);
    if (known) return known.value as Value;
    const { text } = result;
    const made = { value: make(text) };
    if (text.length < MEMORY_LIMITS.longTextChars) short = made;
    else recent.set(key, made, { size: text.length });
    return made.value;
  };
}
