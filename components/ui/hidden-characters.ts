export type TextPiece = { kind: "text"; text: string } | { kind: "hidden" | "gap"; text: string; name: string };

// Controls, format characters, fillers, unassigned and private code points, and every space but the plain one.
const INVISIBLE = String.raw`[[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]--[ \t\n]]`;
const SUSPECT = new RegExp(String.raw`(?<emoji>\p{RGI_Emoji})|(?<hidden>${INVISIBLE}+)|(?<gap>[ \t\n]{4,})`, "gv");
const ANY_SUSPECT = new RegExp(String.raw`${INVISIBLE}|[ \t\n]{4}`, "v");

const LONG_GAP = 12;
const MANY_LINES = 4;
const NAMED_IN_A_RUN = 6;

function nameOfHidden(run: string): string {
  const points = Array.from(
    run,
    (character) => `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase().padStart(4, "0")}`,
  );
  const more = points.length - NAMED_IN_A_RUN;
  return points.slice(0, NAMED_IN_A_RUN).join(" ") + (more > 0 ? ` and ${more} more` : "");
}

function nameOfGap(gap: string, indented: boolean): string | undefined {
  const breaks = gap.split("\n").length - 1;
  if (breaks >= MANY_LINES) return `${breaks} line breaks`;
  const width = gap.replaceAll("\t", "    ").length - breaks;
  if (width < (indented ? LONG_GAP * 6 : LONG_GAP)) return undefined;
  return `${gap.length - breaks} ${gap.includes("\t") ? "tabs and spaces" : "spaces"}`;
}

/**
 * Splits a text around what a reader would miss: characters with no shape, and gaps long enough to push the rest out
 * of sight. The pieces join to the whole text. `indented` tolerates the gaps that code has.
 */
export function splitHidden(text: string, indented = false): TextPiece[] {
  if (!ANY_SUSPECT.test(text)) return [{ kind: "text", text }];
  const pieces: TextPiece[] = [];
  let from = 0;
  for (const { 0: found, index, groups } of text.matchAll(SUSPECT)) {
    if (groups?.emoji || (found === "\r" && text[index + 1] === "\n")) continue;
    const name = groups?.hidden ? nameOfHidden(found) : nameOfGap(found, indented);
    if (!name) continue;
    pieces.push(
      { kind: "text", text: text.slice(from, index) },
      { kind: groups?.hidden ? "hidden" : "gap", text: found, name },
    );
    from = index + found.length;
  }
  return [...pieces, { kind: "text", text: text.slice(from) }];
}
