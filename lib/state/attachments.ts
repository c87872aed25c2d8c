import type { BlobRef } from "@/lib/base/blob-ref";
import { type Digest, digestThrough } from "./digest";
import { lineOf, type Related } from "./related";
import type { RunState } from "./run-state";

const ATTACHMENTS: Digest<BlobRef[]> = {
  name: "attachments/1",
  empty: [],
  extend(before, run, related) {
    const added = lineOf(run, related)
      .flatMap(({ created, messages }) => [created, ...[...messages.values()].filter(({ delivered }) => delivered)])
      .flatMap(({ attachments }) => attachments ?? []);
    return [...new Map([...before, ...added].map((file) => [`${file.sha256} ${file.name}`, file])).values()];
  },
};

/** What people have attached to this run and those that it continues, oldest first. */
export function attachmentsOf(state: RunState, related: Related): BlobRef[] {
  return digestThrough(ATTACHMENTS, state, related);
}
