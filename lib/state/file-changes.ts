import type { BlobRef } from "@/lib/base/blob-ref";
import type { Evidence } from "@/lib/journal/events/calls";
import type { Stamp } from "./call";
import type { RunState } from "./run-state";

type ChangedFile = NonNullable<Evidence["files"]>[number];

/** The files that one call's runner read back. */
export interface FileChange extends Stamp {
  runner?: string;
  /** It changed only a working copy, or it applied one. */
  copy?: "changed" | "applied";
  files: ChangedFile[];
  blobs: BlobRef[];
}

export function fileChangeIn(result: Evidence & Stamp, runner: string | undefined, origin: string): FileChange[] {
  const { files, blobs = [], source, seq, at } = result;
  const copy = source.workingCopy ? "changed" : origin === "apply" ? "applied" : undefined;
  return files?.length ? [{ runner, ...(copy && { copy }), files, blobs, seq, at }] : [];
}

/** In the order in which they happened, which need not be the one in which they were proposed. */
export function fileChangesOf({ calls }: Pick<RunState, "calls">): FileChange[] {
  return [...calls.values()]
    .flatMap(({ evidence, lateEvidence = [], frozen, origin }) =>
      [...(evidence ? [evidence] : []), ...lateEvidence].flatMap((result) =>
        fileChangeIn(result, frozen?.runner, origin.kind),
      ),
    )
    .sort((a, b) => a.seq - b.seq);
}

/** What the changes of one or more runs come to: each file from its first hash to its last. */
export function netChange(changes: readonly FileChange[]): ChangedFile[] {
  const net = new Map<string, ChangedFile>();
  for (const { runner, files } of changes.toSorted((a, b) => a.at - b.at)) {
    for (const file of files) {
      const key = `${runner} ${file.path}`;
      const first = net.get(key) ?? file;
      const mode = file.mode ? { ...file.mode, before: (first.mode ?? file.mode).before } : first.mode;
      net.set(key, { ...first, after: file.after, mode: mode?.before === mode?.after ? undefined : mode });
    }
  }
  return [...net.values()].filter(({ before, after, mode }) => before !== after || (after && mode));
}
