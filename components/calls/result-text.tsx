"use client";

import { type ReactNode, useState } from "react";
import { Button } from "@/components/ui/button";
import { CodeBlock } from "@/components/ui/code-block";
import { formatCount } from "@/components/ui/format";
import { DASHBOARD_LIMITS } from "@/lib/base/limits/dashboard";
import { shorten } from "@/lib/base/text";

/** A tool's answer, digit for digit. */
export function ResultText({ text, label = "Result" }: { text: string; label?: string }): ReactNode {
  const [whole, setWhole] = useState(false);
  const cut = !whole && text.length > DASHBOARD_LIMITS.resultChars;
  if (text === "") return <p className="text-muted">Empty.</p>;
  return (
    <div className="space-y-2">
      <CodeBlock label={label} code={cut ? shorten(text, DASHBOARD_LIMITS.resultChars) : text} copies={text} />
      {cut && (
        <Button size="sm" onClick={() => setWhole(true)}>
          Show all {formatCount(text.length, "character")}
        </Button>
      )}
    </div>
  );
}
