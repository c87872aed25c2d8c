"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import { cn } from "./cn";
import { Untrusted } from "./untrusted";

const LINE_CLASSES: Record<string, string> = {
  "+": "bg-success-soft",
  "-": "bg-danger-soft",
  "\\": "text-muted",
};

export interface DiffLine {
  sign: string;
  text: string;
  number?: number;
}

/**
 * Some lines of a diff. With `lazy`, they are one plain text until they come into sight, and only then get their
 * colours and numbers. So all of a long diff can be found, copied, printed and read aloud, at the cost of a short one.
 */
export function DiffLines({ lines, lazy }: { lines: DiffLine[]; lazy: boolean }): ReactNode {
  const plain = useRef<HTMLDivElement>(null);
  const [seen, setSeen] = useState(false);
  useEffect(() => {
    if (!plain.current) return undefined;
    const observer = new IntersectionObserver(
      (entries) => entries.some(({ isIntersecting }) => isIntersecting) && setSeen(true),
      { rootMargin: "100%" },
    );
    observer.observe(plain.current);
    return () => observer.disconnect();
  }, [lazy]);
  if (lazy && !seen) {
    return (
      <div
        ref={plain}
        className="pr-2 pl-12 [content-visibility:auto]"
        style={{ containIntrinsicHeight: `auto ${lines.length * 1.25}rem` }}
      >
        <Untrusted text={lines.map(({ sign, text }) => `${sign} ${text}`).join("\n")} indented />
      </div>
    );
  }
  return (
    <div>
      {lines.map(({ sign, text, number }, index) => (
        <div key={index} className={cn("flex min-h-5 pr-2", LINE_CLASSES[sign])}>
          {/* Drawn by the style, so that the numbers are not copied or found with the text. */}
          <span
            data-line={number}
            className="min-w-10 shrink-0 text-right text-muted before:content-[attr(data-line)]"
          />
          <span className="w-6 shrink-0 text-center text-muted select-none">{sign}</span>
          <Untrusted text={text} indented className="min-w-0" />
        </div>
      ))}
    </div>
  );
}
