"use client";

import { useMemo, useSyncExternalStore } from "react";
import type { PolicyDocument } from "@/lib/policy/types";

/** Unpublished changes to a policy, and the version that they were made to. */
export interface PolicyDraft {
  policy: PolicyDocument;
  baseVersion: number;
}

const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

function keyOf(workspaceId: string, name: string): string {
  return `policy-draft:${workspaceId}:${name}`;
}

/** A draft lives in the browser tab, so it survives a reload and a visit to other pages. */
export function storeDraft(workspaceId: string, name: string, draft: PolicyDraft | undefined): void {
  if (draft) sessionStorage.setItem(keyOf(workspaceId, name), JSON.stringify(draft));
  else sessionStorage.removeItem(keyOf(workspaceId, name));
  for (const listener of listeners) listener();
}

export function useDraft(workspaceId: string, name: string): PolicyDraft | undefined {
  const text = useSyncExternalStore(
    subscribe,
    () => sessionStorage.getItem(keyOf(workspaceId, name)),
    () => null,
  );
  return useMemo(() => (text === null ? undefined : (JSON.parse(text) as PolicyDraft)), [text]);
}
