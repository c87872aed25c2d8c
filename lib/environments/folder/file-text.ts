/** Git's test: a NUL among the first bytes. */
const SNIFFED_BYTES = 8000;

/** The encoding that a byte order mark declares. Without one a file is taken as UTF-8. */
export function encodingOf(content: Buffer): "utf-8" | "utf-16le" | "utf-16be" {
  if (content[0] === 0xff && content[1] === 0xfe) return "utf-16le";
  return content[0] === 0xfe && content[1] === 0xff ? "utf-16be" : "utf-8";
}

/** Undefined for a binary file. */
export function textOf(content: Buffer, { keepMark = false } = {}): string | undefined {
  const encoding = encodingOf(content);
  if (encoding === "utf-8" && content.subarray(0, SNIFFED_BYTES).includes(0)) return undefined;
  return new TextDecoder(encoding, { ignoreBOM: keepMark }).decode(content);
}

/** Each with its ending. */
export function linesOf(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
