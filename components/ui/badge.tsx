import type { ComponentProps, ReactNode } from "react";
import { cn } from "./cn";

export const TONE_CLASSES = {
  neutral: "bg-hover text-muted",
  accent: "bg-accent-soft text-accent",
  success: "bg-success-soft text-success",
  warning: "bg-warning-soft text-warning",
  danger: "bg-danger-soft text-danger",
  info: "bg-info-soft text-info",
  unknown: "bg-unknown-soft text-unknown",
} as const;

export type Tone = keyof typeof TONE_CLASSES;

export function Badge({ tone = "neutral", className, ...props }: ComponentProps<"span"> & { tone?: Tone }): ReactNode {
  return (
    <span
      {...props}
      className={cn(
        "inline-flex h-5 shrink-0 items-center gap-1 rounded px-1.5 align-middle text-xs font-medium whitespace-nowrap [&_svg]:size-3",
        TONE_CLASSES[tone],
        className,
      )}
    />
  );
}
