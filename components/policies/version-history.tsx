"use client";

import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { Disclosure } from "@/components/ui/disclosure";
import { Pager } from "@/components/ui/pager";
import { RelativeTime } from "@/components/ui/relative-time";
import type { Page } from "@/lib/base/page";
import type { PolicyVersionView } from "@/lib/catalog/policies/read-policies";
import type { PolicyDocument } from "@/lib/policy/types";
import { PolicyDiff } from "./policy-diff";

interface VersionHistoryProps {
  versions: Page<PolicyVersionView>;
  current: number;
  onRestore?: (policy: PolicyDocument) => void;
}

export function VersionHistory({ versions: { data, nextCursor }, current, onRestore }: VersionHistoryProps): ReactNode {
  if (data.length === 0) return <p className="text-muted">It has not been published yet.</p>;
  return (
    <>
      <ul aria-label="Versions" className="divide-y rounded-lg border bg-surface">
        {data.map(({ policy, version, publishedBy, publishedAt }, index) => {
          const before = data[index + 1]?.policy;
          return (
            <li key={version} className="space-y-1 px-3 py-2.5">
              <div className="flex flex-wrap items-center gap-2">
                <span className="font-medium">Version {version}</span>
                {version === current && <Badge tone="success">In force</Badge>}
                <span className="min-w-0 flex-1 text-muted wrap-anywhere">
                  {publishedBy}, <RelativeTime value={publishedAt} />
                </span>
                {onRestore && version !== current && (
                  <Button size="sm" onClick={() => onRestore(policy)}>
                    Restore as draft
                  </Button>
                )}
              </div>
              <Disclosure summary={before ? "What changed" : "Its contents"}>
                <PolicyDiff before={before} after={policy} />
              </Disclosure>
            </li>
          );
        })}
      </ul>
      <Pager nextCursor={nextCursor} />
    </>
  );
}
