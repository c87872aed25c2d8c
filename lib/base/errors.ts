import type { ZodError, ZodType } from "zod";
import { withFirstFaults } from "./first-faults";
import { SCHEMA_LIMITS } from "./limits/schemas";
import { PLAIN_ISSUES } from "./plain-issues";
import { shorten } from "./text";

const STATUS_OF_CODE = {
  unauthenticated: 401,
  forbidden: 403,
  not_found: 404,
  conflict: 409,
  /** Nothing was applied, and the change waits for a second person. */
  proposed: 409,
  too_large: 413,
  invalid: 422,
  rate_limited: 429,
  unavailable: 503,
} as const;

export type ErrorCode = keyof typeof STATUS_OF_CODE;

/** One fault in an input, at a path such as `agents[0].model`. */
export interface FieldIssue {
  path: string;
  message: string;
  /** Both values, if the fault is that someone else changed the field too. */
  conflict?: { yours?: unknown; theirs?: unknown };
}

/** An expected failure, whose message is safe and useful to show to the caller. */
export class AppError extends Error {
  override readonly name = "AppError";
  readonly code: ErrorCode;
  readonly status: number;
  readonly issues: FieldIssue[];

  constructor(code: ErrorCode, message: string, issues: FieldIssue[] = []) {
    super(message);
    this.code = code;
    this.status = STATUS_OF_CODE[code];
    this.issues = issues;
  }
}

/** Next.js loads a module once for each bundle, so `instanceof AppError` would miss some. */
export function isAppError(error: unknown): error is AppError {
  return error instanceof Error && error.name === "AppError";
}

/** For `catch`: an expected failure gives nothing, and any other is thrown on. */
export function ignoreAppError(error: unknown): undefined {
  if (!isAppError(error)) throw error;
}

export function notFound(what: string): AppError {
  return new AppError("not_found", `${what} was not found.`);
}

export function invalidInput(issues: FieldIssue[]): AppError {
  const lines = issues.slice(0, 10).map(({ path, message }) => (path ? `${path}: ${message}` : message));
  return new AppError("invalid", lines.join("; "), issues.slice(0, SCHEMA_LIMITS.faultsCollected));
}

export function issuesOf(error: ZodError): FieldIssue[] {
  return error.issues.map(({ path, message }) => ({
    path: path
      .map((key, i) =>
        typeof key === "number" ? `[${key}]` : `${i ? "." : ""}${shorten(String(key), SCHEMA_LIMITS.faultChars)}`,
      )
      .join(""),
    message,
  }));
}

/** Parses what a caller sent, or refuses it by naming the fields at fault. */
export function parseInput<Output>(schema: ZodType<Output>, input: unknown): Output {
  const result = withFirstFaults(schema).safeParse(input, PLAIN_ISSUES);
  if (!result.success) throw invalidInput(issuesOf(result.error));
  return result.data;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
