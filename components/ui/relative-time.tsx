"use client";

import type { ReactNode } from "react";
import { cn } from "./cn";
import { formatDuration } from "./format";
import { Tooltip } from "./tooltip";
import { useNow } from "./use-now";

function relative(ms: number): string {
  if (ms > 0) return `in ${formatDuration(Math.max(ms, 1000))}`;
  return ms > -60_000 ? "just now" : `${formatDuration(-ms)} ago`;
}

export function RelativeTime({ value, className }: { value: Date | string | number; className?: string }): ReactNode {
  const now = useNow();
  const date = new Date(value);
  return (
    <Tooltip content={now && date.toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" })}>
      <time dateTime={date.toISOString()} className={cn("relative whitespace-nowrap tabular-nums", className)}>
        {now === undefined ? date.toISOString().slice(0, 10) : relative(date.getTime() - now)}
      </time>
    </Tooltip>
  );
}
