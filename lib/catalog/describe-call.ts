import { isJsonObject, type Json, type JsonObject } from "@/lib/base/json";
import { CATALOG_LIMITS } from "@/lib/base/limits/catalog";
import { shorten } from "@/lib/base/text";

/** `{amount}`, `{customer.name}` or `{amount:usd}`. */
const PLACEHOLDER = /\{([^{}:]+)(?::([^{}]*))?\}/g;
/** A currency code, for an amount in whole units or, with `-minor`, in its smallest unit such as cents. */
const MONEY = /^([a-z]{3})(-minor)?$/i;
const QUOTED_ARGUMENTS = 3;

function valueAt(args: JsonObject, path: string): Json | undefined {
  if (Object.hasOwn(args, path)) return args[path];
  return path
    .split(".")
    .reduce<Json | undefined>(
      (value, key) => (isJsonObject(value) && Object.hasOwn(value, key) ? value[key] : undefined),
      args,
    );
}

function show(value: Json | undefined): string {
  if (value === undefined) return "(not given)";
  return shorten(typeof value === "string" ? value : JSON.stringify(value), CATALOG_LIMITS.summaryValueChars);
}

function showMoney(amount: number, currency: string, minor: boolean): string {
  const money = { style: "currency", currency } as const;
  const places = new Intl.NumberFormat("en-US", money).resolvedOptions().maximumFractionDigits ?? 0;
  // Never rounded, because people approve what they read.
  const exact = new Intl.NumberFormat("en-US", { ...money, maximumFractionDigits: 20 });
  return exact.format(minor ? amount / 10 ** places : amount);
}

/**
 * A call in one line, by the tool's summary template if it has one. The text quotes a model's arguments, so show it as
 * untrusted, and never in place of the exact arguments.
 */
export function describeCall(tool: { id: string; summary?: string | undefined }, args: JsonObject): string {
  if (!tool.summary) {
    const entries = Object.entries(args);
    const quoted = entries.slice(0, QUOTED_ARGUMENTS).map(([name, value]) => `${show(name)}: ${show(value)}`);
    const rest = entries.length - quoted.length;
    return quoted.length > 0 ? `${tool.id} (${quoted.join(", ")}${rest > 0 ? `, and ${rest} more` : ""})` : tool.id;
  }
  return tool.summary.replace(PLACEHOLDER, (_whole, path: string, format: string | undefined) => {
    const value = valueAt(args, path);
    const [, currency, minor] = MONEY.exec(format ?? "") ?? [];
    return currency && typeof value === "number" ? showMoney(value, currency, minor !== undefined) : show(value);
  });
}

/** What is wrong with a summary template for a tool with this input schema. */
export function checkSummary(summary: string, { properties }: JsonObject): string | undefined {
  for (const [whole, path = "", format] of summary.matchAll(PLACEHOLDER)) {
    if (format !== undefined && !MONEY.test(format)) {
      return `${whole} has an unknown format. Use a currency, as in {amount:usd}, or {amount:usd-minor} for cents.`;
    }
    if (isJsonObject(properties) && ![path, path.split(".")[0] ?? ""].some((name) => Object.hasOwn(properties, name))) {
      return `${whole} is not one of the tool's parameters.`;
    }
  }
  return undefined;
}
