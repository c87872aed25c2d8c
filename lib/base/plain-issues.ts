import type { z } from "zod";
import { SCHEMA_LIMITS } from "./limits/schemas";
import { shorten } from "./text";

type Issue = z.core.$ZodRawIssue;

const TYPES: Record<string, string> = {
  string: "text",
  number: "a number",
  int: "a whole number",
  boolean: "true or false",
  array: "a list",
  tuple: "a list",
  object: "a set of named fields",
  record: "a set of named fields",
};

const FORMATS: Record<string, string> = {
  email: "Enter an email address, such as ann@example.com.",
  url: "Enter a full URL, such as https://example.com.",
  date: "Enter a date, such as 2026-01-31.",
  datetime: "Enter a date and time, such as 2026-01-31T09:00:00Z.",
};

const UNITS: Record<string, string> = { string: "character", array: "item", set: "item", file: "byte" };

const listed = (values: readonly unknown[], joiner: "conjunction" | "disjunction"): string =>
  new Intl.ListFormat("en-GB", { type: joiner }).format(values.map((value) => JSON.stringify(value)));

function bound(side: "least" | "most", limit: number | bigint, origin: string, inclusive = true): string {
  const count = limit.toLocaleString("en-US", { maximumFractionDigits: 10 });
  const unit = UNITS[origin];
  if (!unit) return `Must be ${inclusive ? `at ${side}` : side === "least" ? "more than" : "less than"} ${count}.`;
  if (side === "least" && limit === 1) return origin === "string" ? "Cannot be empty." : "Add at least one.";
  return `Use at ${side} ${count} ${unit}${limit === 1 ? "" : "s"}.`;
}

function unknownFields(keys: string[]): string {
  const { faultsReported, faultChars } = SCHEMA_LIMITS;
  const named = keys.slice(0, faultsReported).map((key) => shorten(key, faultChars));
  const more = keys.length > named.length ? `, and ${(keys.length - named.length).toLocaleString("en-US")} more` : "";
  return `Unknown field${keys.length === 1 ? "" : "s"} ${listed(named, "conjunction")}${more}. Check the spelling.`;
}

function inWords(issue: Issue): string {
  switch (issue.code) {
    case "invalid_type":
      return issue.input === undefined ? "This is required." : `Must be ${TYPES[issue.expected] ?? issue.expected}.`;
    case "too_small":
      return bound("least", issue.minimum, issue.origin, issue.inclusive);
    case "too_big":
      return bound("most", issue.maximum, issue.origin, issue.inclusive);
    case "invalid_value":
      return `Must be ${listed(issue.values, "disjunction")}.`;
    case "invalid_format":
      return FORMATS[issue.format] ?? "This is not in the right format.";
    case "not_multiple_of":
      return `Must be a multiple of ${issue.divisor}.`;
    case "unrecognized_keys":
      return unknownFields(issue.keys);
    case "invalid_key":
      return `This name cannot be used. ${issue.issues[0]?.message ?? ""}`.trim();
    case "invalid_union":
      if (Array.isArray(issue.options)) return `Must be ${listed(issue.options, "disjunction")}.`;
      return issue.input === undefined ? "This is required." : "This is not one of the forms that it can take.";
    default:
      return "This is not valid.";
  }
}

/**
 * Give this to every parse whose faults a person reads. A schema's own message still wins. It is not zod's global
 * setting, which a program that imports our client would share.
 */
export const PLAIN_ISSUES = { error: inWords };

/** The first field that a fault's message calls unknown, if it does. */
export function unknownFieldIn(message: string): string | undefined {
  return /^Unknown fields? "([^"]*)"/.exec(message)?.[1];
}
