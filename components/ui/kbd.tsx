import type { ReactNode } from "react";
import { cn } from "./cn";

/** A hint for a key. Phones do not show it, and it stays out of a button's name. */
export function Kbd({ children, className }: { children: ReactNode; className?: string }): ReactNode {
  return (
    <kbd
      aria-hidden
      className={cn(
        "hidden h-4.5 min-w-4.5 items-center justify-center rounded border border-current/25 px-1 font-sans text-[11px] font-normal md:inline-flex",
        className,
      )}
    >
      {children}
    </kbd>
  );
}
