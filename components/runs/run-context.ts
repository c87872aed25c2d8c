"use client";

import { createContext, use } from "react";
import type { LoadExcerpt } from "./use-run-journal";

/** What rows of the transcript share. It stays the same object while a run streams, so that they can be memoized. */
export interface RunScope {
  runId: string;
  canFork: boolean;
  summaries: Record<string, string>;
  load: LoadExcerpt;
  open: (panel: { call?: string; prompt?: number; fork?: number }) => void;
}

export const RunContext = createContext<RunScope | undefined>(undefined);

export function useRunScope(): RunScope {
  const scope = use(RunContext);
  if (!scope) throw new Error("This component belongs inside a run's page.");
  return scope;
}
