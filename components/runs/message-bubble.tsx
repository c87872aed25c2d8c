import { Pin } from "lucide-react";
import type { ReactNode } from "react";
import { Attachments } from "@/components/calls/attachments";
import { RelativeTime } from "@/components/ui/relative-time";
import { StatusBadge } from "@/components/ui/status-badge";
import { Untrusted } from "@/components/ui/untrusted";
import type { BlobRef } from "@/lib/base/blob-ref";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { ResultText } from "@/components/calls/result-text";
import { useRunScope } from "./run-context";

interface MessageBubbleProps {
  /** Such as "Goal" or "Note". */
  kind: string;
  author: ReactNode;
  at: number;
  text: string;
  attachments?: BlobRef[];
  pinned?: boolean;
  receipt?: string;
}

/** Words that the agent was given, as opposed to its own. */
export function MessageBubble({ kind, author, at, text, attachments, pinned, receipt }: MessageBubbleProps): ReactNode {
  const { runId } = useRunScope();
  return (
    <div role="group" aria-label={kind} className="my-2 space-y-1.5 rounded-lg bg-subtle px-3.5 py-3 first:mt-0">
      <div className="flex flex-wrap items-center gap-x-2 text-xs text-muted">
        <span className="font-medium text-fg">{kind}</span>
        <span className="wrap-anywhere">{author}</span>
        <RelativeTime value={at} />
        {pinned && <Pin role="img" aria-label="Pinned" className="size-3" />}
        {receipt && <StatusBadge kind="message" value={receipt} className="ml-auto" />}
      </div>
      {text.length > DASHBOARD_LIMITS.resultChars ? (
        <ResultText verbatim label={kind} text={text} />
      ) : (
        <p className="text-base">
          <Untrusted text={text} indented />
        </p>
      )}
      <Attachments runId={runId} blobs={attachments} />
    </div>
  );
}
