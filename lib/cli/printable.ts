/** One line from a server, model or tool, which must not be able to steer the terminal or hide words in it. */
export function printable(line: string): string {
  return line.replace(/[\p{Cc}\p{Cf}]/gu, (char) => `\\u{${char.codePointAt(0)?.toString(16)}}`);
}
