import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { RE2JS } from "re2js";
import { expect, onTestFinished, test, vi } from "vitest";
import { validate } from "@/lib/base/json-schema";
import { compileRe2 } from "@/lib/base/re2";
import { createMasker } from "@/lib/base/secrets/masker";
import { filtersSchema } from "@/lib/catalog/planner-config";
import { LineMatcher } from "@/lib/environments/folder/line-matcher";
import { type Entry, gitIgnores } from "@/lib/environments/folder/walk";
import { regexOf } from "@/lib/policy/cel/regex";
import { redactorFor } from "@/lib/planners/filters";

const redact = (text: string, ...filters: [string, string?][]) =>
  redactorFor({
    agent: { filters: filters.map(([pattern, replacement = "#"]) => ({ pattern, replacement })) },
    authority: { mask: createMasker([]) },
  } as never).redact(text);

test.each([
  `(?:${".".repeat(400)}){1000}`,
  `(?:${".".repeat(400)}\\Q)\\E[)]\\)){2,1000}`,
  `((${".".repeat(400)}){30}){30}`,
  `(?i)${"[B-\u{1E900}]".repeat(60)}`,
  `(?i)${String.raw`[\\x{1E900}-\x{1E900}]`.repeat(22)}`,
])("a pattern that is too large is refused without being compiled (%#)", (pattern) => {
  const compile = vi.spyOn(RE2JS, "compile");
  onTestFinished(() => compile.mockRestore());
  expect(() => regexOf(pattern)).toThrow("too large");
  expect(() => new LineMatcher(pattern)).toThrow("too large");
  expect(filtersSchema.safeParse([{ pattern }]).error?.message).toContain("too large");
  // One that was stored earlier lets nothing through.
  expect(redact("Hello.", [pattern])).toContain("withheld");
  expect(compile).not.toHaveBeenCalled();
});

test("ordinary patterns compile", () => {
  for (const pattern of ["^.{1,1000}$", "(?i)[\\x{4e00}-\\x{9fff}а-я]+", "[{(]\\x{1000}\\p{Greek}{3}", "(a{10}){100}"])
    expect(compileRe2(pattern).programSize()).toBeGreaterThan(0);
});

test("ignoring case, narrow ranges and hyphens outside a class cost little", () => {
  const emoji = Array.from({ length: 24 }, (_, i) => [0x1f300 + 32 * i, 0x1f310 + 32 * i]);
  const written = emoji.map((ends) => ends.map((end) => String.fromCodePoint(end)).join("-"));
  const escaped = emoji.map((ends) => ends.map((end) => `\\x{${end.toString(16)}}`).join("-"));
  for (const ranges of [written, escaped]) {
    const pattern = `(?i)[${ranges.join("")}]`;
    expect([regexOf(pattern).test("🌀"), redact("Hi 🌀", [pattern])]).toEqual([true, "Hi #"]);
  }
  expect(regexOf(`(?i)${"a-한|".repeat(60)}b`).test("A-한")).toBe(true);
});

test("a text that filters cannot get through, or would blow up, is withheld", () => {
  expect(redact("aab aa", ["a*b|a"])).toBe("# ##");
  expect(redact(`${"a".repeat(1e6)}cb`, ["a*b|a"])).toContain("withheld");
  expect(redact("a".repeat(30_000), ["a", "a".repeat(100)])).toContain("withheld");
});

test("a schema with no pattern has a cost bound too", () => {
  const choices = Array.from({ length: 10_000 }, (_, i) => [i]);
  const last = Array.from({ length: 200_000 }, () => [9999]);
  expect(validate({ items: { enum: choices } }, last)).toContain("took more than");
});

test("a secret that nearly matches everywhere is still masked", () => {
  const secret = `${"a".repeat(4000)}b${"a".repeat(4000)}`;
  expect(createMasker([secret])(`${"a".repeat(2e6)} ${secret} end`)).not.toContain("ab");
});

test("an ignore file that backtracks fails with its line", () => {
  const root = mkdtempSync(join(tmpdir(), "ignores-"));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, ".gitignore"), `${"**/a/".repeat(12)}b\n*.log\n`);
  const ignored = (path: string) =>
    gitIgnores(root, ".")({ path, dirent: { name: "c", isDirectory: () => false } } as Entry);
  expect(() => ignored(`${"a/".repeat(200)}c`)).toThrow(/patternMs.*\*\*\/a/);
  expect([ignored("x.log"), ignored("x.txt")]).toEqual([true, false]);
});
