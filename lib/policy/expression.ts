import { z } from "zod";
import type { Json, JsonObject } from "@/lib/base/json";
import { newBudget } from "./cel/budget";
import { checkInScope, type Expected, type ExpressionScope } from "./cel/check";
import type { Problem } from "./cel/parse";
import { readable, readableHistory } from "./cel/readable";
import { compile, type ExpressionResult } from "./cel/run";
import { HISTORY_SCHEMA } from "./scope";
import type { HistoryEntry } from "./types";

export type Evaluator = (source: string) => ExpressionResult;

/** For several expressions over the same variables, which are then walked only once. */
export function evaluatorOf(variables: Record<string, unknown>): Evaluator {
  const entries = Object.entries(variables).map(([name, value]) => [
    name,
    name === "history" ? readableHistory(value as HistoryEntry[]) : readable(value),
  ]);
  return (source) => compile(source)(Object.fromEntries(entries), newBudget());
}

/** Evaluates CEL within the work budget. Never throws. The variables hold JSON, and `history` holds calls. */
export function evaluate(source: string, variables: Record<string, unknown>): ExpressionResult {
  return evaluatorOf(variables)(source);
}

/** Works out a call's arguments, each from its own expression. A failure names the argument. */
export function argumentsFrom(
  sources: Record<string, string>,
  evaluateOne: (source: string) => ExpressionResult,
): { ok: true; value: JsonObject } | { ok: false; name: string; error: string } {
  const values: [string, Json][] = [];
  for (const [name, source] of Object.entries(sources)) {
    const result = evaluateOne(source);
    if (!result.ok) return { ...result, name };
    values.push([name, result.value]);
  }
  return { ok: true, value: Object.fromEntries(values) };
}

function scopeOf(variables: readonly string[]): ExpressionScope {
  return new Map(variables.map((name) => [name, name === "history" ? [HISTORY_SCHEMA] : undefined]));
}

/** What is wrong with an expression over these variables. Empty when nothing is. */
export function checkExpression(source: string, variables: readonly string[], expected: Expected = "any"): Problem[] {
  return checkInScope(source, scopeOf(variables), expected);
}

/** A problem as a sentence that says where in the source it is. */
export function describeProblem(source: string, { message, from }: Problem): string {
  const lines = source.slice(0, from).split("\n");
  const column = (lines.at(-1)?.length ?? 0) + 1;
  return `${message} (${source.includes("\n") ? `line ${lines.length}, ` : ""}column ${column}).`;
}

/** A zod schema for CEL source. */
export function expressionSchema(
  variables: readonly string[] | ExpressionScope,
  expected: Expected = "any",
): z.ZodString {
  const scope = "get" in variables ? variables : scopeOf(variables);
  return z.string().superRefine((source, context) => {
    for (const problem of checkInScope(source, scope, expected)) {
      context.addIssue({ code: "custom", message: describeProblem(source, problem) });
    }
  });
}
