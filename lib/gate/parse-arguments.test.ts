import * as fc from "fast-check";
import { expect, test } from "vitest";
import { RUN_LIMITS } from "@/lib/base/limits/runs";
import { parseArguments } from "./parse-arguments";

const options = { seed: 1, numRuns: 500 };
const text = fc.string({ unit: "binary" });
const key = text.filter((name) => name !== "__proto__");
const number = fc.double({ min: -Number.MAX_SAFE_INTEGER, max: Number.MAX_SAFE_INTEGER, noNaN: true });
const object = fc.object({ key, maxDepth: 3, values: [text, number, fc.boolean(), fc.constant(null)] });
const escaped = (name: string) =>
  `"${name.replace(/[^]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)}"`;
/** Puts a text inside lists and objects. */
const bury = (inner: string, path: boolean[]) =>
  `{"a":${path.reduce((held, inList) => (inList ? `[0,${held}]` : `{"k":${held}}`), inner)}}`;

test("an object means the same however it is laid out", async () => {
  const property = fc.property(object, fc.constantFrom("", " ", "\t", "\r\n"), (value, space) => {
    expect(parseArguments(space + JSON.stringify(value, null, space))).toEqual({
      value: JSON.parse(JSON.stringify(value)),
    });
  });
  await fc.assert(property, options);
});

test("a damaged text is refused or means what JSON says, and is never repaired", async () => {
  const property = fc.property(object, fc.nat(), fc.nat(3), fc.string({ maxLength: 2 }), (value, at, cut, added) => {
    const whole = JSON.stringify(value);
    const raw = whole.slice(0, at % whole.length) + added + whole.slice((at % whole.length) + cut);
    const parsed = parseArguments(raw);
    if ("fault" in parsed) expect(parsed.fault).toMatch(/arguments/);
    else expect(parsed.value).toEqual(JSON.parse(raw.trim() || "{}"));
  });
  await fc.assert(property, options);
});

test("a repeated key is refused at any depth, however it is spelled", async () => {
  const property = fc.property(key, fc.array(fc.boolean()), (name, path) => {
    const raw = bury(`{${JSON.stringify(name)}:1,${escaped(name)}:2}`, path);
    expect(parseArguments(raw)).toEqual({ fault: expect.stringContaining("is given twice") });
  });
  await fc.assert(property, options);
});

test("nesting is accepted up to its limit and no further", async () => {
  const paths = fc.array(fc.boolean(), {
    minLength: RUN_LIMITS.argumentDepth - 3,
    maxLength: RUN_LIMITS.argumentDepth + 3,
  });
  const property = fc.property(paths, (path) => {
    expect("value" in parseArguments(bury("1", path))).toBe(path.length < RUN_LIMITS.argumentDepth);
  });
  await fc.assert(property, options);
});
