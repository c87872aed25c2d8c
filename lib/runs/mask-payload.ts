/** The fields of events that hold words from people, models or tools. Masking any other could break the event. */
const WORDS = new Set([
  "input",
  "text",
  "raw",
  "reason",
  "note",
  "summary",
  "error",
  "description",
  "url",
  "path",
  "name",
  "cut",
]);

/** Frozen arguments with a secret are refused instead, and a provider's data must go back unchanged. */
const UNTOUCHED = new Set(["frozen", "provider", "lineage", "trial"]);

export function maskPayload<Value>(value: Value, mask: (text: string) => string, key = ""): Value {
  if (typeof value === "string") return (WORDS.has(key) ? mask(value) : value) as Value;
  if (typeof value !== "object" || value === null || UNTOUCHED.has(key)) return value;
  if (Array.isArray(value)) return value.map((item: unknown) => maskPayload(item, mask, key)) as Value;
  const masked = { ...value };
  for (const name in masked) masked[name] = maskPayload(masked[name], mask, name);
  return masked;
}
