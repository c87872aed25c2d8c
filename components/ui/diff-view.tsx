import { structuredPatch } from "diff";
import type { ReactNode } from "react";
import { cn } from "./cn";
import { CodeBlock } from "./code-block";
import { Untrusted } from "./untrusted";

/** Beyond this many changed lines, finding the shortest diff would stall the page. */
const MAX_EDITS = 2000;

const LINE_CLASSES: Record<string, string> = {
  "+": "bg-success-soft",
  "-": "bg-danger-soft",
  "@": "bg-subtle text-muted",
  "\\": "text-muted",
};

/** Lines of a unified diff, each starting with its sign. */
export function PatchView({ lines }: { lines: string[] }): ReactNode {
  return (
    <div className="overflow-hidden rounded-md border font-mono text-xs leading-5">
      {lines.map((line, index) => (
        <div key={index} className={cn("flex pr-2", LINE_CLASSES[line.charAt(0)])}>
          <span className="w-6 shrink-0 text-center text-muted select-none">
            {line.startsWith("@") ? "" : line.charAt(0)}
          </span>
          <Untrusted text={line.startsWith("@") ? line : line.slice(1)} indented className="min-w-0" />
        </div>
      ))}
    </div>
  );
}

function withLastNewline(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

export function DiffView({
  before,
  after,
  context = 3,
}: {
  before: string;
  after: string;
  context?: number;
}): ReactNode {
  if (before === after) return <p className="text-muted">No changes.</p>;
  const patch = structuredPatch("", "", withLastNewline(before), withLastNewline(after), "", "", {
    context,
    maxEditLength: MAX_EDITS,
  });
  if (!patch) {
    return (
      <div className="space-y-2">
        <p className="text-muted">Too much changed to compare line by line. Before, then after:</p>
        <CodeBlock label="Before" code={before} />
        <CodeBlock label="After" code={after} />
      </div>
    );
  }
  if (patch.hunks.length === 0) return <p className="text-muted">Only the final line break changed.</p>;
  return (
    <PatchView
      lines={patch.hunks.flatMap((hunk) =>
        hunk.newStart > 1 ? [`@ line ${hunk.newStart}`, ...hunk.lines] : hunk.lines,
      )}
    />
  );
}
