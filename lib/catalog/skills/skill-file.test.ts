import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isAppError } from "@/lib/base/errors";
import { readSkillFile, skillFileOf } from "./skill-file";

const options = { seed: 1, numRuns: 200 };
const piece = fc.oneof(
  fc.constantFrom("\n", "---", "\n---\n", ": ", " #", '"', "'", "- ", "&a ", "*a", "|", "\t", "null", "1.0", "name: "),
  fc.string({ unit: "grapheme", maxLength: 4 }),
);
const noise = fc.array(piece).map((pieces) => pieces.join(""));
const prose = noise.map((text) => text.trim()).filter(Boolean);
const skills = fc.record({ name: fc.stringMatching(/^[a-z][a-z0-9]{0,20}$/), description: prose, body: prose });

test("a skill is read back as it was written, with any line ending and a byte order mark", async () => {
  const saved = fc.tuple(fc.constantFrom("", "\uFEFF", "\n"), fc.constantFrom("\n", "\r\n", "\r"));
  const property = fc.property(skills, saved, (skill, [start, ending]) => {
    expect(readSkillFile((start + skillFileOf(skill)).replaceAll("\n", ending))).toEqual(skill);
  });
  await fc.assert(property, options);
});

test("any front matter gives a skill or a refusal", async () => {
  const property = fc.property(noise, (head) => {
    try {
      expect(readSkillFile(`---\nname: a\ndescription: ${head}\n---\nDo it.`).body).toContain("Do it.");
    } catch (error) {
      if (!isAppError(error)) throw error;
      expect(error.code).toBe("invalid");
    }
  });
  await fc.assert(property, options);
});

test("an alias bomb is never expanded", () => {
  const levels = Array.from({ length: 40 }, (_, i) => `a${i + 1}: &a${i + 1} [*a${i}, *a${i}]`).join("\n");
  const file = (description: string) => `---\nname: a\na0: &a0 x\n${levels}\ndescription: ${description}\n---\nDo it.`;
  expect(readSkillFile(file("Does it.")).description).toBe("Does it.");
  expect(() => readSkillFile(file("*a40"))).toThrow("Its description");
});
