import * as fc from "fast-check";
import { expect, test, vi } from "vitest";
import { Fault } from "./fault";
import { parseLine, splitLines } from "./read-lines";

const LINE_CHARS = vi.hoisted(() => 8);
vi.mock(import("@/lib/base/limits/audit"), async (original) => {
  const limits = await original();
  return { ...limits, AUDIT_LIMITS: Object.assign({}, limits.AUDIT_LIMITS, { lineChars: LINE_CHARS }) };
});

const options = { seed: 1, numRuns: 500 };

async function linesOf(chunks: string[]): Promise<string[]> {
  const lines: string[] = [];
  for await (const batch of splitLines(chunks)) lines.push(...batch);
  return lines;
}

test("a text gives the same lines, or the same fault, wherever its chunks end", async () => {
  const line = fc.string({ unit: fc.constantFrom("a", " ", "\r", "\u2028", "😀"), maxLength: LINE_CHARS });
  const texts = fc.array(line, { minLength: 1, maxLength: 5 });
  const property = fc.asyncProperty(texts, fc.array(fc.nat(30)), async (lines, cuts) => {
    const text = lines.join("\n");
    const starts = [0, ...cuts.toSorted((a, b) => a - b)];
    const read = linesOf(starts.map((start, at) => text.slice(start, starts[at + 1])));
    if (lines.some(({ length }) => length > LINE_CHARS)) await expect(read).rejects.toThrow("A line is longer");
    else expect(await read).toEqual(lines);
  });
  await fc.assert(property, options);
});

test("a line that is too long is a fault even in the chunk that ends it", async () => {
  await expect(linesOf(["a😀aaaaaa\n"])).rejects.toThrow("A line is longer");
});

test("a line reads back as it was written, and is a fault if it is cut off or gains a field", async () => {
  const text = fc.string({ unit: "binary" });
  const lines = fc.oneof(
    fc.record({ kind: fc.constant("session") }),
    fc.record({ kind: fc.constant("journal"), id: text }),
  );
  const property = fc.property(lines, fc.nat(), fc.jsonValue(), (line, cut, extra) => {
    const written = JSON.stringify(line);
    expect(parseLine(written)).toEqual(line);
    expect(() => parseLine(written.slice(0, cut % written.length))).toThrow(Fault);
    expect(() => parseLine(JSON.stringify({ ...line, extra }))).toThrow(Fault);
  });
  await fc.assert(property, options);
});
