import { type ErrorCode, type FieldIssue, isAppError, messageOf } from "@/lib/base/errors";
import { newId } from "@/lib/base/ids";
import { log } from "@/lib/base/log";
import { isBusyError } from "@/lib/db/busy";

export interface Failure {
  status: number;
  code: ErrorCode | "method_not_allowed" | "internal";
  message: string;
  issues: FieldIssue[];
}

/** How PostgreSQL refuses NUL in a text and in JSON. */
const UNSTORABLE = /invalid byte sequence for encoding "UTF8": 0x00|unsupported Unicode escape sequence/;

/** What a caller is told. An unexpected error goes only to the log, under a reference that they can quote. */
export function failureOf(error: unknown): Failure {
  if (isAppError(error))
    return { status: error.status, code: error.code, message: error.message, issues: error.issues };
  if (isBusyError(error)) return { status: 503, code: "unavailable", message: error.message, issues: [] };
  if (UNSTORABLE.test(messageOf(error))) {
    return {
      status: 422,
      code: "invalid",
      message: "The input holds a NUL character, which cannot be stored.",
      issues: [],
    };
  }
  const reference = newId("err");
  log.error({ err: error, reference }, "A request failed");
  const message = `Reins could not finish this request. The server's log has the cause under ${reference}.`;
  return { status: 500, code: "internal", message, issues: [] };
}
