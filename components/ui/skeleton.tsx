import type { ReactNode } from "react";
import { cn } from "./cn";

export function Skeleton({ className }: { className?: string }): ReactNode {
  return <div className={cn("h-4 max-w-full animate-pulse rounded bg-hover", className)} />;
}

export function SkeletonRows({ rows = 5 }: { rows?: number }): ReactNode {
  return (
    <div role="status" aria-label="Loading" className="divide-y rounded-lg border">
      {Array.from({ length: rows }, (_, row) => (
        <div key={row} className="flex h-10 items-center gap-4 px-3">
          <Skeleton className="w-16" />
          <Skeleton className="w-2/5" />
          <Skeleton className="ml-auto w-14" />
        </div>
      ))}
    </div>
  );
}
