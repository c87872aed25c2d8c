import Link from "next/link";
import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

/** Holds a plain `<thead>` and `<tbody>`. It scrolls sideways when it must, also from the keyboard. */
export function Table({ label, className, ...props }: ComponentProps<"table"> & { label: string }): ReactNode {
  return (
    <div role="group" aria-label={label} tabIndex={0} className="relative overflow-x-auto rounded-lg border">
      <table aria-label={label} {...props} className={cn("w-full text-left [&_tbody_tr]:border-t", className)} />
    </div>
  );
}

export function Tr({ className, ...props }: ComponentProps<"tr">): ReactNode {
  return <tr {...props} className={cn("relative has-[[data-row-link]]:hover:bg-subtle", className)} />;
}

export function Th({ className, ...props }: ComponentProps<"th">): ReactNode {
  return (
    <th
      scope="col"
      {...props}
      className={cn("h-8 bg-subtle px-3 text-xs font-medium whitespace-nowrap text-muted", className)}
    />
  );
}

export function Td({ className, ...props }: ComponentProps<"td">): ReactNode {
  return <td {...props} className={cn("h-10 px-3 py-1.5", className)} />;
}

/** Makes its whole row a link. Other controls in the row need the class `relative`. */
export function RowLink({ className, ...props }: ComponentProps<typeof Link>): ReactNode {
  return (
    <Link
      prefetch={false}
      data-row-link
      {...props}
      className={cn("font-medium after:absolute after:inset-0", className)}
    />
  );
}
