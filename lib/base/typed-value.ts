// Reads the values that people type, in forms, manifests and requests. Each is kept as typed, or refused.
import { type Json, jsonOrText } from "./json";
import { unusualNumbersIn } from "./json-text";
import { shorten } from "./text";

export type Typed<Value> = { value: Value; fault?: undefined } | { value?: undefined; fault: string };

/** The keys that lead to a value, without the places in lists. */
export type KeyPath = readonly string[];

const DECIMAL = /^-?(?:(0|[1-9]\d*)(?:\.(\d*))?|\.(\d+))(?:e[+-]?\d+)?$/i;
const HOLDS_SCHEMA = ["input", "output"];
const HOLDS_VALUES = ["fixed", "args", "result"];
const INEXACT = "This number cannot be kept exactly.";

function significantDigits(decimal: string): string {
  const digits = decimal.replace(/e.*/i, "").replace(/\D/g, "");
  return /[1-9](\d*[1-9])?/.exec(digits)?.[0] ?? "";
}

function isExact(text: string): boolean {
  const [value, digits] = [Number(text), significantDigits(text)];
  if (Math.abs(value) > Number.MAX_SAFE_INTEGER) return false;
  if (digits === significantDigits(String(value))) return true;
  // Some languages write every number with 17 digits, as in 0.10000000000000001.
  return digits.length === 17 && digits === significantDigits(value.toPrecision(17));
}

/** For a field that takes a number, where 1.10 and 1.1 are the same. */
export function readNumber(typed: string): Typed<number> {
  const text = typed.trim();
  if (!DECIMAL.test(text)) return { fault: "Write a number, such as 12.5." };
  return isExact(text) ? { value: Number(text) } : { fault: INEXACT };
}

/**
 * Why a number that stands unquoted in YAML or JSON would not be kept as it was written. A tool's fixed values have no
 * schema to say that they are numbers, so they must keep their spelling too: 1.10 may be a version.
 */
export function numberFault(text: string, path: KeyPath): string | undefined {
  const isDecimal = DECIMAL.test(text);
  const holder = path.find((key) => HOLDS_SCHEMA.includes(key) || HOLDS_VALUES.includes(key)) ?? "";
  // Schemas bound 64-bit integers with numbers that no argument can reach, so rounding those changes nothing.
  const mayRound = HOLDS_SCHEMA.includes(holder) && !["const", "enum"].includes(path.at(-1) ?? "");
  if (isDecimal && mayRound && Number.isFinite(Number(text))) return undefined;
  if (isDecimal ? !isExact(text) : Number.isNaN(Number(text))) return `${INEXACT} Put it in quotes.`;
  if (isDecimal && (holder !== "fixed" || String(Number(text)) === text)) return undefined;
  return "This number would not keep its spelling. Put it in quotes, or write it in its shortest form.";
}

/** The first number in valid JSON that would not be kept as it was written, with its place. */
export function numberFaultIn(json: string, path: KeyPath = []): string | undefined {
  for (const number of unusualNumbersIn(json)) {
    // One that is written in its shortest form is kept wherever it stands.
    const value = Number(number.text);
    if (String(value) === number.text && Math.abs(value) <= Number.MAX_SAFE_INTEGER) continue;
    const steps = number.path();
    const fault = numberFault(number.text, [...path, ...steps.filter((step) => typeof step === "string")]);
    if (!fault) continue;
    const place = steps.map((step, i) => (typeof step === "number" ? `[${step}]` : `${i ? "." : ""}${step}`)).join("");
    return place ? `${shorten(place, 200)}: ${fault}` : fault;
  }
  return undefined;
}

export function readJson(text: string, path: KeyPath = []): Typed<Json> {
  try {
    const value = JSON.parse(text) as Json;
    const fault = numberFaultIn(text, path);
    return fault === undefined ? { value } : { fault };
  } catch {
    return { fault: "This is not valid JSON." };
  }
}

/** For a field that takes JSON or plain text. A lone number that would not come back as typed is text. */
export function readJsonOrText(text: string, path: KeyPath = []): Typed<Json> {
  const read = readJson(text, path);
  if (read.fault === undefined) return read;
  return typeof jsonOrText(text) === "object" ? read : { value: text };
}
