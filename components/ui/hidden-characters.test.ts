import * as fc from "fast-check";
import { expect, test } from "vitest";
import { splitHidden } from "./hidden-characters";

const shown = (text: string, indented = false) =>
  splitHidden(text, indented)
    .map((piece) => (piece.kind === "text" ? piece.text : `[${piece.name}]`))
    .join("");

test.each([
  ["a\u202Eb\u200Bc", "a[U+202E]b[U+200B]c"],
  [`ls${" ".repeat(5000)}; rm`, "ls[5000 spaces]; rm"],
  [`ls${"\n".repeat(200)}rm`, "ls[200 line breaks]rm"],
  ["a\t\t\t\tb", "a[4 tabs and spaces]b"],
  ["safe\rrm", "safe[U+000D]rm"],
  ["no\u00A0break \u3164 \u2800", "no[U+00A0]break [U+3164] [U+2800]"],
  ["lone \uD800", "lone [U+D800]"],
  [`hi${"\u{E0041}".repeat(10)}`, `hi[${"U+E0041 ".repeat(6)}and 4 more]`],
  ["😀\u{E0100}", "😀[U+E0100]"],
])("marks what a reader would miss in %j", (text, expected) => {
  expect(shown(text)).toBe(expected);
});

test.each(["plain", "one\r\ntwo\n\nthree", "👩‍👩‍👧 ❤️ 🇩🇪", "日本語 עברית é"])("leaves %j alone", (text) => {
  expect(shown(text)).toBe(text);
});

test("code may be indented, but not pushed out of sight", () => {
  expect(shown(`{\n${" ".repeat(24)}a`, true)).toBe(`{\n${" ".repeat(24)}a`);
  expect(shown(`{\n${" ".repeat(500)}a`, true)).toBe("{[500 spaces]a");
});

test("no character is ever dropped", async () => {
  const unit = fc.oneof(
    fc.constantFrom(" ", "     ", "\n", "\r", "\u200D", "👩"),
    fc.string({ unit: "binary", maxLength: 2 }),
  );
  await fc.assert(
    fc.property(fc.string({ unit, maxLength: 60 }), (text) => {
      expect(
        splitHidden(text)
          .map((piece) => piece.text)
          .join(""),
      ).toBe(text);
    }),
    { seed: 1 },
  );
});
