"use client";

import type { ReactNode } from "react";

interface SegmentsProps<Value extends string> {
  label: string;
  value: Value;
  onChange: (value: Value) => void;
  options: { value: Value; label: string; count?: number }[];
}

/** A choice among a few, all in sight. */
export function Segments<Value extends string>({ label, value, onChange, options }: SegmentsProps<Value>): ReactNode {
  return (
    <div
      role="group"
      aria-label={label}
      className="flex w-fit max-w-full gap-0.5 overflow-x-auto rounded-md bg-hover p-0.5"
    >
      {options.map((option) => (
        <button
          key={option.value}
          type="button"
          aria-pressed={option.value === value}
          onClick={() => onChange(option.value)}
          className="flex h-8 items-center gap-1.5 rounded px-2.5 text-xs font-medium whitespace-nowrap text-muted -outline-offset-2 hover:text-fg aria-pressed:bg-surface aria-pressed:text-fg aria-pressed:shadow-xs md:h-6.5"
        >
          {option.label}
          {option.count !== undefined && <span className="font-normal text-muted tabular-nums">{option.count}</span>}
        </button>
      ))}
    </div>
  );
}
