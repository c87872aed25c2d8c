import type { ReactNode } from "react";

export function LogoMark(): ReactNode {
  return (
    <svg viewBox="0 0 24 24" aria-hidden className="size-5.5 shrink-0">
      <rect width="24" height="24" rx="6" className="fill-accent-solid" />
      <path
        d="M8 18V6.5h4.5a3.25 3.25 0 0 1 0 6.5H11l5.5 5"
        fill="none"
        stroke="#fff"
        strokeWidth="2"
        strokeLinecap="round"
        strokeLinejoin="round"
      />
    </svg>
  );
}

export function Logo(): ReactNode {
  return (
    <span className="inline-flex h-8 items-center gap-2 px-1.5 text-base font-semibold tracking-tight">
      <LogoMark />
      Reins
    </span>
  );
}
