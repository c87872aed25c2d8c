import { structuredPatch } from "diff";
import { FOLDER_LIMITS } from "@/lib/base/limits/runners";
import type { Hunk } from "../runner/previews";
import { textOf } from "./file-text";

export interface Difference {
  hunks: Hunk[];
  omitted?: string;
}

/** How two contents differ, within the limits of a card. */
export function differenceOf(before: Buffer | null, after: Buffer | null): Difference {
  const [old, next] = [before, after].map((content) => (content ? textOf(content, { keepMark: true }) : ""));
  const sizes = `${before?.length ?? 0} bytes become ${after?.length ?? 0}.`;
  if (old === undefined || next === undefined) return { hunks: [], omitted: `The file is binary: ${sizes}` };
  const patch = structuredPatch("", "", old, next, "", "", { context: 3, timeout: FOLDER_LIMITS.diffMs });
  if (!patch) return { hunks: [], omitted: `Too many lines differ to compare them: ${sizes}` };

  const hunks: Hunk[] = [];
  let room: number = FOLDER_LIMITS.diffChars;
  for (const { oldStart, newStart, lines } of patch.hunks) {
    hunks.push({ oldStart, newStart, lines: lines.filter((line) => (room -= line.length + 1) >= 0) });
    if (room < 0) return { hunks, omitted: `Only the start of this change is shown: ${sizes}` };
  }
  return { hunks };
}

export function hunksAsText(hunks: Hunk[]): string {
  return hunks.flatMap(({ newStart, lines }) => [`@@ line ${newStart}`, ...lines]).join("\n");
}
