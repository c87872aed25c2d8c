import type { ReactNode } from "react";

/** One titled part of a call's card. */
export function Part({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <div role="group" aria-label={title} className="min-w-0 space-y-1.5">
      <p className="text-xs font-medium text-muted">{title}</p>
      {children}
    </div>
  );
}
