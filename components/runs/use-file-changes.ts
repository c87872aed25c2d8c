"use client";

import { useQuery } from "@tanstack/react-query";
import { getJson } from "@/components/shell/api";
import { FIELD_LIMITS } from "@/lib/base/limits/fields";
import type { Page } from "@/lib/base/page";
import { type FileChange, fileChangesOf } from "@/lib/state/file-changes";
import type { RunState } from "@/lib/state/run-state";

async function readAll(runId: string, cursor = "0"): Promise<FileChange[]> {
  const page = await getJson<Page<FileChange>>(`/runs/${runId}/files?limit=${FIELD_LIMITS.pageItems}&cursor=${cursor}`);
  return page.nextCursor ? [...page.data, ...(await readAll(runId, page.nextCursor))] : page.data;
}

/** All that a run's own calls have changed. If the page lacks a part of the journal, the server adds that part's. */
export function useFileChanges(state: RunState, isWhole: boolean): { changes: FileChange[]; error: Error | null } {
  const { data = [], error } = useQuery({
    queryKey: ["files", state.id],
    queryFn: () => readAll(state.id),
    enabled: !isWhole,
    staleTime: Infinity,
    gcTime: 0,
  });
  const bySeq = new Map([...data, ...fileChangesOf(state)].map((change) => [change.seq, change]));
  return { changes: [...bySeq.values()].sort((a, b) => a.seq - b.seq), error };
}
