import { Ajv, type ErrorObject, type Options, type ValidateFunction } from "ajv";
import { Ajv2019 } from "ajv/dist/2019.js";
import { Ajv2020 } from "ajv/dist/2020.js";
import addFormats from "ajv-formats";
import { LRUCache } from "lru-cache";
import { messageOf } from "./errors";
import { sha256Hex } from "./hash";
import { isJsonObject, type Json, type JsonObject, holdsMoreThan, nestsDeeperThan } from "./json";
import { SCHEMA_LIMITS } from "./limits/schemas";
import { orUndefined } from "./or-undefined";
import { processWide } from "./process-wide";
import { compilePattern, type Pattern } from "./schema-pattern";
import { shorten } from "./text";
import { TimeLimit, withinTimeLimit } from "./time-limit";

/** Compiled schemas that a process keeps. */
const CACHED_SCHEMAS = 2_000;

/** Schemas that a process remembers as usable, by hash, so that saving a large connection compiles only what changed. */
const REMEMBERED_SCHEMAS = 50_000;

/** A value can have as many faults as its parts times its schema's length. Beyond this, only the first is looked for. */
const ALL_FAULTS_UP_TO = 2_000_000;

const QUICKLY_CHECKED_PARTS = 2_000;

/** A compiled schema, or why it cannot be used. */
type Compiled = { validatorFor: (value: unknown) => { fits: ValidateFunction; mayStall: boolean } } | string;
type Dialect = typeof Ajv | typeof Ajv2019 | typeof Ajv2020;

const cache = processWide("json-schema", () => ({
  byIdentity: new WeakMap<object, Compiled>(),
  byHash: new LRUCache<string, Compiled>({ max: CACHED_SCHEMAS }),
  usable: new LRUCache<string, true>({ max: REMEMBERED_SCHEMAS }),
  checkers: new Map<Dialect, Ajv>(),
  patterns: new LRUCache<string, Pattern>({ max: CACHED_SCHEMAS }),
  /** The calls of a turn are checked one after another without a pause, so they also share a limit. */
  checking: new TimeLimit(SCHEMA_LIMITS.validateMs, SCHEMA_LIMITS.validateTurnMs),
}));

/** References can branch exponentially, `uniqueItems` compares all pairs, and formats and patterns can backtrack. */
const MAY_STALL = /"(\$ref|\$dynamicRef|\$recursiveRef|uniqueItems|format|pattern|patternProperties)":/;
/** Each of these counts the characters of a text again. */
const LENGTHS = /"m(?:in|ax)Length":/g;
const MOST_PLAIN_LENGTHS = 20;
const LOOPS = "its $ref leads back to itself";

/** False also if finding out takes too long. */
export function matchesPattern(pattern: string, text: string): boolean {
  const known = cache.patterns.get(pattern) ?? compilePattern(pattern);
  cache.patterns.set(pattern, known);
  return orUndefined(() => cache.checking.run(() => known.test(text))) ?? false;
}

export function isUsablePattern(pattern: string): boolean {
  return orUndefined(() => compilePattern(pattern)) !== undefined;
}

const OPTIONS: Options = {
  strict: false,
  logger: false,
  ownProperties: true,
  // Without a tolerance, 19.99 is no multiple of 0.01.
  multipleOfPrecision: 9,
  // Inlined references can multiply the size of the code.
  inlineRefs: false,
  code: {
    regExp: Object.assign((pattern: string) => compilePattern(pattern), { code: "compilePattern" }),
    optimize: false,
  },
};

/** Without `$schema`, MCP and OpenAPI 3.1 mean 2020-12. Draft 7 comes second, for its tuples. */
function dialectsOf($schema: Json | undefined): Dialect[] {
  if (typeof $schema !== "string") return [Ajv2020, Ajv];
  return [/draft-0\d/.test($schema) ? Ajv : $schema.includes("2019-09") ? Ajv2019 : Ajv2020];
}

function faultsUnder(dialect: Dialect, schema: JsonObject): string | undefined {
  const checker = cache.checkers.get(dialect) ?? new dialect({ strict: false, logger: false });
  cache.checkers.set(dialect, checker);
  const check = (): boolean => checker.validateSchema(schema) === true;
  // Draft 7 compares all pairs of an `enum`. The checker's own compiling stays outside the time limit.
  const isLarge = holdsMoreThan(schema, QUICKLY_CHECKED_PARTS) && checker.validateSchema({}) === true;
  const isValid = isLarge ? orUndefined(() => withinTimeLimit(check, SCHEMA_LIMITS.validateTurnMs)) : check();
  if (isValid === undefined) return `checking it takes more than ${SCHEMA_LIMITS.validateTurnMs} ms`;
  return isValid ? undefined : describeFaults(checker.errors ?? [], "the schema");
}

/** A reference that leads back to itself before it enters the value would refuse every value. */
function loopsAtOnce(fits: ValidateFunction): boolean {
  try {
    withinTimeLimit(() => fits({}), SCHEMA_LIMITS.validateMs);
    return false;
  } catch (error) {
    return error instanceof RangeError;
  }
}

function compile({ $schema, ...schema }: JsonObject): Compiled {
  if (schema.$async) return "$async schemas are not supported";
  const dialects = dialectsOf($schema);
  const faults: (string | undefined)[] = [];
  const dialect = dialects.find((it, i) => (faults[i] = faultsUnder(it, schema)) === undefined);
  if (!dialect) return faults[0] ?? "";
  const validator = (allErrors: boolean): ValidateFunction => {
    // An instance of its own, so that one workspace's `$id` can neither clash with another's nor be referred to by it.
    const ajv = new dialect({ ...OPTIONS, allErrors, meta: false, validateSchema: false });
    // `url` is left unchecked: ajv-formats deprecates it, and its expression backtracks.
    addFormats(ajv).addFormat("url", true).removeKeyword("id");
    return ajv.compile(schema);
  };
  try {
    const [fits, text] = [validator(true), JSON.stringify(schema)];
    const mayStall = MAY_STALL.test(text) || (text.match(LENGTHS)?.length ?? 0) > MOST_PLAIN_LENGTHS;
    const parts = Math.max(100, ALL_FAULTS_UP_TO / text.length);
    let untilFirst: ValidateFunction | undefined;
    // Its code nests once for each property, which is too deep for a schema with thousands.
    const validatorFor = (value: unknown): { fits: ValidateFunction; mayStall: boolean } =>
      holdsMoreThan(value, parts)
        ? { fits: (untilFirst ??= orUndefined(() => validator(false)) ?? fits), mayStall: true }
        : { fits, mayStall };
    return mayStall && loopsAtOnce(fits) ? LOOPS : { validatorFor };
  } catch (error) {
    if (error instanceof Ajv.MissingRefError) return `$ref ${error.missingRef} is not inside the schema`;
    return error instanceof RangeError ? LOOPS : messageOf(error);
  }
}

function isKnownUsable(schema: unknown): boolean {
  if (!isJsonObject(schema) || nestsDeeperThan(schema, SCHEMA_LIMITS.depth)) return false;
  return cache.usable.get(sha256Hex(JSON.stringify(schema))) ?? false;
}

function compileOnce(schema: JsonObject): Compiled {
  if (nestsDeeperThan(schema, SCHEMA_LIMITS.depth)) return `it is nested more than ${SCHEMA_LIMITS.depth} deep`;
  const text = JSON.stringify(schema);
  if (text.length > SCHEMA_LIMITS.chars) return `it is longer than ${SCHEMA_LIMITS.chars} characters`;
  const hash = sha256Hex(text);
  const result = cache.byHash.get(hash) ?? compile(schema);
  cache.byHash.set(hash, result);
  if (typeof result !== "string") cache.usable.set(hash, true);
  return result;
}

function compiled(schema: unknown): Compiled {
  if (!isJsonObject(schema)) return "it must be an object";
  const result = cache.byIdentity.get(schema) ?? compileOnce(schema);
  cache.byIdentity.set(schema, result);
  return result;
}

function fieldName(pointer: string, child?: string): string {
  const keys = pointer
    .split("/")
    .slice(1)
    .map((key) => key.replaceAll("~1", "/").replaceAll("~0", "~"));
  if (child !== undefined) keys.push(child);
  return keys.map((key, i) => (/^\d+$/.test(key) ? `[${key}]` : `${i ? "." : ""}${key}`)).join("");
}

function describeFault({ keyword, instancePath, params, message }: ErrorObject, whole: string): string {
  const field = fieldName(instancePath) || whole;
  switch (keyword) {
    case "required":
      return `${fieldName(instancePath, String(params.missingProperty))} is required`;
    case "additionalProperties":
    case "unevaluatedProperties":
      return `${fieldName(instancePath, String(params.additionalProperty ?? params.unevaluatedProperty))} is not a known field`;
    case "enum":
      return `${field} must be one of ${JSON.stringify(params.allowedValues)}`;
    case "const":
      return `${field} must be ${JSON.stringify(params.allowedValue)}`;
    default:
      return `${field} ${message}`;
  }
}

function describeFaults(errors: ErrorObject[], whole: string): string {
  const { faultsReported, faultChars } = SCHEMA_LIMITS;
  const faults = errors.slice(0, faultsReported).map((error) => shorten(describeFault(error, whole), faultChars));
  if (errors.length > faultsReported) faults.push(`and ${errors.length - faultsReported} more`);
  return [...new Set(faults)].join("; ");
}

/** Why a JSON Schema cannot be used, or undefined if it can. References never leave the schema. */
export function checkSchema(schema: unknown): string | undefined {
  if (isKnownUsable(schema)) return undefined;
  const result = compiled(schema);
  return typeof result === "string" ? `The schema cannot be used: ${result}.` : undefined;
}

/** What is wrong with a value, field by field, or undefined if it fits. Nothing fits a schema that cannot be used. */
export function validate(schema: unknown, value: unknown): string | undefined {
  const result = compiled(schema);
  if (typeof result === "string") return checkSchema(schema);
  try {
    const { fits, mayStall } = result.validatorFor(value);
    const isValid = mayStall ? cache.checking.run(() => fits(value)) : fits(value);
    return isValid ? undefined : `${describeFaults(fits.errors ?? [], "the value")}.`;
  } catch (error) {
    if (error instanceof RangeError) return `The schema cannot be used: ${LOOPS}.`;
    return `Checking the value against its schema took more than ${SCHEMA_LIMITS.validateMs} ms. Send a smaller one.`;
  }
}
