import type { ReactNode } from "react";
import type { Evidence } from "@/lib/journal/events/calls";
import { Attachments } from "./attachments";
import { ResultText } from "./result-text";

/** What an environment reported. Each kind of source that has more to show has its renderer here. */
export function EvidenceView({ evidence, runId }: { evidence: Evidence; runId: string }): ReactNode {
  return (
    <div className="space-y-2">
      <ResultText text={evidence.text} />
      {evidence.exitCode !== undefined && <p className="text-xs text-muted">Exit code {evidence.exitCode}</p>}
      <Attachments runId={runId} blobs={evidence.blobs} />
    </div>
  );
}
