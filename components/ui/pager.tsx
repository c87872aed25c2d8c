"use client";

import { ChevronRight, ChevronsLeft } from "lucide-react";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { ButtonLink } from "./button";

/** Pages through a `Page<T>` by the `cursor` search parameter, keeping the filters. */
export function Pager({ nextCursor }: { nextCursor: string | null }): ReactNode {
  const pathname = usePathname();
  const search = useSearchParams();
  if (!nextCursor && !search.has("cursor")) return null;

  function at(cursor?: string): string {
    const next = new URLSearchParams(search);
    if (cursor) next.set("cursor", cursor);
    else next.delete("cursor");
    return `${pathname}?${next.toString()}`;
  }

  return (
    <nav aria-label="Pages" className="flex justify-end gap-2">
      {search.has("cursor") && (
        <ButtonLink href={at()}>
          <ChevronsLeft /> First page
        </ButtonLink>
      )}
      {nextCursor && (
        <ButtonLink href={at(nextCursor)}>
          Next page <ChevronRight />
        </ButtonLink>
      )}
    </nav>
  );
}
