export type Json = null | boolean | number | string | Json[] | JsonObject;
export type JsonObject = { [key: string]: Json };

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** These read a value of another type as empty. */
export const objectOf = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
export const textOf = (value: Json | undefined): string => (typeof value === "string" ? value : "");
export const objectsIn = (list: Json | undefined): JsonObject[] =>
  Array.isArray(list) ? list.filter((item) => isJsonObject(item)) : [];

export function nestsDeeperThan(value: unknown, limit: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return limit === 0 || Object.values(value).some((item) => nestsDeeperThan(item, limit - 1));
}

/** Whether more than `limit` values are inside it, at any depth. */
export function holdsMoreThan(value: unknown, limit: number): boolean {
  const found = [value];
  for (const each of found) {
    if (typeof each !== "object" || each === null) continue;
    const items: unknown[] = Array.isArray(each) ? each : Object.values(each);
    if (found.length + items.length > limit + 1) return true;
    for (const item of items) found.push(item);
  }
  return false;
}

/** The value of a text that is JSON, and otherwise the text itself. */
export function jsonOrText(text: string): Json {
  try {
    return JSON.parse(text) as Json;
  } catch {
    return text;
  }
}
