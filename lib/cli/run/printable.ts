// Controls start escape sequences and move the cursor. The rest reorder or break a line.
const STEERING = /[[\p{Cc}\p{Bidi_Control}\p{Zl}\p{Zp}]--[\t\n]]/gv;

/** Text that a terminal can only show. */
export function printable(text: string): string {
  return text
    .replaceAll("\r\n", "\n")
    .replace(STEERING, (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
