"use client";

import { unstable_rethrow } from "next/navigation";
import { useState, useTransition } from "react";
import { toast } from "sonner";
import type { FieldIssue } from "@/lib/base/errors";

export type ActionOutcome<Value> = { ok: true; value: Value } | { ok: false; message: string; issues: FieldIssue[] };

export interface ActionStatus {
  pending: boolean;
  error: string | undefined;
  issues: FieldIssue[];
}

export interface Action<Args extends unknown[], Value> extends ActionStatus {
  run: (...args: Args) => void;
  fieldError: (path: string) => string | undefined;
  reset: () => void;
  /** What the last call returned, if it succeeded. */
  value: Value | undefined;
}

interface ActionOptions<Value> {
  /** A toast to show when it succeeds. */
  success?: string;
  /** For a lone button, which has no form to show the failure in. */
  toastError?: boolean;
  onSuccess?: (value: Value) => unknown;
  onError?: (message: string) => unknown;
}

const UNREACHABLE = "The server did not answer, so this may not have been saved. Check your connection and try again.";

/** The messages for a path and for everything below it. */
export function issueAt(issues: FieldIssue[], path: string): string | undefined {
  const own = issues.filter(
    (issue) => issue.path === path || issue.path.startsWith(`${path}.`) || issue.path.startsWith(`${path}[`),
  );
  return own.map((issue) => issue.message).join(" ") || undefined;
}

/** Calls a server action, and tracks whether it is pending and what it refused. */
export function useAction<Args extends unknown[], Value>(
  action: (...args: Args) => Promise<ActionOutcome<Value>>,
  options: ActionOptions<Value> = {},
): Action<Args, Value> {
  const [pending, startTransition] = useTransition();
  const [outcome, setOutcome] = useState<ActionOutcome<Value>>();

  function run(...args: Args): void {
    startTransition(async () => {
      const result = await action(...args).catch((error: unknown): ActionOutcome<Value> => {
        unstable_rethrow(error);
        return { ok: false, message: UNREACHABLE, issues: [] };
      });
      setOutcome(result);
      if (result.ok) {
        if (options.success) toast.success(options.success);
        await options.onSuccess?.(result.value);
      } else {
        if (options.toastError) toast.error(result.message);
        await options.onError?.(result.message);
      }
    });
  }

  const failure = outcome?.ok === false ? outcome : undefined;
  const issues = failure?.issues ?? [];
  return {
    run,
    pending,
    error: failure?.message,
    issues,
    value: outcome?.ok ? outcome.value : undefined,
    fieldError: (path) => issueAt(issues, path),
    reset: () => setOutcome(undefined),
  };
}
