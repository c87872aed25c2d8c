import type { ReactNode } from "react";

/** A time that reads the same on paper and in any time zone. */
export function Moment({ value }: { value: string | number }): ReactNode {
  const iso = new Date(value).toISOString();
  return (
    <time dateTime={iso} className="whitespace-nowrap tabular-nums">
      {iso.slice(0, 10)} {iso.slice(11, 19)} UTC
    </time>
  );
}
