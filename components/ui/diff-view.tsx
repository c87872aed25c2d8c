import { structuredPatch } from "diff";
import type { ReactNode } from "react";
import { CodeBlock } from "./code-block";
import { type DiffLine, DiffLines } from "./diff-lines";

/** Beyond this many changed lines, finding the shortest diff would stall the page. */
const MAX_EDITS = 2000;

/** The lines that are drawn together. Those after the first few blocks are drawn in full only once they are in sight. */
const BLOCK_LINES = 100;
const EAGER_LINES = 300;

/** A part of a unified diff. Each line starts with its sign. */
interface Hunk {
  oldStart: number;
  newStart: number;
  lines: string[];
}

/** A removed line has its number in the old file, and any other line that in the new one. */
function numbered({ oldStart, newStart, lines }: Hunk): DiffLine[] {
  let [old, next] = [oldStart, newStart];
  return lines.map((line) => {
    const [sign, text] = [line.charAt(0), line.slice(1)];
    if (sign === "\\") return { sign: "\\", text };
    const number = sign === "-" ? old : next;
    if (sign !== "+") old++;
    if (sign !== "-") next++;
    return { sign, text, number };
  });
}

export function HunksView({ hunks }: { hunks: Hunk[] }): ReactNode {
  const drawn: ReactNode[] = [];
  let count = 0;
  for (const hunk of hunks) {
    const [lines, blocks] = [numbered(hunk), [] as ReactNode[]];
    for (let at = 0; at < lines.length; at += BLOCK_LINES)
      blocks.push(<DiffLines key={at} lines={lines.slice(at, at + BLOCK_LINES)} lazy={count + at >= EAGER_LINES} />);
    count += lines.length;
    drawn.push(<div key={drawn.length}>{blocks}</div>);
  }
  return <div className="divide-y overflow-hidden rounded-md border font-mono text-xs leading-5">{drawn}</div>;
}

function withLastNewline(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

export function DiffView({ before, after }: { before: string; after: string }): ReactNode {
  if (before === after) return <p className="text-muted">No changes.</p>;
  const patch = structuredPatch("", "", withLastNewline(before), withLastNewline(after), "", "", {
    context: 3,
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
  return <HunksView hunks={patch.hunks} />;
}
