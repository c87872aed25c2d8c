import { Paperclip } from "lucide-react";
import type { ReactNode } from "react";
import { Untrusted } from "@/components/ui/untrusted";
import type { BlobRef } from "@/lib/base/blob-ref";

const SHOWN_TYPES = new Set(["image/png", "image/jpeg", "image/gif", "image/webp"]);

export function blobUrl(runId: string, sha256: string): string {
  return `/api/v1/runs/${runId}/blobs/${sha256}`;
}

export function Attachments({ runId, blobs }: { runId: string; blobs: BlobRef[] | undefined }): ReactNode {
  if (!blobs?.length) return null;
  return (
    <ul className="flex flex-wrap items-end gap-2">
      {blobs.map(({ sha256, mediaType, bytes, name }, index) => (
        <li key={index}>
          <a
            href={blobUrl(runId, sha256)}
            download={name ?? true}
            className="flex min-h-7 items-center gap-1.5 overflow-hidden rounded-md border bg-surface text-xs hover:bg-hover"
          >
            {SHOWN_TYPES.has(mediaType) ? (
              <img src={blobUrl(runId, sha256)} alt={name ?? "An image"} loading="lazy" className="max-h-48 min-w-7" />
            ) : (
              <>
                <Paperclip className="ml-2 size-3 text-muted" />
                <Untrusted text={name ?? mediaType} />
                <span className="mr-2 whitespace-nowrap text-muted">{Math.ceil(bytes / 1000)} kB</span>
              </>
            )}
          </a>
        </li>
      ))}
    </ul>
  );
}
