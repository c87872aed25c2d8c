import type { FieldIssue } from "@/lib/base/errors";
import { isJsonObject, type Json, type JsonObject } from "@/lib/base/json";

const PROVIDER_SECRETS = ["apiKey", "accessKeyId", "secretAccessKey", "sessionToken"];
/** `${NAME}`, or `$${` for those two characters themselves. */
const VARIABLE = /\$\$\{|\$\{([^}]*)\}/g;

const objectsIn = (list: Json | undefined): JsonObject[] =>
  Array.isArray(list) ? list.map((item) => (isJsonObject(item) ? item : {})) : [];

/**
 * Fills `${NAME}` in a manifest's secrets, in place, and lists the variables that have no value. No other field is
 * filled, because those are journalled and shown.
 */
export function fillSecretVariables(
  manifest: JsonObject,
  variables: ReadonlyMap<string, string | undefined>,
): FieldIssue[] {
  const issues: FieldIssue[] = [];
  function fill(holder: JsonObject, keys: string[], path: string): void {
    for (const key of keys) {
      const text = holder[key];
      if (typeof text !== "string") continue;
      holder[key] = text.replace(VARIABLE, (_whole, name: string | undefined) => {
        const value = name === undefined ? "${" : variables.get(name);
        if (!value) issues.push({ path: `${path}.${key}`, message: `The variable ${name} is not set.` });
        return value ?? "";
      });
    }
  }
  for (const [i, provider] of objectsIn(manifest.providers).entries())
    fill(provider, PROVIDER_SECRETS, `providers[${i}]`);
  for (const [i, { headers }] of objectsIn(manifest.connections).entries()) {
    if (isJsonObject(headers)) fill(headers, Object.keys(headers), `connections[${i}].headers`);
  }
  for (const [i, trigger] of objectsIn(manifest.triggers).entries()) fill(trigger, ["secret"], `triggers[${i}]`);
  return issues;
}
